# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: general_monitoring
business_chain: 运行监测链
trigger_phrases: [
  运行监测, 运行情况, 经济运行, 运行分析, 主要指标, 经济形势, 经济概况, 经济情况, 发展情况, 基本情况, 运行态势,
  经济表现, 完成情况, 统计公报, economic monitoring, monitoring report, main indicators, key indicators,
  headline figures, economic performance, economic overview, state of the economy]
# A question that also names a model is asking for the model.
priority: -1
direct_questions: data_question
understands: [今年以来, 这两年, 近几年, recent years, 增速, 增长率, 增幅, growth]
suggested_questions: [general_monitoring.suggested.report]
optional_inputs: [county_code, parent_name, period, base_period, against, metrics, fields, horizon, word_styles, signer]
roles: [data_analyst]
outputs: [finding, monitoring_report_path, monitoring_result_path]
exports: [figures]
steps:
  - {id: panel, node: load_dataset, with: {where: {parent: "{{ input.parent_name }}"}}}
  - id: checked
    node: quality_gate
    with:
      dataset: "{{ panel }}"
      metrics: "{{ input.metrics }}"
      fields: "{{ input.fields }}"
      entity: "{{ input.county_code }}"
      period: "{{ input.period }}"
      minimum_shape: {county_count: 1, metric_count: 1}

  - id: observed_only
    node: gate
    with:
      require:
        - that: input.horizon is none
          message: "{{ say('general_monitoring.looks_ahead', count=input.horizon) }}"

  - id: figures
    node: monitor
    with: {gate: "{{ checked }}", base_period: "{{ input.base_period }}", against: "{{ input.against }}"}

  - id: progress
    node: measure
    with:
      gate: "{{ checked }}"
      entities: "{{ input.county_code }}"
      measures: [progress]
      operations:
        - filter: progress is not none
        - sort: [metric, -progress]
        - select: [county_name, period, metric, label, unit, target, progress, schedule_gap, needed_growth]

  - id: history
    node: query
    with:
      from: "{{ checked }}"
      values: {focus: "{{ input.county_code }}", now: "{{ figures.period }}", shown: "{{ checked.metrics[:3] }}"}
      operations:
        - filter: first_of(county_code == focus and period <= now, false)
        - stack: [shown]
        - select: [county_name, period, metric, label, unit, value]

  - id: per_head
    node: measure
    with:
      gate: "{{ checked }}"
      entities: "{{ input.county_code | default([]) }}"
      metrics: "{{ setting('per_head_metrics') | select('in', checked.metrics) | list }}"
      per_head: true
      measures: [median, rank, count]
      operations:
        - derive: {median_per_head: median, rank_per_head: rank}
        - select: [county_name, period, metric, label, unit, value, median_per_head, rank_per_head, count]
      labels: {value: "{{ say('general_monitoring.per_head') }}"}
      facts: {value: {measure: per_head}}

  # Of the county in focus, or of all together.
  - id: sectors
    node: measure
    with:
      gate: "{{ checked }}"
      entities: "{{ input.county_code }}"
      metrics: "{{ setting('sectors') if 'gdp' in checked.metrics else [] }}"
      base_period: "{{ input.base_period }}"
      against: "{{ input.against }}"
      same_unit: true
      summed: true
      measures: [base_value, change, share, growth]
      operations:
        - derive:
            contribution: change / sum(change) * 100
            pull: change / sum(base_value) * 100
        - select: [metric, label, share, growth, contribution, pull]
      labels: {label: "{{ say('columns.sector') }}"}
      facts:
        "*": {entity: "{{ figures.focus | default('') }}", period: "{{ figures.period }}", base_period: base_period}
        pull: {unit: pp}

  - id: finding
    node: role
    with:
      role: data_analyst
      prompt: "{{ say('general_monitoring.prompt', question=question) }}"
      evidence: ["{{ figures }}", "{{ sectors }}", "{{ per_head }}", "{{ progress }}"]
      fallback: "{% include 'monitoring_finding' %}"

  - {id: report, node: render, with: {artifact: monitoring_report_path, styles: "{{ input.word_styles }}"}}
  - {id: result_file, node: render, with: {artifact: monitoring_result_path}}

  # The report names its signer, so nobody else may release it.
  - id: signed
    when: input.signer is not none
    node: human_review
    with: {message: "{{ say('general_monitoring.to_sign', name=input.signer) }}", approvers: ["{{ input.signer }}"]}
