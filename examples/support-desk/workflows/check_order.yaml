# yaml-language-server: $schema=../../../schemas/workflow.json
workflow_id: check_order
name: Find an order
required_inputs: [order_id]
tools: [order_book]
outputs: [order]
steps:
  - {id: book, node: tool, with: {tool: order_book}, timeout: 10s, retry: {attempts: 3, backoff: 100ms}}
  - id: known
    node: gate
    with:
      require:
        - {that: input.order_id in book, message: "there is no order {{ input.order_id }}; ask the customer for the number"}
  - {id: order, node: set, with: {value: "{{ book[input.order_id] }}"}}
