# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: peer_benchmarking
business_chain: 对标分析链
trigger_phrases: [
  对标, 标杆, 兄弟县, 同类县, 相似的县, 类似的县, 相近的县, 可比县, 差不多的县, 周边县, 邻县, 先进县, 横向比较,
  横向对比, 差距有多大, 追赶, 赶超, 赶上, 追上, 追平, benchmark, peer, similar counties, comparable counties,
  counties like, counties similar, most similar, comparator, catch up, how far behind, stack up,
  neighbouring counties, neighboring counties, other counties of, 周边各县, 周边的县, 相邻的县, 比学赶超, 看齐, 找差距,
  its neighbours, its neighbors, nearby counties, measure up, lookalike]
direct_questions: data_question
understands: [体量, 经济总量, 相当的县, 增速, 增长率, 增幅, growth]
required_inputs: [county_code]
optional_inputs: [
  period, base_period, peer_codes, peer_group, metrics, fields, feature_metrics, cost_metrics, word_styles]
roles: [chief_economist]
outputs: [finding, benchmarking_report_path, benchmarking_result_path]
exports: [peers, gaps]
steps:
  - {id: panel, node: load_dataset}
  - id: checked
    node: quality_gate
    with:
      dataset: "{{ panel }}"
      entity: "{{ input.county_code }}"
      period: "{{ input.period }}"
      fields: "{{ input.fields }}"
      minimum_shape: {county_count: 2, metric_count: 1}

  - id: peers
    node: measure
    with:
      gate: "{{ checked }}"
      # A table with no GDP is matched on all of its metrics.
      metrics: "{{ input.feature_metrics | default(setting('peer_features') if 'gdp' in panel.metrics else none) }}"
      measures: [parent]
      values:
        focus: "{{ input.county_code }}"
        named: "|{{ input.peer_codes | default([]) | join('|') }}|"
        group: "{{ 'named' if input.peer_codes else input.peer_group | default('alike') }}"
        # The first four of a code's six digits are its prefecture's.
        prefix: "{{ input.county_code[:4] if input.county_code | length == 6 and input.county_code < 'A' else '?' }}"
        peer_count: "{{ setting('peer_count') }}"
      operations:
        # Sizes are compared as ratios, or a few large counties would make all the others look alike.
        - derive:
            scaled: log(value) if min(value) > 0 and max(value) > 5 * min(value) else plain(value)
            z: (scaled - mean(scaled)) / stdev(scaled)
            apart: abs(z - max(z if county_code == focus))
            is_peer: >-
              contains(named, "|" ~ county_code ~ "|") if group == "named" else
              first_of(parent == first(parent if county_code == focus), starts_with(county_code, prefix))
              if group == "nearby" else true
          by: [metric]
        - filter: apart is not none and county_code != focus and is_peer
        - derive: {needed: distinct(metric)}
        - group:
            distance: sqrt(sum(apart ** 2))
            most_alike: first(label if apart == min(apart))
            least_alike: first(label if apart == max(apart))
            features: list(label)
            is_complete: count() == max(needed)
          by: [county_code, county_name, period]
        - filter: is_complete or group != "alike"
        - sort: [distance, county_code]
        - filter: row_number() <= peer_count or group != "alike"
        - select: [county_code, county_name, period, distance, most_alike, least_alike, features]

  - id: enough
    node: gate
    with:
      require:
        - that: input.peer_codes is not none or input.peer_group != 'leading'
          message: "{{ say('peer_benchmarking.name_the_leaders') }}"
        - that: >-
            peers.row_count >= (input.peer_codes | length if input.peer_codes
                                else 1 if input.peer_group == 'nearby' else 3)
          message: >-
            {{ say('peer_benchmarking.' ~ ('lacks_named' if input.peer_codes
                   else 'none_nearby' if input.peer_group == 'nearby' else 'too_few'), count=peers.row_count) }}

  - id: levels
    node: measure
    with:
      gate: "{{ checked }}"
      entities: "{{ [input.county_code] + peers.rows | map(attribute='county_code') | list }}"
      metrics: "{{ none if '*' in input.metrics else input.metrics }}"
      fields: "{{ input.fields }}"
      lower_is_better: "{{ input.cost_metrics }}"
      base_period: "{{ input.base_period }}"
      years_back: "{{ setting('years_back') }}"
      measures: [annual_growth, better]
      keep_blanks: true

  - id: gaps
    node: query
    with:
      from: "{{ levels }}"
      values: {focus: "{{ input.county_code }}"}
      operations:
        - derive:
            is_cost: first_of(better == "lower", false)
            others: value if county_code != focus
            peer_median: median(others)
            best: min(others) if is_cost else max(others)
            leader: first(county_name if others == best)
            peer_median_growth: median(annual_growth if county_code != focus)
            varies: max(value) > min(value)
          by: [metric]
        - filter: county_code == focus and (varies if value is not none else annual_growth is not none)
        - derive:
            gap: (value / peer_median - 1) * 100 if peer_median > 0 and value >= 0
            leader_gap: (value / best - 1) * 100 if best > 0 and value >= 0
            kind: >-
              ("slower" if annual_growth < peer_median_growth else "faster") if value is none else
              ("heavier" if value > peer_median else "lighter") if is_cost else "ahead" if value >= peer_median
              else first_of("closing" if annual_growth > peer_median_growth else "trailing", "behind")
            pace: (1 + annual_growth / 100) / (1 + peer_median_growth / 100)
            catch_up: log(peer_median / value) / log(pace) if kind == "closing"
        - select: [county_name, period, metric, label, unit, better, value, peer_median, gap, leader, leader_gap,
                   annual_growth, peer_median_growth, catch_up, kind]
      words: {verdict: kind}
      facts: {"*": {base_period: "{{ levels.base_period }}"}, catch_up: {unit: "{{ say('common.years') }}"}}

  - id: finding
    node: role
    with:
      role: chief_economist
      prompt: "{{ say('peer_benchmarking.prompt', question=question) }}"
      evidence: ["{{ gaps }}", "{{ peers }}", "{{ levels }}"]
      fallback: "{% include 'benchmarking_finding' %}"

  - {id: report, node: render, with: {artifact: benchmarking_report_path, styles: "{{ input.word_styles }}"}}
  - {id: result_file, node: render, with: {artifact: benchmarking_result_path}}
