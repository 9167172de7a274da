# yaml-language-server: $schema=../schemas/model-spec.json
model_family_id: regression
name: {zh: 回归分析, en: Regression}
route_terms: [回归, 回归分析, 回归模型, 回归系数, 边际效应, 线性模型, regression, regress, linear model, marginal effect, controlling for]
unavailable_terms: [分位数回归, 逻辑回归, 岭回归, 门槛回归, 中介效应, GMM, quantile regression, logistic regression, ridge regression,
                    threshold regression, logit, probit, tobit, lasso]
ignore_phrases: [人才回归, 人口回归, 乡贤回归, 企业回归, 产业回归, 资本回归, 回归家乡, 回归正常, 回归常态, 回归本源, 回归理性, 回归工程,
                 回归经济, 香港回归, 澳门回归]

fields:
  target_metric:
    type: metric
    label: {zh: 被解释的指标, en: the metric to explain}
    from_question: true
    cues: ["regress {}", "regression of {}", "explain {}", "对{}的影响", "对{}的作用", "对{}的效应", "对{}有", "解释{}",
           "影响{}", "effect * on {}", "impact * on {}", "affect {}"]
  feature_metrics:
    type: metrics
    label: {zh: 解释变量, en: the metrics that explain it}
    from_question: true
  target_scale:
    type: text
    label: {zh: 被解释指标取原值还是对数, en: whether the target is taken as it is or as its logarithm}
    choices: [level, log]
    phrases:
      log: ["log {target_metric}", "log of {target_metric}", "logarithm of {target_metric}", "ln {target_metric}",
            "log({target_metric})", "ln({target_metric})", "对数{target_metric}", "{target_metric}的对数", "{target_metric}取对数"]
  effects:
    type: text
    label: {zh: 固定效应, en: the fixed effects}
    choices: [entity, two_way]
    phrases:
      entity: [单向固定效应, 只控制个体, 仅个体固定效应, one-way fixed effects, only county fixed effects, county fixed effects only,
               only entity fixed effects, entity fixed effects only, only county effects, county effects only]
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
  endogenous:
    type: metrics
    label: {zh: 内生的解释变量, en: the explanatory metrics that are endogenous}
  instruments:
    type: metrics
    label: {zh: 工具变量, en: the instruments}
    cues: ["{}作为工具", "{}为工具", "{}作工具", "{} as an instrument", "{} as the instrument", "{} as instruments",
           "instrumented by {}"]

required_request_fields: [target_metric]
optional_request_fields: [model_method, target_scale, std_errors, cluster_field]
minimum_shape: {metric_count: 2, residual_df: 5}
warn_below: {rows_per_coefficient: 10}

default_method: ols
methods:
  ols:
    name: {zh: 普通最小二乘回归, en: Ordinary least squares}
    description:
      zh: 把全部行合在一起做带截距的线性回归。
      en: A linear regression with an intercept, on all rows pooled.
    route_terms: [最小二乘, OLS, least squares]
    required_request_fields: [feature_metrics]
    defaults: {std_errors: classical}
  fixed_effects:
    name: {zh: 固定效应回归, en: Fixed-effects regression}
    description:
      zh: 扣除各县（two_way 时还有各年）的固定效应后做线性回归，只利用各县自身随时间的变化。R² 为组内 R²。
      en: >-
        A linear regression once each county's own level, and with two_way each year's, is removed. It uses only
        change within counties, and its R² is the within R².
    route_terms: [固定效应, 面板回归, fixed effects, panel regression, TWFE]
    required_request_fields: [feature_metrics]
    optional_request_fields: [effects]
    defaults: {effects: two_way, std_errors: cluster}
    minimum_shape: {county_count: 5, period_count: 2}
  random_effects:
    name: {zh: 随机效应回归, en: Random-effects regression}
    description:
      zh: 把各县的效应视为与解释变量无关的随机量，用 Swamy-Arora 方差作广义最小二乘估计。
      en: Takes each county's effect to be random and unrelated to the other metrics, and fits by generalised least squares with Swamy and Arora's variances.
    route_terms: [随机效应, 豪斯曼, Hausman, random effects]
    required_request_fields: [feature_metrics]
    defaults: {std_errors: classical}
    minimum_shape: {county_count: 4, period_count: 2}
    warn_below: {county_count: 30}
    diagnostics:
      hausman:
        name: {zh: Hausman 检验, en: Hausman test}
        when: result.hausman is defined
        that: result.hausman.p_value >= 0.05
        measured: {zh: "p = {{ result.hausman.p_value | number(3) }}，应不低于 0.05", en: "p = {{ result.hausman.p_value | number(3) }}, and must be 0.05 or more"}
        message:
          zh: 各县的效应与解释变量相关，随机效应的估计有偏。请改用 fixed_effects。
          en: The county effects go with the other metrics, so these estimates are biased. Use fixed_effects.
  iv:
    name: {zh: 工具变量回归, en: Instrumental-variable regression}
    description:
      zh: 两阶段最小二乘：只利用内生变量中可由工具变量解释的那部分变化。
      en: Two-stage least squares, which uses only the part of each endogenous metric that the instruments explain.
    route_terms: [工具变量, 两阶段最小二乘, 2SLS, instrumental variable, two-stage least squares, IV regression, IV估计, IV回归,
                  作为工具, as an instrument, as the instrument, as instruments, instrumented by]
    required_request_fields: [endogenous, instruments]
    optional_request_fields: [feature_metrics, effects]
    defaults: {std_errors: classical}
    minimum_shape: {row_count: 30}
    diagnostics:
      weak_instruments:
        name: {zh: 工具变量的强度, en: Strength of the instruments}
        when: result.first_stage_f is not none
        that: result.first_stage_f >= 10
        measured: {zh: "第一阶段 F = {{ result.first_stage_f | number(1) }}，应不低于 10", en: "first-stage F = {{ result.first_stage_f | number(1) }}, and must be 10 or more"}
        message: {zh: 工具变量太弱，估计值有偏，区间也不可信。, en: "With weak instruments the estimate is biased, and its interval unreliable."}
      overidentification:
        name: {zh: 过度识别检验, en: Agreement of the instruments}
        when: result.sargan is defined
        that: result.sargan.p_value >= 0.05
        otherwise: warn
        measured: {zh: "Sargan p = {{ result.sargan.p_value | number(3) }}", en: "Sargan p = {{ result.sargan.p_value | number(3) }}"}
        message: {zh: 各工具变量给出的答案不一致，至少有一个可能无效。, en: "The instruments give different answers, so at least one may be invalid."}
    limits:
      - zh: 只有当工具变量仅通过内生变量影响结果时，估计才成立；数据无法证明这一点。
        en: The estimate holds only if the instruments affect the outcome through the endogenous metrics alone. No data can prove that.

diagnostics:
  few_clusters:
    name: {zh: 聚类个数, en: Number of clusters}
    when: result.error_clusters is defined
    that: result.error_clusters >= 40
    otherwise: warn
    measured: {zh: "{{ result.error_clusters }} 个，宜不少于 40 个", en: "{{ result.error_clusters }}, where 40 are advised"}
    message: {zh: 聚类标准误往往偏小，宜另用野自助法核对。, en: Clustered errors tend to be too small. Check them with a wild cluster bootstrap.}

finding:
  zh: |
    {% set target = result.labels[result.request.target_metric] ~ ("的对数" if result.request.target_scale | default("") == "log") %}
    {{ result.method_name }}使用 {{ result.shape.county_count }} 个县的 {{ result.n_obs | number }} 行数据，被解释变量为{{ target }}，R² 为 {{ result.r_squared | number(3) }}。
    {% set told = result.request.endogenous | default(result.coefficients) | select("in", result.coefficients) | reject("eq", "intercept") | list %}
    {% for name in told[:5] %}
    {% set one = result.coefficients[name] %}
    其他变量不变时，{{ result.labels[name] }}每高 1 {{ result.units[name] | default("个单位") }}，{{ target }}平均{{ "低" if one.estimate < 0 else "高" }} {{ one.estimate | abs | number }}{{ " " ~ result.units[result.request.target_metric] if result.units[result.request.target_metric] }}（系数 {{ one.estimate | number }}，标准误 {{ one.std_error | number }}）{{ "" if one.p_value is none else "，在 5% 水平上显著" if one.p_value < 0.05 else "，在 5% 水平上不显著" }}。
    {% endfor %}
    {{ "只有工具变量有效时，才可以作因果解释。" if result.model_method == "iv" else "这些是相关关系，不是因果效应。" }}
  en: |
    {% set target = ("the logarithm of " if result.request.target_scale | default("") == "log") ~ result.labels[result.request.target_metric] %}
    {{ result.method_name }} on {{ result.n_obs | number }} rows from {{ result.shape.county_count }} counties explains {{ target }} with an R² of {{ result.r_squared | number(3) }}.
    {% set told = result.request.endogenous | default(result.coefficients) | select("in", result.coefficients) | reject("eq", "intercept") | list %}
    {% for name in told[:5] %}
    {% set one = result.coefficients[name] %}
    Other things equal, one more unit of {{ result.labels[name] }}{{ " (" ~ result.units[name] ~ ")" if result.units[name] }} goes with a change of {{ one.estimate | number }}{{ " (" ~ result.units[result.request.target_metric] ~ ")" if result.units[result.request.target_metric] }} in {{ target }}, with a standard error of {{ one.std_error | number }}{{ "" if one.p_value is none else "; this is significant at 5%" if one.p_value < 0.05 else "; this is not significant at 5%" }}.
    {% endfor %}
    {{ "These are causal effects only if the instruments are valid." if result.model_method == "iv" else "These are associations, not causal effects." }}

limits:
  - zh: 回归系数表示相关关系。遗漏的变量或反向的影响都可能造成同样的结果。
    en: A coefficient shows association. An omitted variable, or influence in the other direction, could give the same result.
  - zh: 模型假定关系是线性的；规模很大的少数县可能主导结果。
    en: The model takes the relation to be linear, and a few very large counties can dominate it.
