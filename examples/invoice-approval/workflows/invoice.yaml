workflow_id: invoice
name: Approve and pay an invoice
webhook:
  verify: hmac
  header: X-Signature
  secret_env: INBOX_SECRET
  key: body.id
  question: Invoice {{ body.filename }}
  inputs:
    scan: {name: "{{ body.filename }}", base64: "{{ body.content }}"}
inputs:
  scan: {type: file, label: "The invoice, as PDF, Word or text"}
required_inputs: [scan]
roles: [bookkeeper]
tools: [find_payments, pay, mail]
outputs: [payment, advice_path]
steps:
  - {id: scan, node: read_document, with: {document: "{{ input.scan }}"}}

  - id: invoice
    node: role
    with:
      role: bookkeeper
      prompt: Copy out this invoice.
      evidence: "{{ scan.pages }}"
      output_schema:
        type: object
        additionalProperties: false
        required: [vendor, number, lines, total]
        properties:
          vendor: {type: string}
          number: {type: string}
          total: {type: number}
          lines:
            type: array
            items:
              type: object
              required: [item, amount]
              properties: {item: {type: string}, amount: {type: number}}

  - id: earlier
    node: tool
    with:
      tool: find_payments
      arguments: {vendor: "{{ invoice.vendor }}", number: "{{ invoice.number }}"}

  - id: payable
    node: gate
    with:
      require:
        - that: invoice.total > 0 and invoice.lines | map(attribute='amount') | sum == invoice.total
          message: "the lines do not add up to {{ invoice.total }}"
        - that: earlier.payments | length == 0
          message: "invoice {{ invoice.number }} has been paid already"
          otherwise: reject

  - id: manager
    node: human_review
    timeout: 3d
    with:
      message: "Pay {{ invoice.total | number(2) }} to {{ invoice.vendor }}?"
      approvers: [managers]
      show: {Invoice: "{{ input.scan }}", Lines: "{{ invoice.lines }}"}
      form:
        cost_centre: {label: Cost centre, choices: [sales, production, office]}

  - id: cfo
    when: invoice.total > setting('cfo_above')
    node: human_review
    timeout: 3d
    with:
      message: "Pay {{ invoice.total | number(2) }} to {{ invoice.vendor }}?"
      approvers: [cfo]
      show:
        Invoice: "{{ input.scan }}"
        Cost centre: "{{ manager.answers.cost_centre }}"

  # A second copy of the invoice may have been paid while this one waited.
  - id: meanwhile
    node: tool
    with:
      tool: find_payments
      arguments: {vendor: "{{ invoice.vendor }}", number: "{{ invoice.number }}"}

  - id: still_payable
    node: gate
    with:
      require:
        - that: meanwhile.payments | length == 0
          message: "invoice {{ invoice.number }} was paid while it waited"
          otherwise: reject

  - id: payment
    node: tool
    with:
      tool: pay
      arguments:
        invoice: "{{ [invoice.vendor, invoice.number] | map('trim') | join('/') | lower | urlencode }}"
        vendor: "{{ invoice.vendor }}"
        number: "{{ invoice.number }}"
        amount: "{{ invoice.total }}"
        cost_centre: "{{ manager.answers.cost_centre }}"

  - {id: advice, node: render, with: {artifact: advice_path}}

notify:
  waiting:
    - id: ask
      node: tool
      with:
        tool: mail
        arguments:
          to: "{{ run.waiting.approvers | first | default('accounts') }}@example.com"
          subject: An invoice waits for you
          text: "{{ run.waiting.message }}\n{{ run.url }}"
  failed:
    - id: alert
      node: tool
      with:
        tool: mail
        arguments: {to: accounts@example.com, subject: An invoice is stuck, text: "{{ run.error }}\n{{ run.url }}"}
  rejected:
    - id: refusal
      node: tool
      with:
        tool: mail
        arguments: {to: accounts@example.com, subject: An invoice was not paid, text: "{{ run.error }}\n{{ run.url }}"}
  released:
    - id: remittance
      node: tool
      with:
        tool: mail
        arguments:
          to: accounts@example.com
          subject: "Invoice {{ invoice.number }} is paid"
          text: The payment advice is attached.
          attachments: "{{ run.files | select('endingwith', '.docx') | list }}"
