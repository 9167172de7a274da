# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: risk_warning
name: {zh: 风险预警, en: Risk warning}
description:
  zh: 按阈值和走势评估一个县或全部县的财政与人口风险。缺数据的记为未评估。
  en: Holds the finances and population of one county, or of all, against thresholds. Missing data is "not assessed".
business_chain: 风险预警链
trigger_phrases: [风险, 预警, 警戒线, 红线, 亮红灯, 债务率, 偿债压力, 债务压力, 财政压力, 财政困难, 财政可持续, 隐患, 暴雷, 违约,
                  risk, early warning, warning, red flag, fiscal distress, fiscal stress, debt distress, debt ratio, debt burden,
                  over the threshold, over-indebted, vulnerable, vulnerability, default on, insolvent, fiscal sustainability]
optional_inputs: [county_code, period]
roles: [chief_economist]
outputs: [finding, risk_report_path, risk_result_path]
exports: [warnings]
steps:
  - id: settings
    node: set
    with:
      value:
        # A colour starts at its threshold. `sign` is 1 where more is worse, and -1 where less is.
        # The debt bands are those often quoted. The others are starting points, and no official standard.
        thresholds:
          - {metric: debt_ratio, sign: 1, yellow: 120, orange: 200, red: 300}
          - {metric: self_sufficiency, sign: -1, yellow: 20, orange: 15, red: 10}
          - {metric: tax_share, sign: -1, yellow: 60, orange: 50, red: 40}
          - {metric: land_dependence, sign: 1, yellow: 50, orange: 100, red: 150}
          - {metric: population_falls, sign: 1, yellow: 5, orange: 15, red: 20}
        colours:
          - {severity: 3, colour: {zh: 红色, en: red}}
          - {severity: 2, colour: {zh: 橙色, en: orange}}
          - {severity: 1, colour: {zh: 黄色, en: yellow}}
          - {severity: 0, colour: {zh: 绿色, en: green}}

  - {id: panel, node: load_dataset}
  - id: checked
    node: quality_gate
    with: {dataset: "{{ panel }}", entity: "{{ input.county_code }}", period: "{{ input.period }}", minimum_shape: {county_count: 1, metric_count: 1}}

  - id: warnings
    name: {zh: 对照阈值, en: Hold each indicator against its thresholds}
    node: query
    with:
      # Not the gate's rows: a county with no values must still appear, as not assessed.
      from: "{{ panel }}"
      tables: {thresholds: "{{ settings.thresholds }}", colours: "{{ settings.colours }}"}
      values:
        focus: "{{ input.county_code }}"
        now: "{{ checked.period }}"
        least_falls: '{{ (settings.thresholds | keyed("metric")).population_falls.yellow }}'
        not_assessed: {zh: 未评估, en: not assessed}
        worse: {zh: 恶化, en: worsening}
        better: {zh: 改善, en: improving}
        same: {zh: 持平, en: steady}
      operations:
        - filter: (focus is none or county_code == focus) and (period is none or period <= now)
        - derive:
            debt_ratio: convert(optional(debt_ratio, optional(`债务率`, optional(debt) / optional(fiscal_resources, optional(fiscal_expenditure)))), "%")
            self_sufficiency: convert(optional(fiscal_revenue) / optional(fiscal_expenditure), "%")
            tax_share: convert(optional(tax_revenue) / optional(fiscal_revenue), "%")
            land_dependence: convert(optional(land_revenue) / optional(fiscal_revenue), "%")
            fell: growth(optional(population)) < 0
            falls: period - max(period if not first_of(fell, false))
            # A short run of falls that reaches back to a gap may really be a long one.
            population_falls: falls if period == now and (falls == period - max(period if not fell) or falls >= least_falls)
          by: [county_code]
        - stack: [debt_ratio, self_sufficiency, tax_share, land_dependence, population_falls]
        - derive: {change: change(value), is_latest: period is none or period == max(period)}
          by: [county_code, metric]
        - filter: is_latest
        - join: {table: thresholds, on: [metric]}
        - derive:
            value: value if period is none or period == now
            change: change if value is not none
            signed: sign * plain(value)
            severity: 3 if signed >= sign * red else 2 if signed >= sign * orange else 1 if signed >= sign * yellow else 0
            trend: worse if sign * plain(change) > 0 else better if sign * plain(change) < 0 else same
        - join: {table: colours, on: [severity]}
        - derive: {colour: "first_of(colour, not_assessed)"}
        - select: [county_code, county_name, period, metric, label, unit, value, change, trend, yellow, orange, red, severity, colour]
      labels:
        debt_ratio: {zh: 债务率, en: Debt ratio}
        self_sufficiency: {zh: 财政自给率, en: Fiscal self-sufficiency}
        tax_share: {zh: 税收占比, en: Tax share}
        land_dependence: {zh: 土地财政依赖度, en: Dependence on land sales}
        population_falls: {zh: 人口连续下降期数, en: Population falls in a row}
        change: {zh: 比上期变化, en: Change}
        trend: {zh: 走势, en: Trend}
        yellow: {zh: 黄线, en: Yellow line}
        orange: {zh: 橙线, en: Orange line}
        red: {zh: 红线, en: Red line}
        severity: {zh: 严重程度, en: Severity}
        colour: {zh: 预警, en: Warning}
      facts:
        yellow: &threshold {measure: threshold, entity: "", period: "", unit: unit}
        orange: *threshold
        red: *threshold
      title: {zh: 各县各项预警, en: Every warning}

  - id: indicators
    name: {zh: 按指标汇总, en: Count by indicator}
    node: query
    with:
      from: "{{ warnings }}"
      operations:
        - group:
            yellow: first(yellow)
            orange: first(orange)
            red: first(red)
            red_count: count(severity == 3)
            orange_count: count(severity == 2)
            yellow_count: count(severity == 1)
            green_count: count(severity == 0)
            unassessed_count: count(severity is none)
          by: [metric, label, unit]
      labels:
        red_count: {zh: 红色, en: Red}
        orange_count: {zh: 橙色, en: Orange}
        yellow_count: {zh: 黄色, en: Yellow}
        green_count: {zh: 绿色, en: Green}
        unassessed_count: {zh: 未评估, en: Not assessed}
      facts: {yellow: *threshold, orange: *threshold, red: *threshold}
      title: {zh: 按指标汇总, en: By indicator}

  - id: tally
    name: {zh: 按县汇总, en: Count the counties}
    node: query
    with:
      from: "{{ warnings }}"
      operations:
        - group: {worst: max(severity), gaps: count(severity is none)}
          by: [county_code]
        - group:
            county_count: count()
            assessed_count: count(worst)
            flagged_count: count(worst > 0)
            serious_count: count(worst > 1)
            incomplete_count: count(gaps > 0)
      facts: {"*": {measure: count}}

  - id: assessable
    name: {zh: 确认至少有一项可评估, en: Check that something could be assessed}
    node: gate
    with:
      require:
        - that: tally.first.assessed_count > 0
          message:
            zh: 没有一项风险指标算得出；需要一般公共预算收入和支出、税收收入、政府债务余额，或历年的常住人口
            en: no risk indicator can be computed; they need fiscal revenue and expenditure, tax revenue, debt, or population over time

  - id: worst
    name: {zh: 列出最严重的预警, en: List the worst warnings}
    node: query
    with:
      from: "{{ warnings }}"
      values: {focus: "{{ input.county_code }}"}
      operations:
        - filter: focus is not none or first_of(severity, 0) > 0
        - derive: {past: (plain(value) - yellow) / (red - yellow), is_fiscal: metric != "population_falls"}
        - sort: [-severity, -is_fiscal, -past]
        - limit: 30
        - select: [county_name, period, metric, label, unit, value, change, trend, yellow, severity, colour]
      facts: {yellow: *threshold}

  - id: finding
    name: {zh: 撰写结论, en: Write the finding}
    node: role
    with:
      role: chief_economist
      prompt: "Say where the risks lie, and what could not be assessed, for someone who asked: {{ question }}"
      evidence: ["{{ tally }}", "{{ indicators }}", "{{ worst }}"]
      fallback:
        zh: |-
          {% set all, flagged = tally.first, worst.rows | selectattr("severity") | list %}
          {% set when = checked.period ~ " 年，" if checked.period is number else "" %}
          {% if input.county_code is none and not flagged %}
          {{ when }}{{ all.county_count }} 个县已评估的指标都没有触发预警。
          {% elif input.county_code is none %}
          {{ when }}{{ all.county_count }} 个县中有 {{ all.flagged_count }} 个至少触发一项预警，其中 {{ all.serious_count }} 个为橙色或红色。
          {% else %}
          {{ when }}{{ worst.first.county_name }}{{ "触发了以下预警。" if flagged else "已评估的指标都没有触发预警。" }}
          {% endif %}
          {% for one in flagged[:4] %}
          {{ one.county_name }}的{{ one.label }}为 {{ amount(one.value, one.unit) }}（黄线为 {{ one.yellow }}{{ one.unit | default("") }}），{{ one.colour }}预警{{ "，较上期" ~ one.trend if one.trend }}。
          {% endfor %}
          {% if all.incomplete_count %}
          因缺少数据，{{ indicators.rows | selectattr("unassessed_count") | map(attribute="label") | join("、") }}{{ "在部分或全部县" if input.county_code is none }}未评估，这不等于没有风险。
          {% endif %}
        en: |-
          {% set all, flagged = tally.first, worst.rows | selectattr("severity") | list %}
          {% set when = " in " ~ checked.period if checked.period is not none else "" %}
          {% if input.county_code is none %}
          Of {{ all.county_count }} counties, {{ all.flagged_count }} crossed a threshold{{ when }}; for {{ all.serious_count }} the warning is orange or red.
          {% else %}
          {{ worst.first.county_name }} {{ "has these warnings" if flagged else "crossed no threshold that could be assessed" }}{{ when }}.
          {% endif %}
          {% for one in flagged[:4] %}
          {{ one.label }} in {{ one.county_name }} is {{ amount(one.value, one.unit) }}, where the yellow line is {{ one.yellow }}{{ one.unit | default("") }}. That is {{ one.colour }}{{ ", and " ~ one.trend if one.trend }}.
          {% endfor %}
          {% if all.incomplete_count %}
          For want of data, these were not assessed{{ " in some or all counties" if input.county_code is none }}: {{ indicators.rows | selectattr("unassessed_count") | map(attribute="label") | join(", ") }}. That does not make them safe.
          {% endif %}

  - {id: report, name: {zh: 生成报告, en: Write the report}, node: render, with: {artifact: risk_report_path}}
  - {id: result_file, name: {zh: 保存全部数字, en: Save every figure}, node: render, with: {artifact: risk_result_path}}
