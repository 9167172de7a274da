name: Ledger audit
language: en
inputs:
  approval_limit: {type: number, default: 10000, label: the amount from which a payment needs a second signature}
