# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: county_planning
name: {zh: 一县一策, en: County plan}
description:
  zh: 汇总监测、产业、短板、对标、风险和政策各链的结果，并把规划目标与趋势预测对照。
  en: Draws the other chains together into one county's plan, and holds its targets against the forecast.
business_chain: 县域规划链
trigger_phrases: [一县一策, 规划, 十五五, 十四五, 五年计划, 发展定位, 功能定位, 发展目标, 发展战略, 发展思路, 发展方案, 总体方案, 行动计划, 路线图,
                  development plan, county plan, five-year plan, master plan, strategic plan, action plan, a plan for, one plan, planning,
                  development strategy, growth strategy, positioning, roadmap, set targets, development target]
ignore_phrases: [planning to]
# A plan includes the other chains, so it wins where a question names both.
priority: 1
required_inputs: [county_code]
optional_inputs: [horizon, targets]
roles: [planning_expert, report_editor]
outputs: [finding, planning_report_path, planning_result_path]
human_review_policy: required_before_policy_circulation
steps:
  - id: settings
    node: set
    with:
      value:
        years: "{{ input.horizon | default(5) }}"
        # Nominal growth a year, in %, for a metric that the input `targets` gives no level. They are assumptions to replace.
        growth: {gdp: 6, fiscal_revenue: 5, income: 6.5}
        binding: []
        baseline: [gdp, population, fiscal_revenue, income, gdp_per_capita, investment]

  - {id: panel, node: load_dataset}
  - id: checked
    node: quality_gate
    with:
      dataset: "{{ panel }}"
      entity: "{{ input.county_code }}"
      required_metrics: [gdp, population]
      minimum_shape: {county_count: 5, period_count: 8}
  - id: planned
    node: set
    with: {value: '{{ (settings.growth | select("in", panel.metrics) | list + input.targets | default({}) | list) | unique | list }}'}
  - id: plannable
    name: {zh: 确认目标可以核对, en: Check that the targets can be tested}
    node: gate
    with:
      require:
        - that: checked.period is number
          message: {zh: 规划需要年度数据, en: a plan needs yearly data}
        - that: planned | reject("in", panel.metrics) | list | length == 0
          message:
            zh: 'targets 里的 {{ planned | reject("in", panel.metrics) | join("、") }} 不是数据中的指标；可用的有 {{ panel.metrics | join("、") }}'
            en: 'the data has no metric {{ planned | reject("in", panel.metrics) | join(", ") }} for `targets`; it has {{ panel.metrics | join(", ") }}'

  - id: chains
    name: {zh: 运行各条业务链, en: Run the other chains}
    parallel:
      monitoring:
        - id: monitoring
          node: workflow
          with:
            workflow: general_monitoring
            inputs: &baseline {county_code: "{{ input.county_code }}", metrics: '{{ settings.baseline | select("in", panel.metrics) | list }}'}
      peers: [{id: benchmark, node: workflow, with: {workflow: peer_benchmarking, inputs: *baseline}}]
      policy: [{id: policy, node: workflow, with: {workflow: policy_decision, inputs: &county {county_code: "{{ input.county_code }}"}}}]
      risk: [{id: risk, node: workflow, with: {workflow: risk_warning, inputs: *county}}]
      investment:
        - id: investment
          node: workflow
          when: '["primary_output", "secondary_output", "tertiary_output"] | reject("in", panel.metrics) | list | length == 0'
          with: {workflow: project_investment, inputs: *county}

  - id: forecasts
    name: {zh: 预测各项目标指标, en: Forecast each planned metric}
    for_each:
      in: planned
      as: metric
      steps:
        - id: model
          node: workflow
          with:
            workflow: model_analysis
            inputs: {county_code: "{{ input.county_code }}", model_family_id: forecasting, model_method: auto, target_metric: "{{ metric }}", horizon: "{{ settings.years }}"}
        - id: outlook
          node: set
          with:
            value:
              metric: "{{ metric }}"
              given: "{{ (input.targets | default({}))[metric] | default(none) }}"
              rate: "{{ settings.growth[metric] | default(none) }}"
              forecast: '{{ (model.result.facts | selectattr("measure", "eq", "forecast") | last).value }}'
              forecast_lower: '{{ (model.result.facts | selectattr("measure", "eq", "forecast_lower") | last).value }}'
              forecast_upper: '{{ (model.result.facts | selectattr("measure", "eq", "forecast_upper") | last).value }}'
              chart: "{{ model.result.charts[0] }}"

  - id: goals
    name: {zh: 把目标与预测对照, en: Hold the targets against the forecast}
    node: query
    with:
      from: "{{ checked }}"
      tables: {forecasts: "{{ forecasts }}"}
      values:
        focus: "{{ input.county_code }}"
        listed: "{{ planned }}"
        span: "{{ settings.years }}"
        binding_ones: "{{ settings.binding }}"
        binding: {zh: 约束性, en: binding}
        indicative: {zh: 预期性, en: indicative}
        easy: {zh: 按趋势可以实现, en: within reach on trend}
        hard: {zh: 高于趋势，需要额外努力, en: "above trend, so it needs more effort"}
        unlikely: {zh: 超出预测区间，难以实现, en: "beyond the forecast's interval, so unlikely"}
      operations:
        - filter: county_code == focus
        - stack: [listed]
        - derive: {past_growth: "((value / lag(value, 5)) ** (1 / 5) - 1) * 100"}
          by: [metric]
        - filter: period == max(period if value is not none)
          by: [metric]
        - join: {table: forecasts, on: [metric]}
        - derive:
            end: period + span
            target: first_of(plain(given), plain(value) * (1 + plain(rate) / 100) ** span)
            needed_growth: ((target / plain(value)) ** (1 / span) - 1) * 100
            nature: binding if metric in binding_ones else indicative
            verdict: easy if target <= forecast else hard if target <= forecast_upper else unlikely
            is_assumed: given is none
        - select: [county_name, period, end, metric, label, unit, value, target, nature, needed_growth, past_growth, forecast, forecast_lower, forecast_upper, verdict, is_assumed]
      labels:
        end: {zh: 目标年, en: Target year}
        target: {zh: 目标, en: Target}
        nature: {zh: 属性, en: Nature}
        needed_growth: {zh: 所需年均增速, en: Growth needed}
        past_growth: {zh: 近五年年均增速, en: Growth in the last five years}
        forecast: {zh: 预测值, en: Forecast}
        forecast_lower: {zh: 预测下限, en: Forecast low}
        forecast_upper: {zh: 预测上限, en: Forecast high}
        verdict: {zh: 判断, en: Verdict}
        is_assumed: {zh: 目标是假设值, en: Target is assumed}
      facts:
        target: &at_the_end {period: end, unit: unit}
        forecast: *at_the_end
        forecast_lower: *at_the_end
        forecast_upper: *at_the_end
        needed_growth: {period: ""}
        past_growth: {period: ""}
      title: {zh: 规划目标, en: Targets}

  - id: strategy
    name: {zh: 提出定位和任务, en: Propose a position and tasks}
    node: role
    with:
      role: planning_expert
      prompt: "Propose this county's position and main tasks, for someone who asked: {{ question }}"
      evidence: ["{{ goals }}", "{{ policy.actions.rows }}", "{{ policy.bases | select | list }}", "{{ investment.targets | default([]) }}", "{{ policy.findings.obstacles }}", "{{ benchmark.gaps }}"]
      fallback:
        zh: |-
          {% set lead = investment.targets.first | default(none) %}
          发展定位：{{ "以" ~ lead.label | replace("增加值", "") ~ "为主攻方向，" if lead }}以{{ benchmark.peers.rows[:3] | map(attribute="county_name") | join("、") }}为参照，着力补上{{ policy.findings.obstacles.rows[:2] | map(attribute="label") | join("和") }}的短板。
          主要任务：{{ policy.actions.rows[:3] | map(attribute="measure") | join("；") or "维持现有政策，继续监测" }}。
        en: |-
          {% set lead = investment.targets.first | default(none) %}
          Positioning: {{ "build on " ~ lead.label | replace(" output", "") | lower ~ "; " if lead }}measure progress against {{ benchmark.peers.rows[:3] | map(attribute="county_name") | join(", ") }}; and close the shortfalls in {{ policy.findings.obstacles.rows[:2] | map(attribute="label") | join(" and ") }}.
          Main tasks: {{ policy.actions.rows[:3] | map(attribute="measure") | join("; ") | lower or "keep to the present policies, and go on monitoring" }}.

  - id: finding
    name: {zh: 撰写摘要, en: Write the brief}
    node: role
    with:
      role: report_editor
      prompt: "Write the brief that opens this plan. The planner proposes:\n{{ strategy }}"
      evidence: ["{{ goals }}", "{{ policy.findings.obstacles }}", "{{ risk.warnings }}", "{{ policy.bases | select | list }}"]
      fallback:
        zh: |-
          {{ goals.first.county_name }}当前最突出的短板是{{ policy.findings.obstacles.rows[:3] | map(attribute="label") | join("、") }}。
          {% for one in goals.rows %}
          {{ one.end }} 年{{ one.label }}的目标为 {{ amount(one.target, one.unit) }}，需要年均增速 {{ one.needed_growth | number(1) }}%；趋势预测为 {{ amount(one.forecast, one.unit) }}，该目标{{ one.verdict }}。
          {% endfor %}
          {{ "其中未经指定的目标按假设的增速推算，须由决策者确定。" if goals.rows | selectattr("is_assumed") | list }}
        en: |-
          The largest shortfalls of {{ goals.first.county_name }} are: {{ policy.findings.obstacles.rows[:3] | map(attribute="label") | join(", ") }}.
          {% for one in goals.rows %}
          The {{ one.end }} target for {{ one.label }} is {{ amount(one.target, one.unit) }}, which takes growth of {{ one.needed_growth | number(1) }}% a year. The forecast is {{ amount(one.forecast, one.unit) }}: the target is {{ one.verdict }}.
          {% endfor %}
          {{ "Targets that nobody gave follow from assumed growth rates, and are for the county's leaders to settle." if goals.rows | selectattr("is_assumed") | list }}

  - {id: report, name: {zh: 生成报告, en: Write the report}, node: render, with: {artifact: planning_report_path}}
  - {id: result_file, name: {zh: 保存全部数字, en: Save every figure}, node: render, with: {artifact: planning_result_path}}
