# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: industry_diagnosis
name: {zh: 产业诊断, en: Industry diagnosis}
description:
  zh: 一个县各行业的占比、区位商、集中度和偏离-份额分解。
  en: One county's sector shares, location quotients, concentration and shift-share.
business_chain: 产业诊断链
trigger_phrases: [产业诊断, 产业结构, 行业结构, 经济结构, 三次产业, 主导产业, 支柱产业, 优势产业, 特色产业, 产业链, 产业集群, 产业集中, 产业分析, 产业竞争力,
                  产业布局, 产业体系, 产业优势, 哪些产业, 哪些行业, 区位商, 区位熵, 比较优势, 偏离份额, 专业化,
                  industry diagnosis, industrial structure, industry structure, economic structure, sector structure, sectoral structure,
                  sector mix, industry mix, sector composition, leading industry, leading sector, pillar industry, key industry, main industry,
                  dominant industry, which industry, which sector, what industry, what sector, specialise, specialize, specialisation, specialization,
                  location quotient, shift-share, comparative advantage, supply chain, value chain, industrial cluster, industry cluster,
                  industrial base, diversified]
required_inputs: [county_code]
optional_inputs: [period, base_period, feature_metrics]
roles: [industry_analyst]
outputs: [finding, industry_diagnosis_report_path, industry_diagnosis_result_path]
exports: [sectors]
steps:
  - id: settings
    node: set
    with:
      value:
        sectors: '{{ input.feature_metrics | default(["primary_output", "secondary_output", "tertiary_output"]) }}'
        # A location quotient from here up counts as specialised.
        specialised: 1
        kinds:
          - kind: leading
            verdict: {zh: 优势行业, en: Leading}
            advice: {zh: 专业化程度和增长都不低于区域，宜巩固优势，向上下游延伸。, en: "It is specialised and keeps pace with the region. Build on it, up and down its chain."}
          - kind: emerging
            verdict: {zh: 成长行业, en: Emerging}
            advice: {zh: 规模偏小而增长不慢于区域，宜培育骨干企业，补齐配套。, en: It is small here but keeps pace with the region. Support its stronger firms and their suppliers.}
          - kind: slipping
            verdict: {zh: 优势减弱, en: Slipping}
            advice: {zh: 比重较大而增长慢于区域，宜查明原因，推动改造升级。, en: "It is large here but grows more slowly than in the region. Find out why, and upgrade it."}
          - kind: weak
            verdict: {zh: 薄弱行业, en: Weak}
            advice: {zh: 规模和增长都低于区域，宜选择有条件的环节，不宜全面铺开。, en: It is small and slow here. Back only the niches that have a local basis.}
          - kind: specialised
            verdict: {zh: 专业化, en: Specialised}
            advice: {zh: 比重不低于区域；没有基期数据，无法判断走势。, en: "Its share is no lower than the region's. With no base period, its trend is unknown."}
          - kind: minor
            verdict: {zh: 非专业化, en: Not specialised}
            advice: {zh: 比重低于区域；没有基期数据，无法判断走势。, en: "Its share is lower than the region's. With no base period, its trend is unknown."}

  - {id: panel, node: load_dataset}
  - id: has_sectors
    name: {zh: 确认有分行业的数据, en: Check for sectors}
    node: gate
    with:
      require:
        - that: input.feature_metrics is not none or settings.sectors | select("in", panel.metrics) | list
            | length > 0
          message:
            zh: 数据里没有三次产业增加值；请用 --input feature_metrics=列1,列2 指明各行业所在的列
            en: the data has no output by sector; name the sectors' columns with --input feature_metrics=A,B
  - id: checked
    node: quality_gate
    with:
      dataset: "{{ panel }}"
      required_metrics: "{{ settings.sectors }}"
      entity: "{{ input.county_code }}"
      period: "{{ input.period }}"
      minimum_shape: {county_count: 2, metric_count: 2}

  - id: base
    name: {zh: 确定基期, en: Choose the base period}
    node: set
    with:
      # Five years back, or as far as the data goes. Twelve quarters or months keep to the season.
      value: '{{ input.base_period | default((panel.periods | select("lt", checked.period) | list)[-5 if checked.period is number else -12:] | first | default(none)) }}'
  - id: has_base
    name: {zh: 确认基期有数据, en: Check the base period}
    node: gate
    with:
      require:
        - that: input.base_period is none or input.base_period in panel.periods and input.base_period < checked.period
          message: {zh: 基期必须是数据中早于本期的一期, en: "the base period must be one that the data has, before the period in question"}

  - id: sectors
    name: {zh: 计算区位商和偏离-份额, en: Compute location quotients and shift-share}
    node: query
    with:
      from: "{{ checked }}"
      tables: {kinds: "{{ settings.kinds }}"}
      values: {focus: "{{ input.county_code }}", now: "{{ checked.period }}", base: "{{ base }}", listed: "{{ settings.sectors }}", specialised: "{{ settings.specialised }}"}
      operations:
        - filter: first_of(period == now or period == base, period is none)
        - {stack: [listed], same_unit: true}
        - derive: {start: max(value if period == base)}
          by: [county_code, metric]
        - filter: period is none or period == now
        - derive: {share: value / sum(value) * 100, share_change: share - start / sum(start) * 100}
          by: [county_code]
        # The region's growth counts only the counties that have both periods.
        - derive: {region: sum(value), sector_pace: sum(value if start is not none) / sum(start)}
          by: [metric]
        - derive:
            region_share: region / sum(value) * 100
            pace: sum(value if start is not none) / sum(start)
        - filter: county_code == focus
        - derive:
            location_quotient: share / region_share
            change: value - start
            national: start * (pace - 1)
            industry_mix: start * (sector_pace - pace)
            competitive: value - start * sector_pace
            is_large: location_quotient >= specialised
            kind: >-
              ("specialised" if is_large else "minor") if competitive is none
              else ("leading" if is_large else "emerging") if competitive >= 0
              else ("slipping" if is_large else "weak")
        - join: {table: kinds, on: [kind]}
        - sort: [-location_quotient]
        - select: [county_name, period, metric, label, unit, value, share, share_change, region_share, location_quotient,
                   change, national, industry_mix, competitive, kind, verdict, advice]
      labels:
        label: {zh: 行业, en: Sector}
        share: {zh: 占比, en: Share}
        share_change: {zh: 占比变化, en: Change in share}
        region_share: {zh: 区域占比, en: Region's share}
        location_quotient: {zh: 区位商, en: Location quotient}
        change: {zh: 增量, en: Change}
        national: {zh: 区域增长分量, en: Regional growth effect}
        industry_mix: {zh: 结构分量, en: Industry mix effect}
        competitive: {zh: 竞争力分量, en: Competitive effect}
        verdict: {zh: 判断, en: Verdict}
        advice: {zh: 方向, en: Direction}
      facts:
        "*": {base_period: "{{ base }}"}
        region_share: {entity: ""}
      title: {zh: 各行业, en: Sectors}

  - id: overall
    name: {zh: 计算集中度, en: Compute the concentration}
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
        "*": {metric: "{{ say('各行业', 'All sectors') }}", base_period: "{{ base }}"}
        region_concentration: {measure: concentration, entity: ""}
      title: {zh: 合计, en: All sectors}

  - id: finding
    name: {zh: 撰写结论, en: Write the finding}
    node: role
    with:
      role: industry_analyst
      prompt: "Diagnose this county's industries for someone who asked: {{ question }}"
      evidence: ["{{ sectors }}", "{{ overall }}"]
      fallback:
        zh: |-
          {% set top, all = sectors.first, overall.first %}
          {% set largest = sectors.rows | rejectattr("share", "none") | sort(attribute="share") | last | default(none) %}
          {% if largest is none %}
          {{ top.county_name }}各行业的合计为零，无法计算结构。
          {% else %}
          {{ top.period ~ " 年，" if top.period is number }}{{ top.county_name }}规模最大的是{{ largest.label }}，占比 {{ largest.share | number(1) }}%；专业化程度最高的是{{ top.label }}，区位商 {{ top.location_quotient | number(2) }}。
          各行业的集中度为 {{ all.concentration | number(3) }}，{{ "比区域更集中" if all.concentration > all.region_concentration else "不比区域集中" }}。
          {% endif %}
          {% if all.competitive is not none %}
          {% set ranked = sectors.rows | rejectattr("competitive", "none") | sort(attribute="competitive") %}
          与 {{ base }}{{ " 年" if base is number }}相比，各行业的竞争力分量合计为 {{ amount(all.competitive, top.unit) }}，即{{ "快于" if all.competitive >= 0 else "慢于" }}区域内的同行业。{{ ranked[-1].label }}的竞争力分量最大（{{ amount(ranked[-1].competitive, top.unit) }}），{{ ranked[0].label }}的竞争力分量最小（{{ amount(ranked[0].competitive, top.unit) }}）。
          {% endif %}
        en: |-
          {% set top, all = sectors.first, overall.first %}
          {% set largest = sectors.rows | rejectattr("share", "none") | sort(attribute="share") | last | default(none) %}
          {% if largest is none %}
          The sectors of {{ top.county_name }} add up to nothing, so it has no structure to compute.
          {% else %}
          {{ largest.label }} is the largest part of {{ top.county_name }}'s economy{{ " in " ~ top.period if top.period is not none }}, with a share of {{ largest.share | number(1) }}%. It is most specialised in {{ top.label }}, with a location quotient of {{ top.location_quotient | number(2) }}.
          Over all sectors its concentration is {{ all.concentration | number(3) }}, which is {{ "more" if all.concentration > all.region_concentration else "no more" }} than the region's.
          {% endif %}
          {% if all.competitive is not none %}
          {% set ranked = sectors.rows | rejectattr("competitive", "none") | sort(attribute="competitive") %}
          Since {{ base }} it has {{ "outgrown" if all.competitive >= 0 else "lagged" }} the same sectors elsewhere. The competitive effect of all sectors is {{ amount(all.competitive, top.unit) }}. {{ ranked[-1].label }} did best, with a competitive effect of {{ amount(ranked[-1].competitive, top.unit) }}; {{ ranked[0].label }} did worst, at {{ amount(ranked[0].competitive, top.unit) }}.
          {% endif %}

  - {id: report, name: {zh: 生成报告, en: Write the report}, node: render, with: {artifact: industry_diagnosis_report_path}}
  - {id: result_file, name: {zh: 保存全部数字, en: Save every figure}, node: render, with: {artifact: industry_diagnosis_result_path}}
