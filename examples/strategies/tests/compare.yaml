cases:
  - name: all six come to the same answer
    run: {}
    expect:
      status: succeeded
      outputs.simple: They hold 391 pens.
      outputs.react: They hold 391 pens.
      outputs.reflection: They hold 391 pens.
      outputs.plan_solve: They hold 391 pens.
      outputs.function_call: They hold 391 pens.
      outputs.json_action: They hold 391 pens.
