# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: data_governance
name: {zh: 数据治理, en: Data governance}
description:
  zh: 查找缺失、重复、突变、单位错误和加总不符，并指出所在的单元格。不改动数据。
  en: Finds gaps, duplicates, jumps, unit slips and sums that do not add up, each with its cell. It changes nothing.
business_chain: 数据治理链
trigger_phrases: [数据治理, 数据质量, 数据清洗, 数据校验, 数据核查, 数据审核, 数据体检, 数据问题, 数据有问题, 数据有没有问题, 数据错误, 检查数据, 核对数据, 清洗,
                  缺失, 缺漏, 空值, 漏填, 漏报, 重复记录, 重复行, 重复值, 重复数据, 单位不一致, 口径, 区划代码, 勾稽, 录入错误, 完整性, 对不上,
                  data governance, data quality, data cleaning, clean the data, clean up, data validation, validate, audit the data, check the data,
                  data error, data problem, missing value, missing data, blank cell, empty cell, gaps in the data, duplicate, inconsistent unit,
                  inconsistency, completeness, typo, add up, sanity check]
roles: [data_analyst]
outputs: [finding, governance_report_path, governance_result_path]
steps:
  - id: settings
    node: set
    with:
      value:
        # A jump is growth this many points from that of the median county, and this many times the metric's usual difference.
        jump_points: 30
        jump_times: 10
        # A unit slip is this many times above or below the county's own median, or that of all counties.
        slip_own: 50
        slip_all: 500
        # In %. Rounding explains a smaller difference.
        sum_tolerance: 0.1

  - {id: found, node: inspect_dataset}
  - id: readable
    name: {zh: 确认读到了表格, en: Check that a table was read}
    node: gate
    with:
      require:
        - that: found.row_count > 0
          message: '{{ found.problems[0].message if found.problems else say("表里没有数据行", "the table has no rows") }}'

  - id: completeness
    name: {zh: 统计完整率, en: Measure completeness}
    node: query
    with:
      from: "{{ found.metrics }}"
      operations:
        - derive: {metric: id, filled: plain(value_count / (value_count + gap_count)) * 100}
        - sort: [filled]
        - select: [metric, label, unit, value_count, gap_count, filled]
      labels:
        label: {zh: 指标, en: Metric}
        unit: {zh: 单位, en: Unit}
        value_count: {zh: 有数值, en: Values}
        gap_count: {zh: 缺失, en: Gaps}
        filled: {zh: 完整率, en: Complete}
      title: {zh: 完整率, en: Completeness}

  - id: gaps
    name: {zh: 列出缺失值, en: List the gaps}
    node: query
    with:
      from: "{{ found.gaps }}"
      values: {no_row: {zh: 没有这一格, en: no such cell}}
      operations:
        - derive: {place: "first_of(cell, no_row)"}
        - select: [name, period, label, place]
      labels:
        name: {zh: 县, en: County}
        period: {zh: 时期, en: Period}
        label: {zh: 指标, en: Metric}
        place: {zh: 单元格, en: Cell}
      title: {zh: 缺失值, en: Gaps}

  - id: unreadable
    name: {zh: 列出冲突和无法读取的单元格, en: List conflicts and unreadable cells}
    node: query
    with:
      from: "{{ found.problems }}"
      operations: [{select: [code, message]}]
      labels: {code: {zh: 类型, en: Kind}, message: {zh: 位置和原因, en: Cell and cause}}
      title: {zh: 冲突和无法读取, en: Conflicts}

  - id: set_aside
    name: {zh: 列出未计入的行, en: List what was set aside}
    node: query
    with:
      from: "{{ found.set_aside }}"
      operations: [{select: [cell, text, code, reason]}]
      labels: {cell: {zh: 单元格, en: Cell}, text: {zh: 内容, en: Text}, code: {zh: 类型, en: Kind}, reason: {zh: 原因, en: Reason}}
      title: {zh: 未计入的行, en: Set aside}

  - id: suspects
    name: {zh: 查找突变和单位错误, en: Find jumps and unit slips}
    node: query
    with:
      from: "{{ found }}"
      values:
        listed: '{{ found.metrics | map(attribute="id") | list }}'
        jump_points: "{{ settings.jump_points }}"
        jump_times: "{{ settings.jump_times }}"
        slip_own: "{{ settings.slip_own }}"
        slip_all: "{{ settings.slip_all }}"
        slip: {zh: 疑似单位错误, en: Unit slip}
        jump: {zh: 突变, en: Jump}
      operations:
        - stack: [listed]
        # Ratios mean nothing for a balance, a logarithm or a flag.
        - filter: count(value <= 0) <= count(value) / 20 and value is not none
          by: [metric]
        - derive: {median: median(value), is_off: "count() > 2 and max(value / median, median / value) >= slip_own", growth: growth(value)}
          by: [county_code, metric]
        - derive:
            is_slip: first_of(is_off or max(value / median(value), median(value) / value) >= slip_all, false)
            median: median if is_off or not is_slip else median(value)
            excess: abs(growth - median(growth))
          by: [metric, period]
        # The return from a slip is no second fault.
        - derive: {is_return: "first_of(lag(is_slip), false)"}
          by: [county_code, metric]
        - filter: is_slip or first_of(not is_return and excess > jump_points and excess > jump_times * median(excess), false)
          by: [metric]
        - derive: {kind: slip if is_slip else jump, place: cell(value)}
        - sort: [-is_slip, -excess]
        - select: [kind, county_name, period, metric, label, unit, value, median, growth, place, is_slip]
      labels:
        kind: {zh: 类型, en: Kind}
        median: {zh: 中位数, en: Median}
        growth: {zh: 比上期增速, en: Growth}
        place: {zh: 单元格, en: Cell}
      title: {zh: 突变和单位错误, en: Jumps and slips}

  - id: sums
    name: {zh: 核对加总关系, en: Check the sums}
    node: query
    with:
      from: "{{ found }}"
      values: {tolerance: "{{ settings.sum_tolerance }}"}
      operations:
        # Each is by how much the parts exceed, or miss, their whole.
        - derive:
            sectors: convert((optional(primary_output) + optional(secondary_output) + optional(tertiary_output)) / optional(gdp) - 1, "%")
            taxes: convert(max(optional(tax_revenue) / optional(fiscal_revenue) - 1, 0), "%")
        - stack: [sectors, taxes]
        - filter: first_of(abs(plain(value)) > tolerance, false)
        - derive: {place: cell(value)}
        - select: [county_name, period, metric, label, unit, value, place]
      labels:
        sectors: {zh: 三次产业之和与地区生产总值不符, en: The sectors do not add up to GDP}
        taxes: {zh: 税收收入大于一般公共预算收入, en: Tax exceeds budget revenue}
        label: {zh: 问题, en: Fault}
        value: {zh: 偏差, en: Off by}
        place: {zh: 单元格, en: Cells}
      title: {zh: 加总不符, en: Sums}
    # Some columns have units and others none. The report says that sums were not checked.
    on_error: [{id: no_sums, writes: sums, node: query, with: {from: []}}]

  - id: tally
    name: {zh: 汇总, en: Count the faults}
    node: query
    with:
      from:
        - row_count: "{{ found.row_count }}"
          county_count: "{{ found.entity_count }}"
          metric_count: "{{ found.metrics | length }}"
          gap_count: '{{ found.metrics | map(attribute="gap_count") | sum }}'
          repeat_count: '{{ found.set_aside | selectattr("code", "eq", "repeat") | list | length }}'
          problem_count: "{{ found.problems | length }}"
          slip_count: '{{ suspects.rows | selectattr("is_slip") | list | length }}'
          jump_count: '{{ suspects.rows | rejectattr("is_slip") | list | length }}'
          sum_count: "{{ sums.row_count }}"
      facts: {"*": {measure: count}}

  - id: finding
    name: {zh: 撰写结论, en: Write the finding}
    node: role
    with:
      role: data_analyst
      prompt: "Say whether this table is fit to use, and what to put right first, for someone who asked: {{ question }}"
      evidence: ["{{ tally }}", "{{ sums }}", "{{ suspects }}", "{{ completeness }}"]
      fallback:
        zh: |-
          {% set n = tally.first %}
          {% set faults = [[n.gap_count, "个缺失值"], [n.repeat_count, "行完全重复"], [n.problem_count, "处冲突或无法读取"], [n.slip_count, "处疑似单位错误"],
              [n.jump_count, "处突变"], [n.sum_count, "处加总不符"]] | selectattr("0") | list %}
          表里有 {{ n.county_count }} 个县、{{ n.metric_count }} 项指标，共 {{ n.row_count | number }} 行。{% for one in faults %}{{ "发现 " if loop.first else "、" }}{{ one[0] | number }} {{ one[1] }}{{ "。" if loop.last }}{% else %}没有发现缺失值、重复记录、突变、单位错误或加总不符。{% endfor +%}
          {% if n.problem_count %}
          冲突和无法读取的单元格会使用到它们的分析停止，应最先处理。
          {% endif %}
          {% for one in suspects.rows[:1] %}
          最可疑的数值是{{ one.county_name }}{{ " " ~ one.period ~ (" 年" if one.period is number else " ") if one.period is not none }}的{{ one.label }}：{{ amount(one.value, one.unit) }}，{{ "中位数为 " ~ amount(one.median, one.unit) if one.is_slip else "比上期" ~ ("增长 " if one.growth > 0 else "下降 ") ~ one.growth | abs | number(1) ~ "%" }}（{{ one.place }}）。
          {% endfor %}
        en: |-
          {% set n = tally.first %}
          {% set faults = [[n.gap_count, "missing value"], [n.repeat_count, "repeated row"], [n.problem_count, "conflicting or unreadable cell"], [n.slip_count, "likely unit slip"],
              [n.jump_count, "sudden change"], [n.sum_count, "wrong sum"]] | selectattr("0") | list %}
          The table has {{ n.county_count }} counties and {{ n.metric_count }} metrics, in {{ n.row_count | number }} rows. {% for one in faults %}{{ "It has " if loop.first else " and " if loop.last else ", " }}{{ one[0] | number }} {{ one[1] }}{{ "s" if one[0] != 1 }}{{ "." if loop.last }}{% else %}No gaps, duplicates, jumps, unit slips or wrong sums were found.{% endfor +%}
          {% if n.problem_count %}
          Conflicting and unreadable cells stop any analysis that uses them, so put those right first.
          {% endif %}
          {% for one in suspects.rows[:1] %}
          The most doubtful value is {{ one.label }} for {{ one.county_name }}{{ " in " ~ one.period if one.period is not none }}: {{ amount(one.value, one.unit) }}, {{ "against a median of " ~ amount(one.median, one.unit) if one.is_slip else ("up " if one.growth > 0 else "down ") ~ one.growth | abs | number(1) ~ "%" }} ({{ one.place }}).
          {% endfor %}

  - {id: report, name: {zh: 生成报告, en: Write the report}, node: render, with: {artifact: governance_report_path}}
  - {id: result_file, name: {zh: 保存全部数字, en: Save every figure}, node: render, with: {artifact: governance_result_path}}
