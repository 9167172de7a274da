# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: county_planning
business_chain: 县域规划链
trigger_phrases: [
  一县一策, 规划, 十五五, 十四五, 五年计划, 发展定位, 功能定位, 发展目标, 发展战略, 发展思路, 发展方案, 总体方案,
  行动计划, 路线图, development plan, county plan, five-year plan, master plan, strategic plan, action plan,
  a plan for, one plan, planning, development strategy, growth strategy, positioning, roadmap, set targets,
  development target, 蓝图, 愿景, 远景目标, 中长期, blueprint, long-term vision, long-term plan]
ignore_phrases: [planning to, 十四五以来, 十四五”以来]
# A plan includes the other chains, so it wins where a question names both.
priority: 1
direct_questions: data_question
understands: [五年, 未来五年, 今后五年, five years, next five years, 增速, 增长率, 增幅, growth]
required_inputs: [county_code]
optional_inputs: [horizon, targets, feature_metrics, word_styles]
roles: [planning_expert, report_editor]
outputs: [finding, planning_report_path, planning_result_path]
human_review_policy: always
steps:
  - {id: panel, node: load_dataset}
  - id: yearly
    node: gate
    with:
      require:
        - {that: "not panel.periods | select('string') | list", message: "{{ say('county_planning.not_yearly') }}"}
  - id: checked
    node: quality_gate
    with:
      dataset: "{{ panel }}"
      entity: "{{ input.county_code }}"
      required_metrics: [gdp, population]
      minimum_shape: {county_count: 5, period_count: 8}
  - {id: years, node: set, with: {value: "{{ input.horizon | default(setting('plan_years')) }}"}}
  - {id: given, node: set, with: {value: "{{ input.targets | default({}) }}"}}
  - {id: usual, node: set, with: {value: "{{ setting('plan_growth') | select('in', panel.metrics) | list }}"}}
  - {id: planned, node: set, with: {value: "{{ (usual + given | list) | unique | list }}"}}
  - {id: unknown, node: set, with: {value: "{{ planned | reject('in', panel.metrics) | list }}"}}
  - id: plannable
    node: gate
    with:
      require:
        - that: unknown == []
          message: "{{ say('county_planning.unknown_targets', unknown=unknown, known=panel.metrics) }}"
  - id: chains
    parallel:
      monitoring:
        - id: monitoring
          node: workflow
          with:
            workflow: general_monitoring
            inputs: &baseline
              county_code: "{{ input.county_code }}"
              metrics: "{{ setting('plan_baseline') | select('in', panel.metrics) | list }}"
      peers: [{id: benchmark, node: workflow, with: {workflow: peer_benchmarking, inputs: *baseline}}]
      policy:
        - {id: policy, node: workflow,
           with: {workflow: policy_decision, inputs: &county {county_code: "{{ input.county_code }}"}}}
      risk: [{id: risk, node: workflow, with: {workflow: risk_warning, inputs: *county}}]
      investment:
        - id: investment
          node: workflow
          when: input.feature_metrics is not none or setting('sectors') | reject('in', panel.metrics) | list == []
          with:
            workflow: project_investment
            inputs: {county_code: "{{ input.county_code }}", feature_metrics: "{{ input.feature_metrics }}"}
  - id: forecasts
    for_each:
      in: planned
      as: metric
      steps:
        - id: model
          node: workflow
          with:
            workflow: model_analysis
            inputs: {county_code: "{{ input.county_code }}", model_family_id: forecasting, model_method: auto,
                     target_metric: "{{ metric }}", horizon: "{{ years }}"}
        # Of several facts with one measure, the last is that of the plan's last year.
        - {id: last, node: set, with: {value: "{{ model.result.facts | keyed('measure', 'value') }}"}}
        - id: outlook
          node: set
          with:
            value: {metric: "{{ metric }}", chart: "{{ model.result.charts[0] }}", forecast: "{{ last.forecast }}",
                    forecast_lower: "{{ last.forecast_lower }}", forecast_upper: "{{ last.forecast_upper }}",
                    given: "{{ given[metric] | default(none) }}",
                    rate: "{{ setting('plan_growth')[metric] | default(none) }}"}

  - id: goals
    node: measure
    with:
      gate: "{{ checked }}"
      entities: "{{ input.county_code }}"
      metrics: "{{ planned }}"
      or_latest: true
      from_levels: true
      years_back: "{{ setting('years_back') }}"
      measures: [annual_growth]
      tables: {forecasts: "{{ forecasts }}"}
      values: {span: "{{ years }}", binding: "{{ setting('plan_binding') }}"}
      operations:
        - join: {table: forecasts, on: [metric]}
        - derive:
            end: period + span
            target: first_of(plain(given), plain(value) * (1 + plain(rate) / 100) ** span)
            needed_growth: ((target / plain(value)) ** (1 / span) - 1) * 100
            past_growth: annual_growth
            nature: '"binding" if metric in binding else "indicative"'
            verdict: >-
              "easy" if target <= forecast else "steady" if needed_growth <= past_growth
              else "hard" if target <= forecast_upper else "unlikely"
            is_assumed: given is none
        - select: [county_name, period, end, metric, label, unit, value, target, nature, needed_growth, past_growth,
                   forecast, forecast_lower, forecast_upper, verdict, is_assumed]
      words: {nature: nature, verdict: verdict}
      facts: {target: &end {period: end, unit: unit}, forecast: *end, forecast_lower: *end, forecast_upper: *end,
              needed_growth: {period: ""}, past_growth: {period: ""}}

  - id: strategy
    node: role
    with:
      role: planning_expert
      prompt: "{{ say('county_planning.prompt', question=question) }}"
      evidence: ["{{ goals }}", "{{ policy.actions.rows }}", "{{ policy.bases | select | list }}",
                 "{{ investment.targets | default([]) }}", "{{ policy.findings.obstacles }}", "{{ benchmark.gaps }}"]
      fallback: "{% include 'planning_strategy' %}"
  - id: finding
    node: role
    with:
      role: report_editor
      prompt: "{{ say('county_planning.brief_prompt', strategy=strategy) }}"
      evidence: ["{{ goals }}", "{{ policy.findings.obstacles }}", "{{ risk.warnings }}",
                 "{{ policy.bases | select | list }}"]
      fallback: "{% include 'planning_finding' %}"

  - {id: report, node: render, with: {artifact: planning_report_path, styles: "{{ input.word_styles }}"}}
  - {id: result_file, node: render, with: {artifact: planning_result_path}}
