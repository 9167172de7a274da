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
unavailable_terms: [断点回归, 倾向得分, 三重差分, 因果森林, 双重机器学习, regression discontinuity, propensity score, PSM,
                    triple differences, causal forest, double machine learning]
# "A difference-in-differences regression" is a causal question.
priority: 3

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
    phrases:
      log: ["log {target_metric}", "log of {target_metric}", "logarithm of {target_metric}", "ln {target_metric}",
            "log({target_metric})", "ln({target_metric})", "对数{target_metric}", "{target_metric}的对数", "{target_metric}取对数"]
  treatment_field:
    type: column
    label: {zh: 处理县为 1（或从实施起为 1）、其余为 0 的列, en: "the column that is 1 for treated counties, always or from their start, and otherwise 0"}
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
    phrases:
      hc1: [稳健标准误, HC1, robust standard errors, robust errors]
      cluster: [聚类标准误, 聚类稳健标准误, clustered standard errors, clustered errors, cluster-robust standard errors, cluster-robust errors]
  cluster_field:
    type: grouping
    label: {zh: 标准误按哪一列聚类，默认按县, en: "the column to cluster errors by, if not the county"}
    cues: ["按{}聚类", "在{}层面聚类", "聚类到{}", "clustered by {}", "clustered at {}", "errors by {}"]
  feature_metrics:
    type: metrics
    label: {zh: 控制变量, en: the controls}
    cues: ["控制{}", "controlling for {}", "control for {}"]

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
    optional_request_fields: [cohort_field, feature_metrics, std_errors, cluster_field]
    defaults: {std_errors: cluster}
    minimum_shape: {treated_count: 1, control_count: 8, pre_period_count: 1, post_period_count: 1}
    warn_below: {treated_count: 10, pre_period_count: 2}
  event_study:
    name: {zh: 事件研究, en: Event study}
    description:
      zh: 以实施前一期为基准，逐期估计处理县与对照县的差距。总效应是实施后各期的简单平均。
      en: >-
        Estimates the gap between treated and other counties in each period, relative to the last one before the
        policy. The overall effect is the plain mean of the periods under it.
    route_terms: [事件研究, 平行趋势, 动态效应, event study, parallel trends, pre-trend, dynamic effects]
    required_request_fields: [treatment_field, policy_time]
    optional_request_fields: [cohort_field, feature_metrics, std_errors, cluster_field]
    defaults: {std_errors: cluster}
    minimum_shape: {treated_count: 1, control_count: 8, pre_period_count: 2, post_period_count: 1}
    warn_below: {treated_count: 10, pre_period_count: 3}
  staggered_did:
    name: {zh: 多期双重差分, en: Staggered difference-in-differences}
    description:
      zh: 按 Callaway 和 Sant'Anna 的方法，把每一批实施的县逐期与从未实施的县比较，再按各批的县数加权汇总。标准误按县或 cluster_field 聚类。
      en: >-
        Following Callaway and Sant'Anna, compares each cohort in each period with the counties never treated, and
        pools the effects by the size of the cohorts. Errors are clustered by county, or by cluster_field.
    route_terms: [多期双重差分, 多期DID, 交错双重差分, 交错DID, 交叠DID, 渐进双重差分, 多时点DID, 多时点双重差分,
                  staggered DID, staggered difference-in-differences, staggered adoption, Callaway, Sant'Anna]
    required_request_fields: [cohort_field]
    optional_request_fields: [treatment_field, aggregation, std_errors, cluster_field]
    defaults: {aggregation: simple}
    minimum_shape: {treated_count: 1, control_count: 8}
    warn_below: {smallest_cohort_count: 5}
    choose_when:
      - at_least: {cohort_count: 2}
        because: {zh: 各县分批开始实施, en: counties start in different periods}
  synthetic_did:
    name: {zh: 合成双重差分, en: Synthetic difference-in-differences}
    description:
      zh: 给对照县和实施前的各期加权，使其走势贴近处理县，再作双重差分。标准误来自把对照县逐一假作处理县的安慰剂估计。
      en: >-
        Weighs the controls, and the periods before the policy, to follow the treated, and then takes the difference in
        differences. The standard error comes from placebos that take each control in turn for treated.
    route_terms: [合成双重差分, 合成DID, SDID, synthetic difference-in-differences, synthetic DID, synthetic diff-in-diff]
    required_request_fields: [treatment_field, policy_time]
    optional_request_fields: [cohort_field]
    minimum_shape: &for_synthesis {treated_count: 1, control_count: 8, pre_period_count: 5, post_period_count: 1}
    warn_below: {control_count: 19, pre_period_count: 10}
    choose_when:
      - at_least: {treated_count: 1}
        at_most: {treated_count: 1}
        because: {zh: 只有一个处理县，聚类标准误不成立, en: "one county is treated, and clustered errors would be invalid"}
    diagnostics: &of_synthesis
      pre_trend: &replaced {when: false, that: true, otherwise: warn}
      treated_clusters: *replaced
      placebo:
        name: {zh: 安慰剂检验, en: Placebo}
        that: result.placebo.p_value <= 0.12
        measured:
          zh: 按实施后与实施前的差距之比排位，p = {{ result.placebo.p_value | number(3) }}，应不高于 0.12
          en: p = {{ result.placebo.p_value | number(3) }} by the ratio of the gaps after and before, and must be 0.12 or less
        message:
          zh: 不少没有实施政策的县也出现了同样大的偏离，无法把它归于政策。
          en: Many counties without the policy stray as far, so the gap cannot be put down to it.
      pre_fit:
        name: {zh: 实施前的拟合, en: Fit before the policy}
        that: result.pre_fit.rmse <= result.pre_fit.noise
        measured:
          zh: 均方根误差 {{ result.pre_fit.rmse | number }}，应不超过对照县逐期变动的标准差 {{ result.pre_fit.noise | number }}
          en: error {{ result.pre_fit.rmse | number }}, and must not pass the controls' usual change from period to period, {{ result.pre_fit.noise | number }}
        message:
          zh: 对照县合成不出处理县在实施前的走势，实施后的差距不能当作效果。
          en: The controls cannot reproduce the treated path before the policy, so the gap after it is no effect.
  synthetic_control:
    name: {zh: 合成控制法, en: Synthetic control}
    description:
      zh: 给对照县加权，使其在实施前最贴近处理县；效应是实施后的平均差距。标准误来自把对照县逐一假作处理县的安慰剂估计。
      en: >-
        Weighs the controls to match the treated before the policy. The effect is the mean gap after it, and its
        standard error comes from placebos that take each control in turn for treated.
    route_terms: [合成控制, synthetic control]
    required_request_fields: [treatment_field, policy_time]
    optional_request_fields: [cohort_field]
    minimum_shape: *for_synthesis
    warn_below: {control_count: 19, pre_period_count: 10}
    diagnostics: *of_synthesis

diagnostics:
  pre_trend:
    name: {zh: 事前趋势, en: Pre-trends}
    when: result.pre_trend.reliable | default(false)
    that: result.pre_trend.p_value >= 0.05
    measured: {zh: "p = {{ result.pre_trend.p_value | number(3) }}，应不低于 0.05", en: "p = {{ result.pre_trend.p_value | number(3) }}, and must be 0.05 or more"}
    message:
      zh: 政策实施前两组的走势已有显著差异，估计值不能当作政策的效果。
      en: The groups were already diverging before the policy, so the estimate cannot be taken as its effect.
  placebo:
    name: {zh: 安慰剂检验, en: Placebo}
    when: result.placebo.p_value | default(none) is not none
    that: result.placebo.p_value >= 0.05
    measured:
      zh: 实施前测得的“效应”为 {{ result.placebo.estimate | number }}，p = {{ result.placebo.p_value | number(3) }}，应不低于 0.05
      en: an "effect" of {{ result.placebo.estimate | number }} before the policy; p = {{ result.placebo.p_value | number(3) }}, and must be 0.05 or more
    message:
      zh: 在还没有政策的时候，同样的方法也测出了效应。
      en: The same method finds an effect where there was no policy yet.
  comparability:
    name: {zh: 对照县的可比性, en: Comparability of the controls}
    when: result.comparability is defined
    that: result.comparability.share_in_range >= 0.5
    measured:
      zh: 实施前 {{ (100 * result.comparability.share_in_range) | number(0) }}% 的处理县处在对照县的取值范围内，应不低于 50%
      en: before the policy {{ (100 * result.comparability.share_in_range) | number(0) }}% of the treated lay within the controls' range, and 50% must
    message:
      zh: 对照县与处理县差别太大，难以代表处理县本来的走势。
      en: The controls are too unlike the treated to show what would have become of them.
  treated_clusters:
    name: {zh: 处理组的个数, en: Number of treated clusters}
    that: result.treated_clusters >= 5
    measured: {zh: "{{ result.treated_clusters }} 个，应不少于 5 个", en: "{{ result.treated_clusters }}, and must be 5 or more"}
    message:
      zh: 处理组太少，标准误和 p 值不可信。实施前的期数够多时，可改用 synthetic_did。
      en: With so few, the standard error and p-value are unreliable. With enough earlier periods, use synthetic_did.
  few_clusters:
    name: {zh: 聚类个数, en: Number of clusters}
    when: result.error_clusters is defined
    that: result.error_clusters >= 40
    otherwise: warn
    measured: {zh: "{{ result.error_clusters }} 个，宜不少于 40 个", en: "{{ result.error_clusters }}, where 40 are advised"}
    message: {zh: 聚类标准误往往偏小，宜另用野自助法核对。, en: Clustered errors tend to be too small. Check them with a wild cluster bootstrap.}

finding:
  zh: |
    {% set effect = result.effect %}
    {% set target = result.request.target_metric %}
    {% set tested = result.pre_trend.reliable | default(false) %}
    {{ result.method_name }}估计，政策对{{ result.labels[target] }}{{ "（取对数）" if result.effect_percent is defined }}的平均效应为 {{ effect.estimate | number }}{{ " " ~ result.units[target] if result.units[target] }}（标准误 {{ effect.std_error | number }}，95% 置信区间 {{ effect.ci_low | number }} 至 {{ effect.ci_high | number }}）{{ ("，即约" ~ ("降低 " if effect.estimate < 0 else "提高 ") ~ result.effect_percent | abs | number(1) ~ "%") if result.effect_percent is defined }}。
    {% if result.pre_fit is defined %}
    按安慰剂排位，处理县实施后的偏离 p = {{ result.placebo.p_value | number(3) }}（共 {{ result.placebo.count }} 个安慰剂），在 5% 水平上{{ "显著" if result.placebo.p_value <= 0.05 else "不显著" }}；上面的区间只是近似。
    {% elif effect.ci_low > 0 or effect.ci_high < 0 %}
    区间不含 0：与对照县相比，处理县的该指标显著{{ "更低" if effect.estimate < 0 else "更高" }}。
    {% else %}
    区间包含 0：这份数据不足以判断政策是否有效果。
    {% endif %}
    估计基于 {{ result.shape.treated_count }} 个处理县和 {{ result.shape.control_count }} 个对照县{{ ("；事前趋势检验未发现显著差异（p = " ~ result.pre_trend.p_value | number(3) ~ "）") if tested }}。
  en: |
    {% set effect = result.effect %}
    {% set target = result.request.target_metric %}
    {% set tested = result.pre_trend.reliable | default(false) %}
    {{ result.method_name }} puts the policy's average effect on {{ "the logarithm of " if result.effect_percent is defined }}{{ result.labels[target] }}{{ " (" ~ result.units[target] ~ ")" if result.units[target] }} at {{ effect.estimate | number }} (standard error {{ effect.std_error | number }}; 95% interval {{ effect.ci_low | number }} to {{ effect.ci_high | number }}){{ (", a " ~ ("fall" if effect.estimate < 0 else "rise") ~ " of about " ~ result.effect_percent | abs | number(1) ~ "%") if result.effect_percent is defined }}.
    {% if result.pre_fit is defined %}
    Ranked among {{ result.placebo.count }} placebos, the gap has p = {{ result.placebo.p_value | number(3) }}, which is {{ "" if result.placebo.p_value <= 0.05 else "not " }}significant at 5%. The interval is only approximate.
    {% elif effect.ci_low > 0 or effect.ci_high < 0 %}
    The interval excludes zero: relative to the controls, the treated counties ended up significantly {{ "lower" if effect.estimate < 0 else "higher" }}.
    {% else %}
    The interval includes zero: this data cannot tell whether the policy had an effect.
    {% endif %}
    It rests on {{ result.shape.treated_count }} treated and {{ result.shape.control_count }} control counties{{ (", whose trends before the policy do not differ significantly (p = " ~ result.pre_trend.p_value | number(3) ~ ")") if tested }}.

limits:
  - zh: 估计假定：若没有政策，处理县与对照县的走势会保持平行。事前趋势检验通过，并不能证明这一点。
    en: The estimate assumes that, without the policy, both groups would have moved in parallel. A pre-trend test that passes does not prove it.
  - zh: 估计还假定对照县不受政策影响，且同期没有只作用于处理县的其他变化。
    en: It also assumes that the policy did not spill over to the controls, and that nothing else changed for the treated counties alone.
  - zh: 若政策是按省或市统一实施的，按县计算的标准误会偏小；请用 cluster_field 按省或市聚类。
    en: If the policy was decided for whole provinces or states, errors computed by county are too small. Cluster by those with cluster_field.
