# Each role's rules run from the end of its exchange to its start, since the first that fits answers.
rules:
  - {role: simple, when: "391", reply: They hold 391 pens.}
  - {role: simple, reply: "[TOOL_CALL:calculator:17 * 23]"}

  - {role: react, when: "391", reply: "Thought: That is the product.\nAction: Finish[They hold 391 pens.]"}
  - {role: react, reply: "Thought: I must multiply.\nAction: calculator[17 * 23]"}

  - {role: reflection, when: A critic says, reply: They hold 391 pens.}
  - {role: reflection, when: "They hold 391", reply: PASS}
  - {role: reflection, when: strict critic, reply: The unit is missing.}
  - {role: reflection, reply: "391."}

  - {role: plan_solve, when: Every step is done, reply: They hold 391 pens.}
  - {role: plan_solve, when: "391", reply: "391"}
  - {role: plan_solve, when: Carry out step 1, reply: "[TOOL_CALL:calculator:17 * 23]"}
  - {role: plan_solve, reply: '["Multiply 17 by 23"]'}

  - {role: function_call, when: "391", reply: They hold 391 pens.}
  - {role: function_call, tool_calls: [{name: calculator, arguments: {expression: 17 * 23}}]}

  - {role: json_action, when: "391", reply: '{"thought": "Done.", "action": "final_answer", "action_input": "They hold 391 pens."}'}
  - {role: json_action, reply: '{"thought": "I must multiply.", "action": "calculator", "action_input": {"expression": "17 * 23"}}'}
