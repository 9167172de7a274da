# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: request
description: Decides a request for money, and sends a large one to a person.
trigger_phrases: [approve, approval, 审批, 申请]
required_inputs: [amount]
outputs: [decision_path]
steps:
  - id: sound
    node: gate
    with:
      require:
        - that: input.amount > 0
          message: {zh: 金额必须大于零, en: the amount must be above zero}
        - that: input.amount <= 1000
          message: {zh: 金额超过 1000，需要人工复核, en: an amount above 1000 needs a person's approval}
          otherwise: review
  - {id: write, node: render, with: {artifact: decision_path}}
