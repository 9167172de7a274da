# yaml-language-server: $schema=../schemas/model-spec.json
model_family_id: anomaly_detection
name: {zh: 异常检测, en: Anomaly detection}
route_terms: [异常检测, 异常识别, 异常值检测, 异常值识别, 异常值, 异常点, 离群, 识别异常, 检测异常, anomaly, anomalies, anomalous,
              anomaly detection, outlier]
unavailable_terms: [孤立森林, 单类支持向量机, 自编码器, isolation forest, one-class SVM, autoencoder]

fields:
  target_metric:
    type: metric
    label: {zh: 要检查的指标, en: the metric to examine}
  feature_metrics:
    type: metrics
    label: {zh: 要一并检查的指标, en: the metrics to examine together}
    from_question: true
  threshold:
    type: number
    label: {zh: 得分超过多少算异常, en: the score beyond which a county is flagged}
    cues: ["阈值{}", "阈值为{}", "得分超过{}", "分数超过{}", "score above {}", "score over {}", "score beyond {}", "threshold {}", "threshold of {}"]
  neighbor_count:
    type: integer
    label: {zh: 近邻个数, en: how many nearest counties to compare with}

optional_request_fields: [model_method, threshold]
minimum_shape: {county_count: 8, period_count: 1, metric_count: 1}

default_method: robust_z
methods:
  robust_z:
    name: {zh: 稳健 Z 分数, en: Robust z-scores}
    description:
      zh: 得分是与中位数的差距，以中位数绝对偏差折算的标准差为单位。
      en: The score is the distance from the median, in standard deviations as the median absolute deviation gives them.
    route_terms: [稳健Z, Z分数, Z值, 中位数绝对偏差, robust z, z-score, median absolute deviation]
    required_request_fields: [target_metric]
    optional_request_fields: [feature_metrics]
    defaults: {threshold: 3.5}
    warn_below: {county_count: 20}
    choose_when:
      - at_most: {metric_count: 1}
        because: {zh: 只检查一项指标, en: one metric is examined}
  iqr:
    name: {zh: 四分位距法, en: The interquartile rule}
    description:
      zh: 得分是超出较近一个四分位数的距离，以四分位距为单位。
      en: The score is the distance beyond the nearer quartile, in interquartile ranges.
    route_terms: [四分位距, 箱线图法, IQR, interquartile, Tukey fences]
    required_request_fields: [target_metric]
    optional_request_fields: [feature_metrics]
    defaults: {threshold: 1.5}
    warn_below: {county_count: 20}
  mahalanobis:
    name: {zh: 马氏距离, en: Mahalanobis distance}
    description:
      zh: 得分是到均值的马氏距离的平方；默认阈值是卡方分布的 97.5% 分位点。
      en: The score is the squared distance from the mean, allowing for correlations. The default threshold is the 97.5% point of chi-squared.
    route_terms: [马氏距离, Mahalanobis]
    required_request_fields: [feature_metrics]
    optional_request_fields: [target_metric]
    warn_below: {rows_per_metric: 10}
    choose_when:
      - at_least: {metric_count: 2}
        because: {zh: 要一并检查多项指标, en: several metrics are examined together}
    limits:
      - zh: 异常者本身会放大协方差，可能互相掩盖。
        en: Outliers inflate the covariance, and can hide one another.
  lof:
    name: {zh: 局部离群因子, en: The local outlier factor}
    description:
      zh: 指标标准化后，得分是近邻的平均密度与自身密度之比。
      en: On standardised metrics, the score is the mean density of a county's nearest others over its own.
    route_terms: [局部离群因子, 局部异常因子, LOF, local outlier factor]
    required_request_fields: [feature_metrics]
    optional_request_fields: [target_metric, neighbor_count]
    defaults: {threshold: 1.5}
    minimum_shape: {county_count: 10}
    diagnostics:
      few_neighbors:
        name: {zh: 近邻个数, en: Number of neighbours}
        that: result.neighbor_count >= 10
        otherwise: warn
        measured: {zh: "{{ result.neighbor_count }} 个，宜不少于 10 个", en: "{{ result.neighbor_count }}, where 10 are advised"}
        message: {zh: 得分会很不稳定。, en: The scores are unstable.}

finding:
  zh: |
    {% set order = result.names | list %}
    按{{ result.method_name }}检查 {{ result.n_obs }} 个县{{ " " ~ result.span ~ " 期" if result.span }}的{{ result.labels | items | map(attribute="1") | join("、") }}，{{ "有 " ~ result.flagged_count ~ " 个" if result.flagged else "没有一个" }}超过阈值 {{ result.threshold | number }}。
    偏离最大的是{% for code in order[:3] %}{{ result.names[code] }}（得分 {{ result.scores[code] | number }}）{{ "。" if loop.last else "、" }}{% endfor +%}
    {% if result.focus %}
    {{ result.names[result.focus] }}得分 {{ result.scores[result.focus] | number }}，{{ "属于" if result.focus in result.flagged else "不属于" }}异常。
    {% endif %}
  en: |
    {% set order = result.names | list %}
    Of {{ result.n_obs }} counties{{ " in " ~ result.span if result.span }}, examined on {{ result.labels | items | map(attribute="1") | join(", ") }}, {{ result.flagged_count if result.flagged else "none" }} passed the threshold of {{ result.threshold | number }}.
    The furthest out, with their scores, are {% for code in order[:3] %}{{ result.names[code] }} ({{ result.scores[code] | number }}){{ "." if loop.last else ", " }}{% endfor +%}
    {% if result.focus %}
    {{ result.names[result.focus] }} scores {{ result.scores[result.focus] | number }}, and is {{ "" if result.focus in result.flagged else "not " }}flagged.
    {% endif %}

limits:
  - zh: 异常不等于错误。对总量指标，被标出的往往只是大县。
    en: Unusual is not wrong. On totals, the flags mostly mark large places.
  - zh: 只比较同一期各县的数值，不检查随时间的变化。
    en: It compares counties' levels in one period, and does not look at change over time.
