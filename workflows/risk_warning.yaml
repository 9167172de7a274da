# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: risk_warning
business_chain: 风险预警链
trigger_phrases: [
  风险, 预警, 警戒线, 红线, 亮红灯, 债务率, 偿债压力, 债务压力, 财政压力, 财政困难, 财政可持续, 隐患, 暴雷, 违约,
  risk, early warning, warning, red flag, fiscal distress, fiscal stress, debt distress, debt ratio, debt burden,
  over the threshold, over-indebted, vulnerable, vulnerability, default on, insolvent, fiscal sustainability,
  还不起, 入不敷出, 吃紧, 扛得住, 兜得住, 亮黄灯, 警报, in trouble, danger, go bust, bankrupt, alarm, unsustainable]
direct_questions: data_question
understands: [债务, 政府债务, 地方政府债务, debt, government debt, 自给率, 财政自给率, 税收占比, 土地财政依赖度,
  增速, 增长率, 增幅, growth]
optional_inputs: [county_code, parent_name, period, fields, word_styles]
roles: [chief_economist]
outputs: [finding, risk_report_path, risk_result_path]
exports: [warnings]
steps:
  - {id: panel, node: load_dataset, with: {where: {parent: "{{ input.parent_name }}"}}}
  - id: checked
    node: quality_gate
    with:
      dataset: "{{ panel }}"
      entity: "{{ input.county_code }}"
      period: "{{ input.period }}"
      fields: "{{ input.fields }}"
      minimum_shape: {county_count: 1, metric_count: 1}

  # Every metric that has bands in the vocabulary. A county with no value still appears, as not assessed.
  - id: warnings
    node: measure
    with:
      gate: "{{ checked }}"
      entities: "{{ input.county_code }}"
      # Every indicator bears on the finances.
      fields: "{{ none if input.fields | default([]) | select('in', ['finance', 'debt']) | list else input.fields }}"
      measures: [change, better, band]
      keep_blanks: true
      operations:
        - derive:
            # A change that prints as 0.0 points is none.
            moved: 0 if unit == "%" and abs(plain(change)) < 0.05 else plain(change)
            gain: moved if better == "higher" else 0 - moved
            trend: '"better" if gain > 0 else "worse" if gain < 0 else "same"'
            line: first_of(red if severity == 3 else orange if severity == 2 else yellow, yellow)
        - select: [county_code, county_name, period, metric, label, unit, value, change, trend,
                   yellow, orange, red, line, severity, band]
      words: {trend: trend, colour: band}
      facts: {line: &threshold {measure: threshold, entity: "", period: "", unit: unit}}

  - id: indicators
    node: query
    with:
      from: "{{ warnings }}"
      operations:
        - group:
            red_count: count(band == "red")
            orange_count: count(band == "orange")
            yellow_count: count(band == "yellow")
            green_count: count(band == "green")
            unassessed_count: count(band is none)
          by: [metric, label, unit, yellow, orange, red]
      facts: {yellow: *threshold, orange: *threshold, red: *threshold}

  - id: counties
    node: query
    with:
      from: "{{ warnings }}"
      values: {enough: "{{ setting('yellow_lines_for_a_warning') }}"}
      operations:
        - group: {worst: max(severity), crossed: count(severity > 0), gaps: count(severity is none)}
          by: [county_code, county_name]
        - derive: {is_warned: worst > 1 or crossed >= enough}

  - id: tally
    node: query
    with:
      from: "{{ counties }}"
      operations:
        - group:
            county_count: count()
            assessed_count: count(worst)
            flagged_count: count(is_warned)
            serious_count: count(worst > 1)
            watched_count: count(crossed > 0 and not is_warned)
            incomplete_count: count(gaps > 0)
      facts: {"*": {measure: count}}

  - id: assessable
    node: gate
    with:
      require:
        - that: tally.first.assessed_count > 0
          message: "{% include 'risk_shortfall' %}"

  - id: worst
    node: query
    with:
      from: "{{ warnings }}"
      tables: {counties: "{{ counties }}"}
      values: {focus: "{{ input.county_code }}"}
      operations:
        - join: {table: counties, on: [county_code]}
        - filter: focus is not none or first_of(is_warned and severity > 0, false)
        - derive: {past: (plain(value) - yellow) / (red - yellow)}
        - sort: [-severity, -past]
        - limit: 30
        - select: [county_name, period, metric, label, unit, value, change, trend, line, severity, band, colour]
      facts: {line: *threshold}

  - id: finding
    node: role
    with:
      role: chief_economist
      prompt: "{{ say('risk_warning.prompt', question=question) }}"
      evidence: ["{{ tally }}", "{{ indicators }}", "{{ worst }}"]
      fallback: "{% include 'risk_finding' %}"

  - {id: report, node: render, with: {artifact: risk_report_path, styles: "{{ input.word_styles }}"}}
  - {id: result_file, node: render, with: {artifact: risk_result_path}}
