workflow_id: ledger_audit
name: Check a ledger against the vendor list
optional_inputs: [approval_limit]
outputs: [exceptions_path]
steps:
  - id: ledger
    node: load_table
    with:
      table: ledger
      columns:
        date: {type: date, label: Date, aliases: [posted, payment date, 日期]}
        vendor: {type: text, label: Vendor, aliases: [supplier, payee, 供应商]}
        invoice: {type: text, label: Invoice, aliases: [invoice no, 发票号]}
        amount: {type: money, label: Amount, aliases: [金额]}

  - id: vendors
    node: load_table
    with:
      table: vendors
      columns:
        vendor: {type: text, aliases: [name, supplier, 供应商]}
        blocked_from: {type: date, optional: true}

  - id: has_rows
    node: gate
    with:
      require:
        - {that: ledger.row_count > 0, message: the ledger has no entry}
        - {that: vendors.row_count > 0, message: the vendor list is empty}

  - id: entries
    node: query
    with:
      from: "{{ ledger }}"
      tables: {vendors: "{{ vendors }}"}
      values: {limit: "{{ input.approval_limit }}"}
      operations:
        - derive: {source: cell(amount), payee: fold(vendor)}
        - join: {table: vendors, on: [payee = vendor], loose: true}
        - derive: {copies: count(invoice)}
          by: [payee, invoice, amount]
        - derive: {day_total: sum(amount), day_largest: max(amount)}
          by: [payee, date]
        - derive:
            problem: >-
              "Incomplete entry" if date is none or vendor is none or amount is none
              else "Vendor not on the list" if vendors_vendor is none
              else "Vendor was blocked" if first_of(date >= blocked_from, false)
              else "Invoice paid more than once" if copies > 1
              else "Split to stay under the limit" if day_total >= limit and day_largest < limit
              else none
        - filter: problem is not none
        - sort: [problem, date, vendor]
        - select: [problem, date, vendor, invoice, amount, source]
      labels: {problem: Problem, source: Cell}

  - id: summary
    node: query
    with:
      from: "{{ entries }}"
      operations:
        - group: {entries: count(), amount: sum(amount)}
          by: [problem]
        - sort: [-amount]
      labels: {entries: Entries}

  - id: clean
    node: gate
    with:
      require:
        - that: entries.row_count == 0
          otherwise: review
          message: "{{ entries.row_count }} of {{ ledger.row_count }} entries are exceptions"

  - {id: workbook, node: render, with: {artifact: exceptions_path}}
