extends: bundled
name: {zh: 县域经济分析（含债务审查）, en: "County economy analysis, with a debt review"}

vocabulary:
  metrics:
    transfers:
      label: {zh: 上级补助收入, en: Transfers from above}
      aliases: [转移支付, 转移性收入]
      additive: true
      measured_in: 元
    fund_revenue:
      label: {zh: 政府性基金收入, en: Government fund revenue}
      aliases: [政府性基金预算收入]
      additive: true
      measured_in: 元
    # The debt may be in 亿元 and the three sources in 万元.
    debt_burden:
      label: {zh: 债务负担率, en: Debt to fiscal resources}
      formula: debt / (fiscal_revenue + transfers + fund_revenue)
      unit: "%"
