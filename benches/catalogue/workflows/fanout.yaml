workflow_id: fanout
required_inputs: [items]
outputs: [count]
steps:
  - {id: doubled, for_each: {in: input.items, as: item, steps: [{id: double, node: set, with: {value: "{{ item * 2 }}"}}]}}
  - {id: count, node: set, with: {value: "{{ doubled | sum }}"}}
