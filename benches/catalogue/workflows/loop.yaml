workflow_id: loop
required_inputs: [n]
optional_inputs: [table]
outputs: [count]
steps:
  - {id: count, node: set, with: {value: 0}}
  - id: rounds
    repeat:
      max: 1000000
      until: count >= input.n
      steps: [{id: add, node: set, writes: count, with: {value: "{{ count + 1 }}"}}]
