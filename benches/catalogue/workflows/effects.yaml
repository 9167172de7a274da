# Each call is committed before it is made and after it ends. The tool itself does next to nothing.
workflow_id: effects
required_inputs: [items]
tools: [current_time]
outputs: [count]
steps:
  - {id: times, for_each: {in: input.items, as: item, concurrency: 1, steps: [{id: call, node: tool, with: {tool: current_time}}]}}
  - {id: count, node: set, with: {value: "{{ times | length }}"}}
