cases:
  - name: each kind of exception is found, and sums are exact
    run: {data: [ledger=data/ledger.csv, vendors=data/vendors.csv]}
    expect:
      status: needs_human_review
      values.ledger.row_count: 11
      values.summary.rows:
        - {problem: Split to stay under the limit, entries: 2, amount: 12300}
        - {problem: Invoice paid more than once, entries: 2, amount: 2500.2}
        - {problem: Vendor not on the list, entries: 1, amount: 2000}
        - {problem: Vendor was blocked, entries: 2, amount: 450.3}
        - {problem: Incomplete entry, entries: 1, amount: -75}
    contains: {outputs.exceptions_path: "Quill & Anchor,A-19,2000.00,data/ledger.csv!D7"}

  - name: under a higher limit nothing was split
    run: {data: [ledger=data/ledger.csv, vendors=data/vendors.csv], inputs: {approval_limit: 20000}}
    expect: {values.entries.row_count: 6}

  - name: a clean ledger needs no review
    run: {data: [ledger=tests/clean.csv, vendors=data/vendors.csv]}
    expect: {status: succeeded, values.summary.row_count: 0}

  - name: it waits for the vendor list
    run: {data: ledger=data/ledger.csv}
    expect: {status: needs_data, missing_tables: [vendors]}
