# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: peer_benchmarking
name: {zh: 对标分析, en: Peer benchmarking}
description:
  zh: 找出体量和结构最接近的县，比较差距，估算追平所需的时间。
  en: Finds the counties nearest in size and structure, the gaps to them, and the time to catch up.
business_chain: 对标分析链
trigger_phrases: [对标, 标杆, 兄弟县, 同类县, 相似的县, 类似的县, 相近的县, 可比县, 差不多的县, 周边县, 邻县, 先进县, 横向比较, 横向对比, 差距有多大, 追赶, 赶超, 赶上, 追上, 追平,
                  benchmark, peer, similar counties, comparable counties, counties like, counties similar, most similar, comparator, catch up,
                  how far behind, stack up, neighbouring counties, neighboring counties, other counties of]
required_inputs: [county_code]
optional_inputs: [period, base_period, metrics, feature_metrics, cost_metrics]
roles: [chief_economist]
outputs: [finding, benchmarking_report_path, benchmarking_result_path]
exports: [peers, gaps]
steps:
  - {id: panel, node: load_dataset}
  - id: checked
    node: quality_gate
    with: {dataset: "{{ panel }}", entity: "{{ input.county_code }}", period: "{{ input.period }}", minimum_shape: {county_count: 4, metric_count: 1}}

  - id: settings
    node: set
    with:
      value:
        peer_count: 5
        # Size and structure. A table with no GDP is matched on all of its metrics.
        features: '{{ input.feature_metrics | default(["gdp", "population", "gdp_per_capita", "secondary_share", "tertiary_share"] if "gdp" in panel.metrics else checked.metrics) }}'
        less_is_better: '{{ ["debt"] + input.cost_metrics | default([]) }}'
        verdicts:
          - {kind: ahead, verdict: {zh: 不低于对标县, en: Level or ahead}}
          - {kind: closing, verdict: {zh: 正在追赶, en: Closing}}
          - {kind: trailing, verdict: {zh: 照此追不上, en: Not closing}}
          - {kind: behind, verdict: {zh: 低于对标县, en: Behind}}
          - {kind: cost, verdict: {zh: 越小越好, en: Less is better}}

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

  - id: peers
    name: {zh: 选择对标县, en: Choose the peers}
    node: query
    with:
      from: "{{ checked }}"
      values: {focus: "{{ input.county_code }}", now: "{{ checked.period }}", listed: "{{ settings.features }}", peer_count: "{{ settings.peer_count }}"}
      operations:
        - filter: period is none or period == now
        - derive:
            secondary_share: optional(secondary_output) / optional(gdp)
            tertiary_share: optional(tertiary_output) / optional(gdp)
        - stack: [listed]
        # Sizes are compared as ratios, or a few large counties would make all the others look alike.
        - derive:
            scaled: log(value) if min(value) > 0 and max(value) > 5 * min(value) else plain(value)
            z: (scaled - mean(scaled)) / stdev(scaled)
            apart: abs(z - max(z if county_code == focus))
          by: [metric]
        - filter: apart is not none and county_code != focus
        - derive: {needed: distinct(metric)}
        - group:
            distance: sqrt(sum(apart ** 2))
            most_alike: first(label if apart == min(apart))
            least_alike: first(label if apart == max(apart))
            features: list(label)
            is_complete: count() == max(needed)
          by: [county_code, county_name, period]
        - filter: is_complete
        - sort: [distance, county_code]
        - filter: row_number() <= peer_count
        - select: [county_code, county_name, period, distance, most_alike, least_alike, features]
      labels:
        secondary_share: {zh: 第二产业比重, en: Secondary share}
        tertiary_share: {zh: 第三产业比重, en: Tertiary share}
        distance: {zh: 距离, en: Distance}
        most_alike: {zh: 最接近之处, en: Most alike in}
        least_alike: {zh: 差别最大之处, en: Least alike in}
        features: {zh: 匹配所用的指标, en: Matched on}
      title: {zh: 对标县, en: Peers}

  - id: enough
    name: {zh: 确认对标县足够, en: Check that there are enough peers}
    node: gate
    with:
      require:
        - that: peers.row_count >= 3
          message:
            zh: 本期只有 {{ peers.row_count }} 个县具备匹配所需的全部指标，至少需要 3 个
            en: "{{ peers.row_count }} other counties have every matching metric in this period, and 3 are needed"

  - id: levels
    name: {zh: 取各县的水平和增速, en: Take levels and growth}
    node: query
    with:
      from: "{{ checked }}"
      values:
        compared: '{{ [input.county_code] + peers.rows | map(attribute="county_code") | list }}'
        now: "{{ checked.period }}"
        base: "{{ base }}"
        listed: '{{ checked.metrics if "*" in input.metrics else input.metrics }}'
      operations:
        - filter: county_code in compared
        - stack: [listed]
        - derive:
            start: max(value if period == base)
            annual_growth: ((value / start) ** (1 / (period - max(period if period == base))) - 1) * 100 if start > 0 and value > 0
          by: [county_code, metric]
        - filter: period is none or period == now
        - select: [county_code, county_name, period, metric, label, unit, value, annual_growth]
      labels: {annual_growth: {zh: 年均增速, en: Average growth}}
      facts: {annual_growth: {base_period: "{{ base }}"}}
      title: {zh: 各县数值, en: Levels}

  - id: gaps
    name: {zh: 计算差距, en: Compute the gaps}
    node: query
    with:
      from: "{{ levels }}"
      tables: {verdicts: "{{ settings.verdicts }}"}
      values: {focus: "{{ input.county_code }}", less_is_better: "{{ settings.less_is_better }}"}
      operations:
        - derive:
            others: value if county_code != focus
            peer_median: median(others)
            highest: max(others)
            leader: first(county_name if others == highest)
            peer_median_growth: median(annual_growth if county_code != focus)
            varies: max(value) > min(value)
          by: [metric]
        - filter: county_code == focus and varies and value is not none
        - derive:
            gap: (value / peer_median - 1) * 100 if peer_median > 0
            leader_gap: (value / highest - 1) * 100 if highest > 0
            kind: >-
              "cost" if metric in less_is_better else "ahead" if value >= peer_median
              else first_of("closing" if annual_growth > peer_median_growth else "trailing", "behind")
            catch_up: log(peer_median / value) / log((1 + annual_growth / 100) / (1 + peer_median_growth / 100)) if kind == "closing"
        - join: {table: verdicts, on: [kind]}
        - select: [county_name, period, metric, label, unit, value, peer_median, gap, leader, leader_gap, annual_growth, peer_median_growth, catch_up, kind, verdict]
      labels:
        peer_median: {zh: 对标县中位数, en: Peer median}
        gap: {zh: 与中位数的差距, en: Gap to the median}
        leader: {zh: 最高的对标县, en: Highest peer}
        leader_gap: {zh: 与最高者的差距, en: Gap to the highest}
        peer_median_growth: {zh: 对标县增速中位数, en: Peers' median growth}
        catch_up: {zh: 追平所需时间, en: Time to catch up}
        verdict: {zh: 判断, en: Verdict}
      facts:
        "*": {base_period: "{{ base }}"}
        catch_up: {unit: '{{ say("年", "years") if checked.period is number else "" }}'}
      title: {zh: 差距, en: Gaps}

  - id: finding
    name: {zh: 撰写结论, en: Write the finding}
    node: role
    with:
      role: chief_economist
      prompt: "Say how this county stands beside its peers, for someone who asked: {{ question }}"
      evidence: ["{{ gaps }}", "{{ peers }}", "{{ levels }}"]
      fallback:
        zh: |-
          {% set name = (levels.rows | selectattr("county_code", "eq", input.county_code) | first).county_name %}
          {% set ranked = gaps.rows | rejectattr("kind", "eq", "cost") | rejectattr("gap", "none") | sort(attribute="gap") %}
          与{{ name }}最接近的县是{{ peers.rows | map(attribute="county_name") | join("、") }}。
          {% for one in ranked[:3] if one.gap < 0 %}
          {{ name }}的{{ one.label }}为 {{ amount(one.value, one.unit) }}，比对标县中位数低 {{ one.gap | abs | number(1) }}%{{ "；按近年的增速，追平需要 " ~ one.catch_up | number(1) ~ (" 年" if one.period is number else " 期") if one.catch_up is not none else "，增速也不比对标县快，照此追不上" if one.kind == "trailing" }}。
          {% endfor %}
          {% for one in ranked[-1:] if one.gap > 0 %}
          {{ name }}领先最多的是{{ one.label }}，比对标县中位数高 {{ one.gap | number(1) }}%。
          {% endfor %}
        en: |-
          {% set name = (levels.rows | selectattr("county_code", "eq", input.county_code) | first).county_name %}
          {% set ranked = gaps.rows | rejectattr("kind", "eq", "cost") | rejectattr("gap", "none") | sort(attribute="gap") %}
          The counties most like {{ name }} are {{ peers.rows | map(attribute="county_name") | join(", ") }}.
          {% for one in ranked[:3] if one.gap < 0 %}
          {{ one.label }} in {{ name }} is {{ amount(one.value, one.unit) }}, or {{ one.gap | abs | number(1) }}% below the peer median. {{ "At recent rates it would catch up in " ~ one.catch_up | number(1) ~ (" years." if one.period is number else " periods.") if one.catch_up is not none else "It is growing no faster than theirs, so the gap is not closing." if one.kind == "trailing" }}
          {% endfor %}
          {% for one in ranked[-1:] if one.gap > 0 %}
          {{ name }} leads most on {{ one.label }}, at {{ one.gap | number(1) }}% above the peer median.
          {% endfor %}

  - {id: report, name: {zh: 生成报告, en: Write the report}, node: render, with: {artifact: benchmarking_report_path}}
  - {id: result_file, name: {zh: 保存全部数字, en: Save every figure}, node: render, with: {artifact: benchmarking_result_path}}
