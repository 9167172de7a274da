cases:
  - route: 请做青岚县的债务审查
    expect: {workflow_id: fiscal_review}

  - name: the bundled workflows are still there
    route: 帮我用因果推断评估这项补贴政策的效果
    expect: {workflow_id: model_analysis}

  - name: 58.8 亿元 over 420,000 万元 is 140%, and goes to review
    run: {question: 青岚县债务审查, data: tests/finances.csv}
    expect: {status: needs_human_review, values.years.first.debt_burden: 140}
    contains: {outputs.fiscal_review_path: "| 2023 | 58.8 | 42.0 | 140.0 | 1 |"}

  - name: exactly 120% is within the limit
    run: {question: Debt review of 霁渚县, data: tests/finances.csv}
    expect: {status: succeeded, values.years.first.debt_burden: 120}
    contains: {outputs.fiscal_review_path: "![Debt to fiscal resources (%)](fiscal_review-1.svg)"}

  - name: two whole years are one too few
    run: {question: 栖禾县债务审查, data: tests/finances.csv}
    expect: {status: needs_data, missing.period_count: {need: 3, have: 2}, absent.0.metric: fund_revenue, absent.0.period: 2020}
