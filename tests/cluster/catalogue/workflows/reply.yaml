# One call of the model, for measuring throughput.
workflow_id: reply
required_inputs: [n]
trigger_phrases: [reply]
roles: [writer]
outputs: [words]
steps:
  - {id: words, node: role, with: {role: writer, prompt: "reply {{ input.n }}"}}
