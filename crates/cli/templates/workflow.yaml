# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: NEW_ID
description: Say what it is for.
# Words that people would use to ask for it.
trigger_phrases: [NEW_ID]
required_inputs: [amount]
outputs: [finding]
steps:
  - id: enough
    node: gate
    with:
      require:
        - {that: input.amount > 0, message: the amount must be above zero}
  - {id: finding, node: set, with: {value: "The amount is {{ input.amount }}."}}
