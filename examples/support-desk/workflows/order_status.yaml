# yaml-language-server: $schema=../../../schemas/workflow.json
workflow_id: order_status
name: Say where an order is
trigger_phrases: [where is, track, not arrived, delivery, shipping, 物流, 快递, 到哪]
required_inputs: [order_id]
roles: [agent]
outputs: [finding]
steps:
  - {id: found, node: workflow, with: {workflow: check_order, inputs: {order_id: "{{ input.order_id }}"}}}
  - id: finding
    node: role
    with:
      role: agent
      prompt: "The order is {{ found.order.status }}. The customer wrote: {{ question }}"
      fallback: "Your order {{ input.order_id }} is {{ found.order.status }}."
