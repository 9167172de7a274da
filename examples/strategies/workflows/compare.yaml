workflow_id: compare
name: Put one sum to every strategy
roles: [simple, react, reflection, plan_solve, function_call, json_action]
tools: [calculator]
outputs: [simple, react, reflection, plan_solve, function_call, json_action]
steps:
  - {id: task, node: set, with: {value: "What do 17 boxes of 23 pens hold?"}}
  - {id: simple, node: role, with: {role: simple, prompt: "{{ task }}"}}
  - {id: react, node: role, with: {role: react, prompt: "{{ task }}"}}
  - {id: reflection, node: role, with: {role: reflection, prompt: "{{ task }}"}}
  - {id: plan_solve, node: role, with: {role: plan_solve, prompt: "{{ task }}"}}
  - {id: function_call, node: role, with: {role: function_call, prompt: "{{ task }}"}}
  - {id: json_action, node: role, with: {role: json_action, prompt: "{{ task }}"}}
