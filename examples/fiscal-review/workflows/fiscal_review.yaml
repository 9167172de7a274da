workflow_id: fiscal_review
name: {zh: 政府债务审查, en: Debt review}
trigger_phrases: [债务审查, 财政审查, debt review, fiscal review]
priority: 5
required_inputs: [county_code]
outputs: [fiscal_review_path]
steps:
  - {id: panel, node: load_dataset}

  - id: checked
    node: quality_gate
    with:
      dataset: "{{ panel }}"
      entity: "{{ input.county_code }}"
      required_metrics: [debt, fiscal_revenue, transfers, fund_revenue, debt_burden]
      minimum_shape: {period_count: 3}

  - id: years
    node: query
    with:
      from: "{{ checked }}"
      values: {chosen: "{{ input.county_code }}"}
      operations:
        - derive: {place: rank(debt_burden), ranked: count(debt_burden)}
          by: [period]
        - filter: county_code == chosen
        - derive:
            debt: convert(debt, "亿元")
            resources: convert(fiscal_revenue + transfers + fund_revenue, "亿元")
        - sort: [-period]
        - select: [county_name, period, debt, resources, debt_burden, place, ranked]
      labels:
        resources: {zh: 综合财力, en: Fiscal resources}
        place: {zh: 位次（从高到低）, en: "Rank, highest first"}

  - id: within_limit
    node: gate
    with:
      require:
        - that: years.first.debt_burden <= 120
          otherwise: review
          message:
            zh: "{{ years.first.period }} 年债务负担率为 {{ figure(years.first.debt_burden, unit='%') }}，超过 120%"
            en: "debt was {{ figure(years.first.debt_burden, unit='%') }} of fiscal resources in {{ years.first.period }}, above 120%"

  - {id: report, node: render, with: {artifact: fiscal_review_path}}
