# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: data_governance
business_chain: 数据治理链
trigger_phrases: [
  数据治理, 数据质量, 数据清洗, 数据校验, 数据核查, 数据审核, 数据体检, 数据问题, 数据有问题, 数据有没有问题,
  数据错误, 检查数据, 核对数据, 清洗, 缺失, 缺漏, 空值, 漏填, 漏报, 重复记录, 重复行, 重复值, 重复数据, 单位不一致,
  口径, 区划代码, 勾稽, 录入错误, 完整性, 对不上, data governance, data quality, data cleaning, clean the data,
  clean up, data validation, validate, audit the data, check the data, data error, data problem, missing value,
  missing data, blank cell, empty cell, gaps in the data, duplicate, inconsistent unit, inconsistency,
  completeness, typo, add up, sanity check, 填错, 数据准不准, 数据靠不靠谱, 脏数据,
  mistakes in, errors in, trust the data]
ignore_phrases: [同口径, 可比口径, 全口径]
understands: [近几年, recent years]
optional_inputs: [county_code, period, checked_since, checked_metrics, word_styles]
roles: [data_analyst]
outputs: [finding, governance_report_path, governance_result_path]
steps:
  - id: found
    node: inspect_dataset
    with: {entity: "{{ input.county_code }}", period: "{{ input.period }}", since: "{{ input.checked_since }}",
           metrics: "{{ input.checked_metrics }}"}
  - id: readable
    node: gate
    with:
      require:
        - that: found.row_count > 0
          message: "{{ found.problems[0].message if found.problems else say('data_governance.no_rows') }}"

  - id: completeness
    node: query
    with:
      from: "{{ found.metrics }}"
      operations:
        - derive: {metric: id, filled: plain(value_count / (value_count + gap_count)) * 100}
        - sort: [filled]
        - select: [metric, label, unit, value_count, gap_count, filled]

  - id: gaps
    node: query
    with: {from: "{{ found.gaps }}", values: {no_row: "{{ say('data_governance.no_cell') }}"},
           operations: [{derive: {place: "first_of(cell, no_row)"}}, {select: [name, period, label, place]}]}

  - {id: unreadable, node: query, with: {from: "{{ found.problems }}", operations: [{select: [code, message]}]}}
  - id: set_aside
    node: query
    with: {from: "{{ found.set_aside }}", operations: [{select: [cell, text, code, reason]}]}

  - id: suspects
    node: query
    with:
      from: "{{ found }}"
      values:
        listed: "{{ found.metrics | rejectattr('measure', 'defined') | map(attribute='id') | list }}"
        jump_points: "{{ setting('jump_points') }}"
        jump_times: "{{ setting('jump_times') }}"
        slip_own: "{{ setting('slip_own') }}"
        slip_all: "{{ setting('slip_all') }}"
        <<: &part {focus: "{{ input.county_code }}", earliest: "{{ found.periods | first | default(none) }}",
                   latest: "{{ found.periods | last | default(none) }}"}
      operations:
        - stack: [listed]
        # Ratios mean nothing for a balance, a logarithm or a flag.
        - {filter: count(value <= 0) <= count(value) / 20 and value is not none, by: [metric]}
        - derive:
            median: median(value)
            is_off: count() > 2 and max(value / median, median / value) >= slip_own
            growth: growth(value)
          by: [county_code, metric]
        - derive:
            is_slip: first_of(is_off or max(value / median(value), median(value) / value) >= slip_all, false)
            median: median if is_off or not is_slip else median(value)
            excess: abs(growth - median(growth))
          by: [metric, period]
        # The return from a slip is no second fault.
        - {derive: {is_return: "first_of(lag(is_slip), false)"}, by: [county_code, metric]}
        - derive: {is_jump: not is_return and excess > jump_points and excess > jump_times * median(excess)}
          by: [metric]
        - filter: is_slip or first_of(is_jump, false)
        - filter: &in_part first_of(county_code == focus, true) and first_of(earliest <= period <= latest, true)
        - derive: {kind: '"slip" if is_slip else "jump"', place: cell(value)}
        - sort: [-is_slip, -excess]
        - select: [kind, county_name, period, metric, label, unit, value, median, growth, place, is_slip]
      words: {kind: kind}

  - id: sums
    node: query
    with:
      from: "{{ found }}"
      values:
        tolerance: "{{ setting('sum_tolerance') }}"
        <<: *part
        of_sectors: "{{ found.metrics | selectattr('id', 'in', ['gdp'] + setting('sectors')) | list | length > 0 }}"
        of_taxes: "{{ found.metrics | selectattr('id', 'in', ['tax_revenue', 'fiscal_revenue']) | list | length > 0 }}"
      operations:
        - filter: *in_part
        # Each is by how much the parts exceed, or miss, their whole.
        - derive:
            parts: optional(primary_output) + optional(secondary_output) + optional(tertiary_output)
            sectors: convert(parts / optional(gdp) - 1, "%") if of_sectors
            taxes: convert(max(optional(tax_revenue) / optional(fiscal_revenue) - 1, 0), "%") if of_taxes
        - stack: [sectors, taxes]
        - filter: first_of(abs(plain(value)) > tolerance, false)
        - derive: {place: cell(value)}
        - select: [county_name, period, metric, label, unit, value, place]
      labels: {label: "{{ say('data_governance.fault') }}", value: "{{ say('data_governance.off_by') }}"}
    # Some columns have units and others none. The report says that sums were not checked.
    on_error: [{id: no_sums, writes: sums, node: query, with: {from: []}}]

  - id: tally
    node: query
    with:
      from:
        - row_count: "{{ found.row_count }}"
          county_count: "{{ found.entity_count }}"
          metric_count: >-
            {{ (found.metrics | rejectattr('of', 'defined') | map(attribute='id') | list
                + found.metrics | map(attribute='of', default='') | select | list) | unique | list | length }}
          gap_count: "{{ found.metrics | map(attribute='gap_count') | sum }}"
          repeat_count: "{{ found.set_aside | selectattr('code', 'eq', 'repeat') | list | length }}"
          problem_count: "{{ found.problems | length }}"
          slip_count: "{{ suspects.rows | selectattr('is_slip') | list | length }}"
          jump_count: "{{ suspects.rows | rejectattr('is_slip') | list | length }}"
          sum_count: "{{ sums.row_count }}"
      facts: {"*": {measure: count}}

  - id: finding
    node: role
    with:
      role: data_analyst
      prompt: "{{ say('data_governance.prompt', question=question) }}"
      evidence: ["{{ tally }}", "{{ sums }}", "{{ suspects }}", "{{ completeness }}"]
      fallback: "{% include 'governance_finding' %}"

  - {id: report, node: render, with: {artifact: governance_report_path, styles: "{{ input.word_styles }}"}}
  - {id: result_file, node: render, with: {artifact: governance_result_path}}
