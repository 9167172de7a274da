# By its input it succeeds, is blocked (3, 13, …), waits for a person (5, 15, …) or fails (7, 17, …).
workflow_id: memo
required_inputs: [n]
roles: [writer]
outputs: [first, second, memo_path]
steps:
  - {id: enough, node: gate, with: {require: [{that: input.n % 10 != 3, message: too few}]}}
  - {id: first, node: role, with: {role: writer, prompt: "first {{ input.n }}"}}
  - {id: ask, node: human_review, when: input.n % 10 == 5}
  - {id: share, node: set, with: {value: "{{ 1 // (input.n % 10 - 7) }}"}}
  - {id: second, node: role, with: {role: writer, prompt: "second {{ input.n }}"}}
  - {id: memo, node: render, with: {artifact: memo_path}}
