# yaml-language-server: $schema=../schemas/model-spec.json
model_family_id: causal_inference
name: {zh: 因果推断, en: Causal inference}
# "DID" alone would match the English word, so it is listed with its neighbours.
route_terms: [因果推断, 因果效应, 因果识别, 因果分析, 政策评估, 政策效果, 政策效应, 政策的效果, 补贴的效果, 试点的效果, 处理效应, 净效应,
              有没有效果, 有无效果, 是否有效, 政策的影响, subsidy affect, policy affect, impact of the subsidy, impact of the policy,
              双重差分, 倍差法, 用DID, 做DID, 个DID, 下DID, DID模型, DID方法, DID法, DID分析, DID估计, DID评估, DID检验,
              causal, causality, treatment effect, policy evaluation, policy effect, effect of the policy,
              effect of the subsidy, effect of the pilot, impact evaluation, difference-in-differences, diff-in-diff,
              with DID, use DID, by DID, a DID, run DID, DID model, DID design, DID estimator, DID analysis]
unavailable_terms: [合成控制, 合成双重差分, 合成DID, 断点回归, 倾向得分匹配, 三重差分, synthetic control,
                    synthetic difference-in-differences, synthetic DID, regression discontinuity, propensity score,
                    PSM, triple differences]
# "A difference-in-differences regression" is a causal question.
priority: 1

fields:
  target_metric:
    type: metric
    label: {zh: 政策要影响的指标, en: the outcome that the policy should move}
    from_question: true
    cues: ["对{}", "on {}", "raise {}", "affect {}"]
  target_scale:
    type: text
    label: {zh: 结果指标取原值还是对数, en: whether the outcome is taken as it is or as its logarithm}
    choices: [level, log]
  treatment_field:
    type: column
    label: {zh: 处理县为 1、其余为 0 的列, en: the column that is 1 for treated counties and 0 for the others}
  policy_time:
    type: period
    label: {zh: 政策实施的第一年, en: the first year under the policy}
    from_question: true
    cues: ["{}起", "{}开始", "{}实施", "{}推出", "start in {}", "began in {}", "introduced in {}", "since {}"]
  cohort_field:
    type: column
    label: {zh: 各县开始实施的年份所在的列，从未实施为 0, en: "the column with each county's first treated year, 0 for never"}
  aggregation:
    type: text
    label: {zh: 各批次效应的汇总方式, en: how the cohorts' effects are pooled}
    choices: [simple, group]
  std_errors:
    type: text
    label: {zh: 标准误, en: the standard errors}
    choices: [classical, hc1, cluster]

required_request_fields: [target_metric]
optional_request_fields: [model_method, target_scale]
minimum_shape: {county_count: 8, period_count: 2, metric_count: 1}

default_method: did
methods:
  did:
    name: {zh: 双重差分, en: Difference-in-differences}
    description:
      zh: 比较处理县与对照县在政策实施前后的变化，用县和年份的双向固定效应回归估计。
      en: Compares the change in treated counties with the change in the others, by a regression with county and year effects.
    required_request_fields: [treatment_field, policy_time]
    optional_request_fields: [std_errors]
    defaults: {std_errors: cluster}
    minimum_shape: {treated_count: 1, control_count: 8, pre_period_count: 1, post_period_count: 1}
    warn_below: {treated_count: 10, pre_period_count: 2}
    limits:
      - zh: 此方法不检验事前趋势；实施前有两期以上数据时，可用 event_study 检验。
        en: This method does not test for earlier trends. With two or more periods before the policy, event_study does.
  event_study:
    name: {zh: 事件研究, en: Event study}
    description:
      zh: 以实施前一期为基准，逐期估计处理县与对照县的差距。总效应是实施后各期的简单平均。
      en: >-
        Estimates the gap between treated and other counties in each period, relative to the last one before the
        policy. The overall effect is the plain mean of the periods under it.
    route_terms: [事件研究, 平行趋势, 动态效应, event study, parallel trends, pre-trend, dynamic effects]
    required_request_fields: [treatment_field, policy_time]
    optional_request_fields: [std_errors]
    defaults: {std_errors: cluster}
    minimum_shape: {treated_count: 1, control_count: 8, pre_period_count: 2, post_period_count: 1}
    warn_below: {treated_count: 10, pre_period_count: 3}
  staggered_did:
    name: {zh: 多期双重差分, en: Staggered difference-in-differences}
    description:
      zh: 按 Callaway 和 Sant'Anna 的方法，把每一批实施的县逐期与从未实施的县比较，再按各批的县数加权汇总。标准误按县聚类。
      en: >-
        Following Callaway and Sant'Anna, compares each cohort in each period with the counties never treated, and
        pools the effects by the size of the cohorts. Errors are clustered by county.
    route_terms: [多期双重差分, 多期DID, 交错双重差分, 交错DID, 交叠DID, 渐进双重差分, 多时点DID, 多时点双重差分,
                  staggered DID, staggered difference-in-differences, staggered adoption, Callaway, Sant'Anna]
    required_request_fields: [cohort_field]
    optional_request_fields: [aggregation]
    defaults: {aggregation: simple}
    minimum_shape: {treated_count: 1, control_count: 8}
    warn_below: {smallest_cohort_count: 5}

finding:
  zh: |
    {% set effect = result.effect %}
    {% set target = result.request.target_metric %}
    {% set tested = result.pre_trend.reliable | default(false) %}
    {% set diverged = tested and result.pre_trend.p_value < 0.05 %}
    {% if diverged %}
    政策实施前两组的走势已有显著差异（p < 0.05），下面的估计值不能当作政策的效果。
    {% endif %}
    {{ result.method_name }}估计，政策对{{ result.labels[target] }}{{ "（取对数）" if result.effect_percent is defined }}的平均效应为 {{ effect.estimate | number }}{{ " " ~ result.units[target] if result.units[target] }}（标准误 {{ effect.std_error | number }}，95% 置信区间 {{ effect.ci_low | number }} 至 {{ effect.ci_high | number }}）{{ ("，即约" ~ ("降低 " if effect.estimate < 0 else "提高 ") ~ result.effect_percent | abs | number(1) ~ "%") if result.effect_percent is defined }}。
    {% if result.shape.treated_count == 1 %}
    处理县只有一个，标准误不可信，无法判断效应是否显著。
    {% elif diverged %}
    {% elif effect.ci_low > 0 or effect.ci_high < 0 %}
    区间不含 0：与对照县相比，处理县的该指标显著{{ "更低" if effect.estimate < 0 else "更高" }}。
    {% else %}
    区间包含 0：这份数据不足以判断政策是否有效果。
    {% endif %}
    估计基于 {{ result.shape.treated_count }} 个处理县和 {{ result.shape.control_count }} 个对照县{{ ("；事前趋势检验未发现显著差异（p = " ~ result.pre_trend.p_value | number(3) ~ "）") if tested and not diverged }}。
  en: |
    {% set effect = result.effect %}
    {% set target = result.request.target_metric %}
    {% set tested = result.pre_trend.reliable | default(false) %}
    {% set diverged = tested and result.pre_trend.p_value < 0.05 %}
    {% if diverged %}
    The two groups were already diverging before the policy (p < 0.05), so the estimate below cannot be taken as its effect.
    {% endif %}
    {{ result.method_name }} puts the policy's average effect on {{ "the logarithm of " if result.effect_percent is defined }}{{ result.labels[target] }}{{ " (" ~ result.units[target] ~ ")" if result.units[target] }} at {{ effect.estimate | number }} (standard error {{ effect.std_error | number }}; 95% interval {{ effect.ci_low | number }} to {{ effect.ci_high | number }}){{ (", a " ~ ("fall" if effect.estimate < 0 else "rise") ~ " of about " ~ result.effect_percent | abs | number(1) ~ "%") if result.effect_percent is defined }}.
    {% if result.shape.treated_count == 1 %}
    With one treated county the standard error is invalid, so nothing can be said of significance.
    {% elif diverged %}
    {% elif effect.ci_low > 0 or effect.ci_high < 0 %}
    The interval excludes zero: relative to the controls, the treated counties ended up significantly {{ "lower" if effect.estimate < 0 else "higher" }}.
    {% else %}
    The interval includes zero: this data cannot tell whether the policy had an effect.
    {% endif %}
    It rests on {{ result.shape.treated_count }} treated and {{ result.shape.control_count }} control counties{{ (", whose trends before the policy do not differ significantly (p = " ~ result.pre_trend.p_value | number(3) ~ ")") if tested and not diverged }}.

limits:
  - zh: 估计假定：若没有政策，处理县与对照县的走势会保持平行。事前趋势检验通过，并不能证明这一点。
    en: The estimate assumes that, without the policy, both groups would have moved in parallel. A pre-trend test that passes does not prove it.
  - zh: 估计还假定对照县不受政策影响，且同期没有只作用于处理县的其他变化。
    en: It also assumes that the policy did not spill over to the controls, and that nothing else changed for the treated counties alone.
  - zh: 若政策是按省或市统一实施的，按县计算的标准误会偏小。
    en: If the policy was decided for whole provinces or states, errors computed by county are too small.
