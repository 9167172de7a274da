# yaml-language-server: $schema=../schemas/test.json
cases:
  - name: industry_diagnosis answers on the sample
    run: {question: "青岚县有哪些支柱产业"}
    expect: {workflow_id: industry_diagnosis, status: succeeded, issues: []}
  - name: industry_diagnosis stops at its gate
    run: {question: "青岚县1999年的产业结构"}
    expect: {workflow_id: industry_diagnosis, status: needs_data, steps.checked: blocked}
  - name: bottleneck_attribution answers on the sample
    run: {question: "青岚县的薄弱环节在哪里"}
    expect: {workflow_id: bottleneck_attribution, status: succeeded, issues: []}
  - name: bottleneck_attribution stops at its gate
    run: {question: "青岚县1999年的短板"}
    expect: {workflow_id: bottleneck_attribution, status: needs_data, steps.checked: blocked}
  - name: policy_decision answers on the sample
    run: {question: "What measures should Qinglan take?"}
    expect: {workflow_id: policy_decision, status: needs_human_review, issues: []}
  - name: policy_decision needs a county
    run: {workflow: policy_decision}
    expect: {status: needs_data, missing_inputs: [county_code]}
  - name: project_investment answers on the sample
    run: {question: "Name target industries for Qinglan"}
    expect: {workflow_id: project_investment, status: needs_human_review, issues: []}
  - name: project_investment stops at its gate
    run: {question: "招商方向是什么"}
    expect: {workflow_id: project_investment, status: needs_data, steps.has_subject: blocked}
  - name: county_planning answers on the sample
    run: {question: "起草青岚县的发展战略"}
    expect: {workflow_id: county_planning, status: needs_human_review, issues: []}
  - name: county_planning needs a county
    run: {workflow: county_planning}
    expect: {status: needs_data, missing_inputs: [county_code]}
  - name: data_governance answers on the sample
    run: {question: "做一次数据体检"}
    expect: {workflow_id: data_governance, status: succeeded, issues: []}
  - name: peer_benchmarking answers on the sample
    run: {question: "Can Qinglan catch up?"}
    expect: {workflow_id: peer_benchmarking, status: succeeded, issues: []}
  - name: peer_benchmarking stops at its gate
    run: {question: "Benchmark Qinglan in 1999"}
    expect: {workflow_id: peer_benchmarking, status: needs_data, steps.checked: blocked}
  - name: risk_warning answers on the sample
    run: {question: "青岚县有什么财政隐患"}
    expect: {workflow_id: risk_warning, status: succeeded, issues: []}
  - name: risk_warning stops at its gate
    run: {question: "1999年各县的风险"}
    expect: {workflow_id: risk_warning, status: needs_data, steps.checked: blocked}

  - name: industry_diagnosis refuses a base that the data lacks
    run: {workflow: industry_diagnosis, inputs: {county_code: "990101", base_period: 1999}}
    expect: {status: needs_data, steps.sectors: blocked}
  - name: bottleneck_attribution refuses a base that the data lacks
    run: {workflow: bottleneck_attribution, inputs: {county_code: "990101", base_period: 1999}}
    expect: {status: needs_data, steps.obstacles: blocked}
  - name: peer_benchmarking refuses a base that the data lacks
    run: {workflow: peer_benchmarking, inputs: {county_code: "990101", base_period: 1999}}
    expect: {status: needs_data, steps.levels: blocked}
  - name: a diagnosis needs sectors
    run: {workflow: industry_diagnosis, data: [tests/data/thin.csv], inputs: {county_code: Alder}}
    expect: {status: needs_data, steps.has_sectors: blocked}
  - name: two indicators make no bottleneck
    run: {workflow: bottleneck_attribution, inputs: {county_code: "990101", feature_metrics: [gdp, income]}}
    expect: {status: needs_data, steps.enough: blocked}
  - name: three indicators make no advice
    run: {workflow: policy_decision, data: [tests/data/thin.csv], inputs: {county_code: Alder}}
    expect: {status: needs_data, steps.enough: blocked}
  - name: a county that lacks a matching metric is no peer
    run: {workflow: peer_benchmarking, data: [tests/data/mixed_units.csv], inputs: {county_code: Alder}}
    expect: {status: needs_data, steps.enough: blocked}
  - name: nothing assessed is no all-clear
    run: {workflow: risk_warning, data: [tests/data/mixed_units.csv]}
    expect: {status: needs_data, steps.assessable: blocked}
  - name: a plan needs a history
    run: {workflow: county_planning, data: [tests/data/mixed_units.csv], inputs: {county_code: Alder}}
    expect: {status: needs_data, steps.checked: blocked}
  - name: a target must name a metric
    run: {workflow: county_planning, inputs: {county_code: "990101", targets: {happiness: 9}}}
    expect: {status: needs_data, steps.plannable: blocked}
  - name: a plan without sectors has no investment part
    run: {workflow: county_planning, data: [tests/data/thin.csv], inputs: {county_code: Alder}}
    expect: {status: needs_data, steps.investment: skipped}
  - name: an empty table is not called clean
    run: {workflow: data_governance, data: [tests/data/empty.csv]}
    expect: {status: needs_data, steps.readable: blocked}
  - name: sums in unknown units are not checked
    run: {workflow: data_governance, data: [tests/data/mixed_units.csv]}
    expect: {status: succeeded, steps.no_sums: ok}
  - name: monitoring says what unknown units would make wrong
    run: {workflow: general_monitoring, data: [tests/data/mixed_units.csv], inputs: {county_code: Alder}}
    expect: {status: succeeded, values.per_head.row_count: 0, values.sectors.row_count: 0}
  - name: a rate written as a fraction is flagged
    run: {workflow: project_investment, data: [projects=tests/data/projects.csv], inputs: {discount_rate: 0.08}}
    expect: {status: needs_human_review, steps.industry: skipped, values.appraisal.first.project: Cold store}
  - name: a sum in 亿元 for each head is in yuan
    run: {workflow: general_monitoring, data: [tests/data/large_units.csv], inputs: {county_code: Alder}}
    expect: {values.per_head.first.value: 40000}
  - name: sectors in units that do not convert are not compared
    run: {workflow: industry_diagnosis, data: [tests/data/mixed_units.csv], inputs: {county_code: Alder}}
    expect: {status: needs_data, steps.comparable: blocked}
  - name: advice says that it has none on the topic
    run: {question: "青岚县发展旅游有哪些措施"}
    expect: {workflow_id: policy_decision, status: needs_human_review, values.actions.first.is_on_topic: false}
  - name: a bulletin gives the published growth, beside the prefecture's
    run: {question: "青岚县前三季度经济运行情况", data: [data/bulletin.xlsx]}
    expect: {status: succeeded, values.figures.period: 2024M1-9, values.progress.row_count: 1}
  - name: a report with a signer is released by that person
    run:
      question: 青岚县前三季度经济运行情况
      data: [data/bulletin.xlsx]
      inputs: {signer: 李明}
      reviews: [{verdict: approve, by: 李明}]
    expect: {status: succeeded, steps.signed: ok}
    contains: {outputs.monitoring_report_path: 签发人：李明}
  - name: a bulletin is too short for a plan
    run: {workflow: county_planning, data: [data/bulletin.xlsx], inputs: {county_code: 青岚县}}
    expect: {status: needs_data, steps.yearly: blocked}
  - name: a direct question gets its figure
    run: {question: 青岚县2023年的地区生产总值}
    expect: {workflow_id: data_question, status: succeeded, outputs.answer.rows.0.value: 2145375}
  - name: a word that nothing accounts for stops a direct question
    run: {question: 2023年沿海各县里哪个GDP最高}
    expect: {workflow_id: data_question, status: needs_data, steps.answer: blocked}
  - name: report_check finds the mistake in a draft
    run: {question: "请核对这份稿子", inputs: {document: tests/data/draft.md}}
    expect: {workflow_id: report_check, status: needs_human_review, issues.0.code: contradicted_claim}
  - name: report_check stops where nothing can be checked
    run: {workflow: report_check, inputs: {document: policies/README.md}}
    expect: {status: needs_data, steps.checked: blocked}
