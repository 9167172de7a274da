# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: bottleneck_attribution
business_chain: 瓶颈归因链
trigger_phrases: [
  瓶颈, 短板, 制约, 障碍度, 障碍因素, 障碍因子, 薄弱环节, 弱项, 拖后腿, 拖了后腿, 拖累, 掣肘, 卡在哪, 症结, 堵点,
  为什么落后, 为什么下滑, 为什么放缓, 为什么掉, 为什么上不去, 放缓的原因, 下滑的原因, 落后的原因, bottleneck,
  obstacle, hold back, holding back, held back, holds back, constraint on, main constraint, binding constraint,
  constrain, weakness, weak spot, weak point, shortcoming, drag down, drag on, dragged, dragging, stall, barrier,
  limiting factor, hamper, hinder, 弱在哪, 差在哪, 问题出在, 不足之处, 发展不起来, 为何落后, 为何下滑, 为何放缓,
  holding it back, holds it back, falling behind, going wrong, weakest area, impede, impediment]
understands: [GDP, 增长质量, 发展质量, recent years, 增速, 增长率, 增幅, growth]
required_inputs: [county_code]
optional_inputs: [period, base_period, feature_metrics, cost_metrics, fields, word_styles]
roles: [chief_economist]
outputs: [finding, bottleneck_report_path, bottleneck_result_path]
exports: [obstacles]
steps:
  - {id: panel, node: load_dataset}
  - id: checked
    node: quality_gate
    with:
      dataset: "{{ panel }}"
      entity: "{{ input.county_code }}"
      period: "{{ input.period }}"
      minimum_shape: {county_count: 5}

  - id: obstacles
    node: measure
    with:
      gate: "{{ checked }}"
      entities: "{{ input.county_code }}"
      metrics: "{{ input.feature_metrics | default(setting('obstacle_weights') | list) }}"
      fields: "{{ none if input.feature_metrics else input.fields }}"
      lower_is_better: "{{ input.cost_metrics }}"
      base_period: "{{ input.base_period }}"
      years_back: "{{ setting('years_back') }}"
      measures: [median, rank, count, score, base_score, band]
      best_first: true
      # A parent may have too few counties for a scale from worst to best.
      among: all
      tables: {weight: "{{ setting('obstacle_weights') }}"}
      operations:
        - filter: score is not none
        - join: {table: weight, on: [metric = key]}
        - derive:
            outdone: (rank - 1) / count * 100
            shortfall: first_of(optional(weight), 1) * (1 - score)
            base_shortfall: first_of(optional(weight), 1) * (1 - base_score)
            obstacle_degree: shortfall / sum(shortfall) * 100
            # Degrees are parts of a whole, so they compare only over the same indicators.
            base_degree: base_shortfall / sum(base_shortfall) * 100 if count(base_score) == count()
            obstacle_change: obstacle_degree - base_degree
        - sort: [-obstacle_degree]
        - select: [county_name, period, metric, label, unit, value, median, rank, count, outdone, band,
                   obstacle_degree, base_degree, obstacle_change]
      words: {verify: metric}
      facts:
        base_degree: {measure: obstacle_degree, period: base_period}
        obstacle_change: {base_period: base_period, unit: pp}

  - id: enough
    node: gate
    with:
      require:
        - that: obstacles.row_count >= 3
          message: "{{ say('bottleneck_attribution.too_few', count=obstacles.row_count) }}"

  - id: finding
    node: role
    with:
      role: chief_economist
      prompt: "{{ say('bottleneck_attribution.prompt', question=question) }}"
      evidence: "{{ obstacles }}"
      fallback: "{% include 'bottleneck_finding' %}"

  - {id: report, node: render, with: {artifact: bottleneck_report_path, styles: "{{ input.word_styles }}"}}
  - {id: result_file, node: render, with: {artifact: bottleneck_result_path}}
