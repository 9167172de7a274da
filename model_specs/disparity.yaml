# yaml-language-server: $schema=../schemas/model-spec.json
model_family_id: disparity
name: {zh: 区域差距, en: Disparity}
route_terms: [差距分解, 差异分解, 不平等指数, 不平衡程度, inequality index, regional inequality, inequality decomposition, regional disparity]
unavailable_terms: [俱乐部收敛, 空间收敛, 核密度, 马尔可夫, 阿特金森, club convergence, kernel density, Markov chain, Atkinson]
# A catalogue that has its own family for one of these keeps it.
priority: -1

fields:
  target_metric:
    type: metric
    label: {zh: 要比较的指标, en: the metric to compare}
    from_question: true
  group_field:
    type: grouping
    label: {zh: 分组所在的列, en: the column of groups}
    cues: ["按{}分组", "按{}分解", "按{}", "{}之间", "by {}", "between {}", "across {}"]
    must_be_used: true
  weight_field:
    type: metric
    label: {zh: 权重所在的列, en: the column of weights}
    cues: ["按{}加权", "以{}加权", "用{}加权", "以{}为权重", "{}加权", "weighted by {}", "weighting by {}", "{} weights", "{}-weighted"]
    must_be_used: true
  feature_metrics:
    type: metrics
    label: {zh: 条件收敛的控制变量, en: the controls of conditional convergence}
    cues: ["控制{}", "controlling for {}", "conditional on {}"]
    must_be_used: true
  std_errors:
    type: text
    label: {zh: 标准误, en: the standard errors}
    choices: [classical, hc1]
    phrases:
      hc1: [稳健标准误, robust standard errors, robust errors]

required_request_fields: [target_metric]
optional_request_fields: [model_method]
minimum_shape: {county_count: 3, metric_count: 1}
warn_below: {county_count: 10}

default_method: theil
methods:
  theil:
    name: {zh: 泰尔指数, en: The Theil index}
    description:
      zh: 泰尔 T 指数，可以恰好分成组内和组间两部分。0 表示完全相同。未给出权重时，每个县同等看待。
      en: Theil's T, which splits exactly into parts within and between groups. With 0 all are equal. Without weights, every county counts the same.
    route_terms: [泰尔, 锡尔指数, Theil]
    optional_request_fields: [group_field, weight_field, base_period]
    minimum_shape: &in_the_latest {latest_count: 3}
    finding: &of_an_index
      zh: |
        {% set index = result.theil | default(result.gini | default(none)) %}
        {% set asked = result.by_period | items | selectattr(0, 'eq', result.request.base_period | default('') | string) | list %}
        {% set first, start = (asked or result.by_period | items) | first %}
        {{ result.period ~ " 期" if result.span }}各县{{ result.labels[result.request.target_metric] }}的{{ result.method_name }}为 {{ index.total | number(4) }}{{ "，" ~ first ~ " 期为 " ~ start.total | number(4) if result.by_period | length > 1 }}。
        {% if index.within is defined %}
        其中组内 {{ index.within | number(4) }}，组间 {{ index.between | number(4) }}{{ "，超变密度 " ~ index.overlap | number(4) if index.overlap is defined }}。
        {% endif %}
      en: |
        {% set index = result.theil | default(result.gini | default(none)) %}
        {% set asked = result.by_period | items | selectattr(0, 'eq', result.request.base_period | default('') | string) | list %}
        {% set first, start = (asked or result.by_period | items) | first %}
        {{ result.method_name }} of {{ result.labels[result.request.target_metric] }} is {{ index.total | number(4) }}{{ " in " ~ result.period if result.span }}{{ ", and was " ~ start.total | number(4) ~ " in " ~ first if result.by_period | length > 1 }}.
        {% if index.within is defined %}
        Of the latest, {{ index.within | number(4) }} lies within the groups{{ ", " ~ index.overlap | number(4) ~ " in their overlap," if index.overlap is defined }} and {{ index.between | number(4) }} between them.
        {% endif %}
  dagum_gini:
    name: {zh: 基尼系数, en: The Gini coefficient}
    description:
      zh: 基尼系数，按 Dagum 的方法分成组内差距、组间净差距和各组交叠造成的超变密度。每个县同等看待。
      en: The Gini coefficient, split as Dagum does into gaps within groups, net gaps between them, and their overlap. Every county counts the same.
    route_terms: [基尼, Dagum, Gini]
    optional_request_fields: [group_field, base_period]
    minimum_shape: *in_the_latest
    finding: *of_an_index
  convergence:
    name: {zh: 收敛分析, en: Convergence}
    description:
      zh: β 收敛：把年均对数增长对基期的对数作回归，系数为负表示起点低的增长更快。σ 收敛：对数的标准差是否缩小。基期默认为最早的一期。
      en: >-
        For β, regresses the yearly growth of the logarithm on its first value; below zero, those that started lower grew
        faster. For σ, follows the standard deviation of the logarithms. The base is by default the first period.
    route_terms: [β收敛, σ收敛, 贝塔收敛, 绝对收敛, 条件收敛, 收敛性, 收敛分析, 是否收敛, 存在收敛, 趋同, convergence, converge, converging]
    optional_request_fields: [base_period, feature_metrics, std_errors]
    minimum_shape: {county_count: 8, period_count: 2}
    finding:
      zh: |
        {% set beta, first, last = result.beta, result.sigma | items | first, result.sigma | items | last %}
        {{ result.span }} 期间，{{ result.labels[result.request.target_metric] }}的 β 为 {{ beta.estimate | number }}（标准误 {{ beta.std_error | number }}）：{{ "没有显著的收敛或发散" if beta.p_value is none or beta.p_value >= 0.05 else "起点低的县增长更快" if beta.estimate < 0 else "起点高的县增长更快" }}。
        {% if result.half_life is defined and beta.p_value is not none and beta.p_value < 0.05 %}
        照此速度，差距缩小一半需要 {{ result.half_life | number(1) }} 年。
        {% endif %}
        σ 在 {{ first[0] }} 期为 {{ first[1] | number(3) }}，在 {{ last[0] }} 期为 {{ last[1] | number(3) }}。
      en: |
        {% set beta, first, last = result.beta, result.sigma | items | first, result.sigma | items | last %}
        Over {{ result.span }}, β for {{ result.labels[result.request.target_metric] }} is {{ beta.estimate | number }} (standard error {{ beta.std_error | number }}): {{ "no significant convergence or divergence shows" if beta.p_value is none or beta.p_value >= 0.05 else "counties that started lower grew faster" if beta.estimate < 0 else "counties that started higher grew faster" }}.
        {% if result.half_life is defined and beta.p_value is not none and beta.p_value < 0.05 %}
        At that speed, a gap takes {{ result.half_life | number(1) }} years to halve.
        {% endif %}
        σ was {{ first[1] | number(3) }} in {{ first[0] }}, and {{ last[1] | number(3) }} in {{ last[0] }}.
    limits:
      - zh: 基期数值的偶然波动或计量误差，本身就会使 β 为负。
        en: Chance or error in the first values alone makes β negative.

limits:
  - zh: 总量的差距多半反映各县的大小；比较发展水平时宜用人均指标。它也不是居民之间的差距。
    en: Gaps in totals mostly show how large counties are, so use figures per head to compare how well off they are. Nor are these gaps between people.
