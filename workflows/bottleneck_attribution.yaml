# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: bottleneck_attribution
name: {zh: 瓶颈归因, en: Bottleneck attribution}
description:
  zh: 按障碍度给一个县的短板排序，并与基期比较。
  en: Ranks one county's shortfalls by obstacle degree, and shows their trend.
business_chain: 瓶颈归因链
trigger_phrases: [瓶颈, 短板, 制约, 障碍度, 障碍因素, 障碍因子, 薄弱环节, 弱项, 拖后腿, 拖了后腿, 拖累, 掣肘, 卡在哪, 症结, 堵点, 为什么落后, 为什么下滑,
                  为什么放缓, 为什么掉, 为什么上不去, 放缓的原因, 下滑的原因, 落后的原因,
                  bottleneck, obstacle, hold back, holding back, held back, holds back, constraint on, main constraint, binding constraint, constrain,
                  weakness, weak spot, weak point, shortcoming, drag down, drag on, dragged, dragging, stall, barrier, limiting factor, hamper, hinder]
required_inputs: [county_code]
optional_inputs: [period, base_period, feature_metrics, cost_metrics]
roles: [chief_economist]
outputs: [finding, bottleneck_report_path, bottleneck_result_path]
exports: [obstacles]
steps:
  - id: settings
    node: set
    with:
      value:
        less_is_better: '{{ ["debt_ratio", "debt"] + input.cost_metrics | default([]) }}'
        # A metric that is not listed weighs 1. The step `obstacles` has the formulas.
        indicators:
          - {metric: gdp_per_capita, weight: 1, verify: {zh: 是产业层次偏低，还是就业人口偏少, en: "whether industry is of low value, or too few people work"}}
          - {metric: income, weight: 1, verify: {zh: 工资性收入与经营性收入各差多少, en: "how much lies in wages, and how much in business income"}}
          - {metric: revenue_per_head, weight: 1, verify: {zh: 重点税源企业的数量和税收留成比例, en: "how many large taxpayers there are, and what part of their tax stays"}}
          - {metric: investment_per_head, weight: 1, verify: {zh: 项目储备、用地指标和民间投资的情况, en: "the project pipeline, land quotas and private investment"}}
          - {metric: non_farm_share, weight: 1, verify: {zh: 农产品就地加工的比例和园区入驻情况, en: "how much produce is processed locally, and how full the parks are"}}
          - {metric: self_sufficiency, weight: 1, verify: {zh: 刚性支出和转移支付的构成, en: what fixed spending and transfers consist of}}
          - {metric: tax_share, weight: 1, verify: {zh: 非税收入中一次性收入有多少, en: how much of the non-tax revenue is one-off}}
          - {metric: debt_ratio, weight: 1, verify: {zh: 到期结构、付息负担和隐性债务, en: "maturities, interest and debt off the books"}}
          - {metric: population_growth, weight: 1, verify: {zh: 是人口外流还是自然减少, en: whether people leave or births are few}}

  - {id: panel, node: load_dataset}
  - id: checked
    node: quality_gate
    with: {dataset: "{{ panel }}", entity: "{{ input.county_code }}", period: "{{ input.period }}", minimum_shape: {county_count: 5}}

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

  - id: obstacles
    name: {zh: 计算障碍度, en: Compute obstacle degrees}
    node: query
    with:
      from: "{{ checked }}"
      tables: {indicators: "{{ settings.indicators }}"}
      values:
        focus: "{{ input.county_code }}"
        now: "{{ checked.period }}"
        base: "{{ base }}"
        listed: '{{ input.feature_metrics | default(settings.indicators | map(attribute="metric") | list) }}'
        less_is_better: "{{ settings.less_is_better }}"
      operations:
        - derive:
            gdp_per_capita: optional(gdp_per_capita, optional(gdp) / optional(population))
            revenue_per_head: optional(fiscal_revenue) / optional(population)
            investment_per_head: optional(investment) / optional(population)
            non_farm_share: convert(1 - optional(primary_output) / optional(gdp), "%")
            self_sufficiency: convert(optional(fiscal_revenue) / optional(fiscal_expenditure), "%")
            tax_share: convert(optional(tax_revenue) / optional(fiscal_revenue), "%")
            debt_ratio: convert(optional(debt) / optional(fiscal_resources, optional(fiscal_expenditure)), "%")
            population_growth: growth(optional(population))
        - filter: first_of(period == now or period == base, period is none)
        - stack: [listed]
        - derive:
            scaled: (value - min(value)) / (max(value) - min(value))
            score: 1 - scaled if metric in less_is_better else scaled
            median: median(value)
            rank: rank(score)
            count: count(value)
            outdone: (rank - 1) / count * 100
          by: [period, metric]
        - filter: county_code == focus and score is not none
        - join: {table: indicators, on: [metric]}
        - derive:
            shortfall: first_of(weight, 1) * (1 - score)
            obstacle_degree: shortfall / sum(shortfall) * 100
            used: list(metric)
          by: [period]
        # Degrees are parts of a whole, so they compare only over the same indicators.
        - derive:
            base_degree: max(obstacle_degree if period == base) if distinct(used) == 1
            obstacle_change: obstacle_degree - base_degree
          by: [metric]
        - filter: period is none or period == now
        - sort: [-obstacle_degree]
        - select: [county_name, period, metric, label, unit, value, median, rank, count, outdone, obstacle_degree, base_degree, obstacle_change, verify]
      labels:
        revenue_per_head: {zh: 人均财政收入, en: Revenue per head}
        investment_per_head: {zh: 人均投资, en: Investment per head}
        non_farm_share: {zh: 非农产业比重, en: Non-farm share}
        self_sufficiency: {zh: 财政自给率, en: Fiscal self-sufficiency}
        tax_share: {zh: 税收占比, en: Tax share}
        debt_ratio: {zh: 债务率, en: Debt ratio}
        population_growth: {zh: 人口增长率, en: Population growth}
        median: {zh: 各县中位数, en: Median}
        rank: {zh: 位次, en: Rank}
        count: {zh: 县数, en: Counties}
        outdone: {zh: 表现更好的县所占比例, en: Counties that do better}
        obstacle_degree: {zh: 障碍度, en: Obstacle degree}
        base_degree: {zh: 基期障碍度, en: Degree at the base}
        obstacle_change: {zh: 障碍度变化, en: Change in degree}
        verify: {zh: 待核实, en: To verify}
      facts:
        base_degree: {measure: obstacle_degree, period: "{{ base }}"}
        obstacle_change: {base_period: "{{ base }}", unit: pp}
        median: {entity: ""}
      title: {zh: 障碍度, en: Obstacle degrees}

  - id: enough
    name: {zh: 确认指标足够, en: Check that there are enough indicators}
    node: gate
    with:
      require:
        - that: obstacles.row_count >= 3
          message:
            zh: 只算得出 {{ obstacles.row_count }} 项在各县间有差别的指标，至少需要 3 项；请补充数据，或用 --input feature_metrics=列1,列2,列3 指定指标
            en: "{{ obstacles.row_count }} indicator(s) differ between counties, and 3 are needed; add data, or name some with --input feature_metrics=A,B,C"

  - id: finding
    name: {zh: 撰写结论, en: Write the finding}
    node: role
    with:
      role: chief_economist
      prompt: "Say what most holds this county back, for someone who asked: {{ question }}"
      evidence: "{{ obstacles }}"
      fallback:
        zh: |-
          {% set top = obstacles.rows[:3] | selectattr("obstacle_degree") | list %}
          {% if top %}
          {{ top[0].period ~ " 年，" if top[0].period is number }}{{ top[0].county_name }}最突出的短板依次是{{ top | map(attribute="label") | join("、") }}。
          {% else %}
          {{ obstacles.first.county_name }}在所用的每项指标上都是最好的，没有障碍度可言。
          {% endif %}
          {% for one in top %}
          {{ one.label }}为 {{ amount(one.value, one.unit) }}，各县中位数为 {{ amount(one.median, one.unit) }}，在 {{ one.count }} 个县中排第 {{ one.rank }} 位；障碍度 {{ one.obstacle_degree | number(1) }}%{{ "，比 " ~ base ~ (" 年" if base is number else " ") ~ ("上升 " if one.obstacle_change >= 0 else "下降 ") ~ one.obstacle_change | abs | number(1) ~ " 个百分点" if one.obstacle_change is not none }}。
          {% endfor %}
        en: |-
          {% set top = obstacles.rows[:3] | selectattr("obstacle_degree") | list %}
          {% if top %}
          The largest shortfalls of {{ top[0].county_name }}{{ " in " ~ top[0].period if top[0].period is not none }} are, in order: {{ top | map(attribute="label") | join(", ") }}.
          {% else %}
          {{ obstacles.first.county_name }} is best on every indicator used, so it has no obstacle degrees.
          {% endif %}
          {% for one in top %}
          {{ one.label }} is {{ amount(one.value, one.unit) }}, against a median of {{ amount(one.median, one.unit) }}, and ranks {{ one.rank }} of {{ one.count }}. Its obstacle degree is {{ one.obstacle_degree | number(1) }}%{{ (", up " if one.obstacle_change >= 0 else ", down ") ~ one.obstacle_change | abs | number(1) ~ " points since " ~ base if one.obstacle_change is not none }}.
          {% endfor %}

  - {id: report, name: {zh: 生成报告, en: Write the report}, node: render, with: {artifact: bottleneck_report_path}}
  - {id: result_file, name: {zh: 保存全部数字, en: Save every figure}, node: render, with: {artifact: bottleneck_result_path}}
