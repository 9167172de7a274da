cases:
  - route: 各县居民收入的基尼系数
    expect: {workflow_id: model_analysis, model_family.model_family_id: inequality}

  - name: too few counties stop it before the script runs
    run: {question: Gini of income, where: {county: "990101,990102,990103"}}
    expect: {status: needs_data, missing.county_count: {need: 10, have: 3}}

  - name: 20 ones among 60 counties give 2/3
    run: {question: Gini, inputs: {target_metric: subsidy_2018}, real_tools: true}
    expect: {status: needs_human_review, issues: [], values.result.gini.last: 0.666667}
    tolerance: 0.000001
    contains: {outputs.model_analysis_report_path: went from 0.667 to 0.667}

  - name: a failed diagnostic withholds the conclusion
    run:
      question: Gini of income
      tools: {gini: [{result: {fields: {gini: {first: 0.2, last: 0.4}, share_complete: 0.5}}}]}
    expect: {issues.0.code: same_counties, values.result.conclusive: false}
