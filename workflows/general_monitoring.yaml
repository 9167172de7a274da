# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: general_monitoring
name: {zh: 经济运行监测, en: Economic monitoring}
description:
  zh: 各项指标的水平、增速和位次，针对一个县或全部县。
  en: The level, growth and rank of each metric, for one county or for all.
business_chain: 运行监测链
trigger_phrases: [运行监测, 运行情况, 经济运行, 运行分析, 主要指标, 经济形势, 经济概况, 经济情况, 发展情况, 基本情况, 运行态势,
                  经济表现, 完成情况, 统计公报, economic monitoring, monitoring report, main indicators, key indicators,
                  headline figures, economic performance, economic overview, state of the economy]
# A question that also names a model is asking for the model.
priority: -1
optional_inputs: [county_code, period, base_period, metrics, horizon]
roles: [data_analyst]
outputs: [finding, monitoring_report_path, monitoring_result_path]
exports: [figures]
steps:
  - {id: panel, node: load_dataset}

  - id: checked
    node: quality_gate
    with:
      dataset: "{{ panel }}"
      metrics: "{{ input.metrics }}"
      entity: "{{ input.county_code }}"
      period: "{{ input.period }}"
      minimum_shape: {county_count: 1, metric_count: 1}

  - id: observed_only
    name: {zh: 确认问的是已发生的情况, en: Check that the question is about the past}
    node: gate
    with:
      require:
        - that: input.horizon is none
          message:
            zh: 问题问的是未来 {{ input.horizon }} 年，而本工作流只报告已发生的情况；要预测，请在问题里写明“预测”
            en: the question looks {{ input.horizon }} year(s) ahead, and this workflow reports only what has been observed; ask for a forecast

  - {id: figures, node: monitor, with: {gate: "{{ checked }}", base_period: "{{ input.base_period }}"}}

  - id: history
    name: {zh: 取历年数值, en: Take the history}
    node: query
    with:
      from: "{{ checked }}"
      values: {focus: "{{ input.county_code }}", now: "{{ figures.period }}", shown: "{{ checked.metrics[:3] }}"}
      operations:
        - filter: first_of(county_code == focus, false)
        - filter: first_of(period <= now, false)
        - stack: [shown]
        - select: [county_name, period, metric, label, unit, value]
      title: {zh: 历年数值, en: History}

  - id: per_head
    name: {zh: 计算人均水平, en: Compute values per head}
    node: query
    with:
      from: "{{ checked }}"
      values: {focus: "{{ input.county_code }}", now: "{{ figures.period }}", asked: "{{ checked.metrics }}"}
      operations:
        - filter: focus is not none and (period is none or period == now)
        - derive:
            gdp: optional(gdp) / optional(population)
            fiscal_revenue: optional(fiscal_revenue) / optional(population)
            fiscal_expenditure: optional(fiscal_expenditure) / optional(population)
            investment: optional(investment) / optional(population)
            debt: optional(debt) / optional(population)
        - stack: [gdp, fiscal_revenue, fiscal_expenditure, investment, debt]
        # Without units there is no telling what the quotient is in.
        - filter: value is not none and unit is not none and metric in asked
        - derive: {median_per_head: median(value), rank_per_head: rank(value), count: count()}
          by: [metric]
        - filter: county_code == focus
        - select: [county_name, period, metric, label, unit, value, median_per_head, rank_per_head, count]
      labels:
        value: {zh: 人均, en: Per head}
        median_per_head: {zh: 各县人均中位数, en: Median per head}
        rank_per_head: {zh: 人均位次, en: Rank per head}
        count: {zh: 县数, en: Counties}
      facts: {value: {measure: per_head}}
      title: {zh: 人均水平, en: Per head}
    on_error: [{id: no_per_head, writes: per_head, node: query, with: {from: []}}]

  - id: sectors
    name: {zh: 计算各产业的贡献, en: Compute each sector's contribution}
    node: query
    with:
      from: "{{ checked }}"
      values:
        focus: "{{ input.county_code }}"
        now: "{{ figures.period }}"
        base: "{{ figures.base_period }}"
        parts: '{{ [] if "gdp" not in checked.metrics else ["primary_output", "secondary_output", "tertiary_output"] }}'
      operations:
        - filter: first_of(county_code == focus, true)
        - filter: first_of(period == now or period == base, false)
        - {stack: [parts], same_unit: true}
        - filter: count(value) == 6
          by: [county_code]
        - group: {value: sum(value if period == now), start: sum(value if period == base)}
          by: [metric, label]
        - derive:
            share: value / sum(value) * 100
            growth: (value / start - 1) * 100 if start > 0
            contribution: (value - start) / (sum(value) - sum(start)) * 100
            pull: (value - start) / sum(start) * 100
        - select: [metric, label, share, growth, contribution, pull]
      labels:
        label: {zh: 产业, en: Sector}
        share: {zh: 占比, en: Share}
        growth: {zh: 名义增速, en: Nominal growth}
        contribution: {zh: 贡献率, en: Contribution}
        pull: {zh: 拉动, en: Added to growth}
      facts:
        "*": {entity: '{{ figures.focus | default("") }}', period: "{{ figures.period }}", base_period: "{{ figures.base_period }}"}
        pull: {unit: pp}
      title: {zh: 产业贡献, en: Sectors}
    on_error: [{id: no_sectors, writes: sectors, node: query, with: {from: []}}]

  - id: finding
    name: {zh: 撰写结论, en: Write the finding}
    node: role
    with:
      role: data_analyst
      prompt: "Answer this from the evidence, in the question's language: {{ question }}"
      evidence: ["{{ figures }}", "{{ sectors }}", "{{ per_head }}"]
      # The first four metrics, each as level, growth and rank.
      fallback:
        zh: |-
          {% set year = " 年" if figures.period is number else " " %}
          {% set when = figures.period ~ (" 年，" if figures.period is number else "，") if figures.period is not none else "" %}
          {% if figures.focus is none %}
          问题没有指明县，以下是数据中全部 {{ checked.shape.county_count }} 个县的情况。
          {% endif %}
          {% set present = figures.indicators | selectattr("ranked") | list %}
          {% for one in (present | rejectattr("constant") | list or present)[:4] %}
          {% set own = one.focus %}
          {% set growth = own.growth if own else one.total_growth if one.total is not none else one.median_growth %}
          {% set change = "" if growth is none else "，比 " ~ figures.base_period ~ year ~ ("名义" if one.nominal else "")
              ~ ("下降 " if growth < 0 else "增长 ") ~ growth | abs | number(1) ~ (" 个百分点" if one.in_points else "%") %}
          {% if own %}
          {% set gap = "" if own.growth_gap is none or own.growth_gap | abs < 0.05 else "，增速比各县" ~ ("合计" if one.total_growth is not none else "中位数")
              ~ ("低 " if own.growth_gap < 0 else "高 ") ~ own.growth_gap | abs | number(1) ~ " 个百分点" %}
          {{ when if loop.first }}{{ figures.focus if loop.first }}{{ one.label }} {{ amount(own.level, one.unit) }}{{ change }}{{ gap }}，数值在 {{ one.ranked }} 个县中{{ "并列" if own.tied else "排" }}第 {{ own.rank }} 位。
          {% elif figures.focus %}
          {{ figures.focus }}没有本期{{ one.label }}的数据。
          {% elif one.total is not none %}
          {{ when if loop.first }}{{ one.label }}合计 {{ amount(one.total, one.unit) }}{{ change }}；数值最大的是{{ one.ranking[0].name }}{{ "等（并列）" if one.ranking[0].tied }}。
          {% else %}
          {{ when if loop.first }}{{ one.label }}的中位数为 {{ amount(one.median, one.unit) }}{{ change | replace("，比", "，居中的县比") }}；数值最大的是{{ one.ranking[0].name }}{{ "等（并列）" if one.ranking[0].tied }}。
          {% endif %}
          {% endfor %}
          {% for one in (sectors.rows | rejectattr("contribution", "none") | sort(attribute="pull"))[-1:] if one.pull > 0 %}
          三次产业中，{{ one.label }}的作用最大，拉动经济增长 {{ one.pull | number(1) }} 个百分点。
          {% endfor %}
        en: |-
          {% if figures.focus is none %}
          The question names no county, so this covers all {{ checked.shape.county_count }} in the data{{ ", for " ~ figures.period if figures.period is not none }}.
          {% else %}
          This is where {{ figures.focus }} stood{{ " in " ~ figures.period if figures.period is not none }}.
          {% endif %}
          {% set present = figures.indicators | selectattr("ranked") | list %}
          {% for one in (present | rejectattr("constant") | list or present)[:4] %}
          {% set own = one.focus %}
          {% set growth = own.growth if own else one.total_growth if one.total is not none else one.median_growth %}
          {% set change = "" if growth is none else ("down " if growth < 0 else "up ") ~ growth | abs | number(1)
              ~ (" points" if one.in_points else "%") ~ " on " ~ figures.base_period ~ (" in nominal terms" if one.nominal else "") %}
          {% if own %}
          {{ one.label }} was {{ amount(own.level, one.unit) }}{{ ", " ~ change if change }}, ranking {{ "joint " if own.tied }}{{ own.rank }} of {{ one.ranked }}.{{ " Its growth was " ~ own.growth_gap | abs | number(1) ~ " points " ~ ("behind" if own.growth_gap < 0 else "ahead of") ~ " the region's." if own.growth_gap is not none and own.growth_gap | abs >= 0.05 }}
          {% elif figures.focus %}
          It has no value for {{ one.label }}.
          {% elif one.total is not none %}
          {{ one.label }} totalled {{ amount(one.total, one.unit) }}{{ ", " ~ change if change }}; {{ one.ranking[0].name }} {{ "shared" if one.ranking[0].tied else "had" }} the highest level.
          {% else %}
          {{ one.label }} had a median of {{ amount(one.median, one.unit) }}{{ ", with the median county " ~ change if change }}; {{ one.ranking[0].name }} {{ "shared" if one.ranking[0].tied else "had" }} the highest level.
          {% endif %}
          {% endfor %}
          {% for one in (sectors.rows | rejectattr("contribution", "none") | sort(attribute="pull"))[-1:] if one.pull > 0 %}
          {{ one.label }} did most for growth: it added {{ one.pull | number(1) }} points.
          {% endfor %}

  - {id: report, name: {zh: 生成报告, en: Write the report}, node: render, with: {artifact: monitoring_report_path}}
  - {id: result_file, name: {zh: 保存全部数字, en: Save every figure}, node: render, with: {artifact: monitoring_result_path}}
