# yaml-language-server: $schema=../schemas/model-spec.json
model_family_id: regression
name: {zh: 回归分析, en: Regression}
route_terms: [回归, 回归分析, 回归模型, 回归系数, 边际效应, 线性模型, regression, regress, linear model, marginal effect, controlling for]
unavailable_terms: [随机效应, 工具变量, 两阶段最小二乘, 分位数回归, 逻辑回归, 空间回归, 岭回归, random effects,
                    instrumental variable, 2SLS, GMM, quantile regression, logistic regression, spatial regression,
                    ridge regression, logit, probit, lasso]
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
  effects:
    type: text
    label: {zh: 固定效应, en: the fixed effects}
    choices: [entity, two_way]
  std_errors:
    type: text
    label: {zh: 标准误, en: the standard errors}
    choices: [classical, hc1, cluster]

required_request_fields: [target_metric, feature_metrics]
optional_request_fields: [model_method, target_scale, std_errors]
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
    defaults: {std_errors: classical}
  fixed_effects:
    name: {zh: 固定效应回归, en: Fixed-effects regression}
    description:
      zh: 扣除各县（two_way 时还有各年）的固定效应后做线性回归，只利用各县自身随时间的变化。R² 为组内 R²。
      en: >-
        A linear regression once each county's own level, and with two_way each year's, is removed. It uses only
        change within counties, and its R² is the within R².
    route_terms: [固定效应, 面板回归, fixed effects, panel regression, TWFE]
    optional_request_fields: [effects]
    defaults: {effects: two_way, std_errors: cluster}
    minimum_shape: {county_count: 5, period_count: 2}

finding:
  zh: |
    {% set target = result.labels[result.request.target_metric] ~ ("的对数" if result.request.target_scale | default("") == "log") %}
    {{ result.method_name }}使用 {{ result.shape.county_count }} 个县的 {{ result.n_obs | number }} 行数据，被解释变量为{{ target }}，R² 为 {{ result.r_squared | number(3) }}。
    {% for name, one in (result.coefficients | items | rejectattr("0", "eq", "intercept") | list)[:5] %}
    其他变量不变时，{{ result.labels[name] }}每高 1 {{ result.units[name] | default("个单位") }}，{{ target }}平均{{ "低" if one.estimate < 0 else "高" }} {{ one.estimate | abs | number }}{{ " " ~ result.units[result.request.target_metric] if result.units[result.request.target_metric] }}（系数 {{ one.estimate | number }}，标准误 {{ one.std_error | number }}）{{ "" if one.p_value is none else "，在 5% 水平上显著" if one.p_value < 0.05 else "，在 5% 水平上不显著" }}。
    {% endfor %}
    这些是相关关系，不是因果效应。
  en: |
    {% set target = ("the logarithm of " if result.request.target_scale | default("") == "log") ~ result.labels[result.request.target_metric] %}
    {{ result.method_name }} on {{ result.n_obs | number }} rows from {{ result.shape.county_count }} counties explains {{ target }} with an R² of {{ result.r_squared | number(3) }}.
    {% for name, one in (result.coefficients | items | rejectattr("0", "eq", "intercept") | list)[:5] %}
    Other things equal, one more unit of {{ result.labels[name] }}{{ " (" ~ result.units[name] ~ ")" if result.units[name] }} goes with a change of {{ one.estimate | number }}{{ " (" ~ result.units[result.request.target_metric] ~ ")" if result.units[result.request.target_metric] }} in {{ target }}, with a standard error of {{ one.std_error | number }}{{ "" if one.p_value is none else "; this is significant at 5%" if one.p_value < 0.05 else "; this is not significant at 5%" }}.
    {% endfor %}
    These are associations, not causal effects.

limits:
  - zh: 回归系数表示相关关系。遗漏的变量或反向的影响都可能造成同样的结果。
    en: A coefficient shows association. An omitted variable, or influence in the other direction, could give the same result.
  - zh: 模型假定关系是线性的；规模很大的少数县可能主导结果。
    en: The model takes the relation to be linear, and a few very large counties can dominate it.
