# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: industry_diagnosis
business_chain: 产业诊断链
trigger_phrases: [
  产业诊断, 产业结构, 行业结构, 经济结构, 三次产业, 主导产业, 支柱产业, 优势产业, 特色产业, 产业链, 产业集群,
  产业集中, 产业分析, 产业竞争力, 产业布局, 产业体系, 产业优势, 哪些产业, 哪些行业, 区位商, 区位熵, 比较优势,
  偏离份额, 专业化, industry diagnosis, industrial structure, industry structure, economic structure,
  sector structure, sectoral structure, sector mix, industry mix, sector composition, leading industry,
  leading sector, pillar industry, key industry, main industry, dominant industry, which industry, which sector,
  what industry, what sector, specialise, specialize, specialisation, specialization, location quotient,
  shift-share, comparative advantage, supply chain, value chain, industrial cluster, industry cluster,
  industrial base, diversified, 靠什么产业, 靠什么吃饭, 产业构成, 一二三产, sector breakdown]
direct_questions: data_question
understands: [GDP, 生产总值, 第一产业, 第二产业, 第三产业, 服务业, 制造业, 各行业, 增速, 增长率, 增幅, growth]
required_inputs: [county_code]
optional_inputs: [period, base_period, feature_metrics, word_styles]
roles: [industry_analyst]
outputs: [finding, industry_diagnosis_report_path, industry_diagnosis_result_path]
exports: [sectors]
steps:
  - {id: panel, node: load_dataset}
  - id: has_sectors
    node: gate
    with:
      require:
        - that: input.feature_metrics is not none or setting('sectors') | select('in', panel.metrics) | list != []
          message: "{{ say('industry_diagnosis.no_sectors') }}"
  - id: checked
    node: quality_gate
    with:
      dataset: "{{ panel }}"
      required_metrics: "{{ input.feature_metrics | default(setting('sectors')) }}"
      entity: "{{ input.county_code }}"
      period: "{{ input.period }}"
      minimum_shape: {county_count: 2, metric_count: 2}

  - id: sectors
    node: measure
    with:
      gate: "{{ checked }}"
      base_period: "{{ input.base_period }}"
      years_back: "{{ setting('years_back') }}"
      same_unit: true
      measures: [base_value, change, share, base_share, parent]
      values: {focus: "{{ input.county_code }}", specialised: "{{ setting('specialised_from') }}"}
      tables:
        sector: {primary_output: "{{ say('sectors.primary_output') }}",
                 secondary_output: "{{ say('sectors.secondary_output') }}",
                 tertiary_output: "{{ say('sectors.tertiary_output') }}"}
      operations:
        - join: {table: sector, on: [metric = key]}
        - derive: {label: "first_of(sector, label)"}
        # The region's pace counts only the counties that have both periods.
        - derive: {all: sum(value), paired: sum(value if base_value is not none), paired_base: sum(base_value)}
          by: [metric]
        - filter: county_code == focus
        # The parent's own row is the region, if it has every sector.
        - derive:
            region: parent_value if count(parent_value) == count() else all
            is_paced: count(parent_value - parent_base_value) == count()
            region_now: parent_value if is_paced else paired
            region_base: parent_base_value if is_paced else paired_base
            region_share: region / sum(region) * 100
            sector_pace: region_now / region_base
            pace: sum(region_now) / sum(region_base)
            share_change: share - base_share
            location_quotient: share / region_share
            national: base_value * (pace - 1)
            industry_mix: base_value * (sector_pace - pace)
            competitive: value - base_value * sector_pace
            is_large: location_quotient >= specialised
            kind: >-
              ("specialised" if is_large else "minor") if competitive is none
              else ("leading" if is_large else "emerging") if competitive >= 0
              else ("slipping" if is_large else "weak")
        - sort: [-location_quotient]
        - select: [county_name, period, metric, label, unit, value, share, share_change, region_share,
                   location_quotient, change, national, industry_mix, competitive, kind]
      words: {advice: kind, verdict: kind}
      labels: {label: "{{ say('columns.sector') }}"}
      facts:
        "*": {base_period: base_period}
        region_share: {entity: ""}

  - id: comparable
    node: gate
    with:
      require:
        - {that: sectors.absent | length == 0, message: "{{ sectors.absent[0].reason }}"}

  - id: overall
    node: query
    with:
      from: "{{ sectors }}"
      operations:
        - group:
            concentration: sum((share / 100) ** 2)
            region_concentration: sum((region_share / 100) ** 2)
            change: sum(change)
            national: sum(national)
            industry_mix: sum(industry_mix)
            competitive: sum(competitive)
          by: [county_name, period]
      facts:
        "*": {metric: "{{ say('industry_diagnosis.all_sectors') }}", base_period: "{{ sectors.base_period }}"}
        region_concentration: {measure: concentration, entity: ""}

  - id: finding
    node: role
    with:
      role: industry_analyst
      prompt: "{{ say('industry_diagnosis.prompt', question=question) }}"
      evidence: ["{{ sectors }}", "{{ overall }}"]
      fallback: "{% include 'industry_finding' %}"

  - {id: report, node: render, with: {artifact: industry_diagnosis_report_path, styles: "{{ input.word_styles }}"}}
  - {id: result_file, node: render, with: {artifact: industry_diagnosis_result_path}}
