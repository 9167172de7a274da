# yaml-language-server: $schema=../../../schemas/workflow.json
workflow_id: refund
name: Decide and pay a refund
trigger_phrases: [refund, money back, send it back, 退款, 退货]
ignore_phrases: [tax refund, refund policy]
# A ticket about a late delivery that asks for money back is a refund.
priority: 1
required_inputs: [order_id]
tools: [pay_refund]
outputs: [amount, receipt_path]
steps:
  - {id: found, node: workflow, with: {workflow: check_order, inputs: {order_id: "{{ input.order_id }}"}}}
  - id: eligible
    name: Check the refund rules
    node: gate
    with:
      require:
        - {that: found.order.status == "delivered", message: "the order is still {{ found.order.status }}"}
        - {that: found.order.days_ago <= 30, message: "it was delivered {{ found.order.days_ago }} days ago, and the limit is 30"}
  - {id: amount, node: set, with: {value: "{{ found.order.prices | sum }}"}}
  - id: supervisor
    when: amount > 100
    node: human_review
    with: {message: "Refund {{ amount | number(2) }} on order {{ input.order_id }}?"}
  - {id: paid, node: tool, with: {tool: pay_refund, arguments: {order_id: "{{ input.order_id }}", amount: "{{ amount }}"}}}
  - {id: receipt, node: render, with: {artifact: receipt_path}}
