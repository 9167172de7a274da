# yaml-language-server: $schema=../../../schemas/test.json
cases:
  - route: The delivery was late and I want my money back
    expect: {workflow_id: refund}
  - route: I don't want a refund, just tell me where is my parcel
    expect: {workflow_id: order_status}
  - name: a small refund is paid at once
    run:
      question: Please refund me
      inputs: {order_id: A1}
      tools:
        order_book: [{result: {A1: {status: delivered, days_ago: 30, prices: [18.5, 21.5]}}}]
        pay_refund: [{arguments: {order_id: A1, amount: 40}}]
    expect: {status: succeeded, steps.supervisor: skipped}
    contains: {outputs.receipt_path: We have refunded 40.00.}
  - name: a large refund is paid only once approved
    run: &large
      workflow: refund
      inputs: {order_id: A2}
      tools:
        order_book: [{result: {A2: {status: delivered, days_ago: 3, prices: [480]}}}]
        pay_refund: [{arguments: {order_id: A2, amount: 480}}]
      reviews: [approve]
    expect: {status: succeeded, steps.paid: ok}
  - name: a rejected refund is not paid
    run: {<<: *large, reviews: [reject]}
    expect: {status: rejected, files: []}
  - name: an old order is not refunded
    run:
      workflow: refund
      inputs: {order_id: A3}
      tools: {order_book: [{result: {A3: {status: delivered, days_ago: 31, prices: [5]}}}]}
    contains: {reasons.0: the limit is 30}
  - name: an unknown order stops the ticket
    run: {question: Track my order, inputs: {order_id: Z9}, tools: {order_book: [{result: {}}]}}
    expect: {status: needs_data, steps.known: blocked}
  - name: the order book is asked again after an error
    run:
      question: Where is my order?
      inputs: {order_id: A4}
      tools: {order_book: [{error: busy}, {result: {A4: {status: in transit}}}]}
      roles: {agent: [It is on its way.]}
    expect: {outputs.finding: It is on its way.}
  - name: anything else waits for a person
    run: {question: What is your refund policy?}
    expect: {workflow_id: general_enquiry, status: needs_human_review}
