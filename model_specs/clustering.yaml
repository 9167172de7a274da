# yaml-language-server: $schema=../schemas/model-spec.json
model_family_id: clustering
name: {zh: 聚类分析, en: Clustering}
route_terms: [聚类, 分成几类, 分为几类, 分几类, 分成三类, 分成四类, 分成五类, 分成3类, 分成4类, 分成5类,
              分为三类, 分为四类, 分为五类, 分为3类, 分为4类, 分为5类, 类型划分, 划分类型, 分群, cluster, clustering, cluster analysis, typology,
              segment the counties, group the counties, classify the counties]
unavailable_terms: [密度聚类, 谱聚类, 模糊聚类, 高斯混合, DBSCAN, spectral clustering, fuzzy clustering, Gaussian mixture, k-medoids]
ignore_phrases: [聚类标准误, 聚类稳健, 标准误聚类, 按县聚类, 按省聚类, 按市聚类, clustered standard errors, clustered errors,
                 cluster-robust, errors clustered, cluster the errors, cluster the standard errors, industrial cluster,
                 industry cluster, textile cluster, 层面聚类, 聚类到,
                 manufacturing cluster, supplier cluster]
# "A regression, clustered by province" is a regression.
priority: -1

fields:
  feature_metrics:
    type: metrics
    label: {zh: 用来分类的指标, en: the metrics to group by}
    from_question: true
  cluster_count:
    type: integer
    label: {zh: 类别数, en: how many clusters}
    cues: ["分成{}类", "分为{}类", "分{}类", "聚成{}类", "聚为{}类", "分成{}组", "分为{}组", "{}个类", "{} groups", "{} clusters", "{} types"]

required_request_fields: [feature_metrics]
optional_request_fields: [model_method, cluster_count]
minimum_shape: {county_count: 5, period_count: 1, metric_count: 2, varying_metric_count: 2, rows_per_cluster: 2}

default_method: kmeans
methods:
  kmeans:
    name: {zh: K 均值聚类, en: K-means}
    description:
      zh: 指标标准化后，从至少 100 个固定的起点出发，取类内离差平方和最小的划分。
      en: On standardised metrics, the split with the least sum of squares within clusters, from at least 100 fixed starts.
    route_terms: [K均值, K-均值, k-means, kmeans]
  ward:
    name: {zh: Ward 层次聚类, en: Ward's hierarchical clustering}
    description:
      zh: 指标标准化后，每次合并使类内离差平方和增加最少的两类。
      en: On standardised metrics, merges at each step the two clusters that add least to the sum of squares.
    route_terms: [层次聚类, 系统聚类, 离差平方和法, Ward法, Ward聚类, hierarchical clustering, Ward's method, Ward linkage, Ward clustering]

diagnostics:
  low_silhouette:
    name: {zh: 类别的区分度, en: Separation}
    that: result.silhouette >= 0.25
    otherwise: warn
    measured:
      zh: 轮廓系数 {{ result.silhouette | number(2) }}，宜不低于 0.25
      en: silhouette {{ result.silhouette | number(2) }}, where 0.25 is advised
    message: {zh: 各类别之间没有清楚的界线。, en: No clear line runs between the clusters.}

finding:
  zh: |
    {{ result.method_name }}把 {{ result.n_obs }} 个县分为 {{ result.cluster_count }} 类{{ "（类别数按轮廓系数选定）" if result.silhouettes is defined }}，轮廓系数 {{ result.silhouette | number(2) }}。
    {% for one in result.profiles[:8] %}
    第 {{ one.cluster }} 类有 {{ one.size }} 个县，以{{ result.names[one.typical[0]] }}为代表：{% for name, z in one.deviations | items %}{{ result.labels[name] }}{{ "很高" if z > 1.5 else "偏高" if z > 0.4 else "很低" if z < -1.5 else "偏低" if z < -0.4 else "居中" }}{{ "。" if loop.last else "，" }}{% endfor +%}
    {% endfor %}
    {% if result.focus %}
    {{ result.names[result.focus] }}属于第 {{ result.clusters[result.focus] }} 类。
    {% endif %}
  en: |
    {{ result.method_name }} sorts {{ result.n_obs }} counties into {{ result.cluster_count }} clusters{{ ", a count chosen by silhouette" if result.silhouettes is defined }}. The silhouette is {{ result.silhouette | number(2) }}.
    {% for one in result.profiles[:8] %}
    Cluster {{ one.cluster }} has {{ one.size }}, typified by {{ result.names[one.typical[0]] }}: {% for name, z in one.deviations | items %}{{ result.labels[name] }} is {{ "very high" if z > 1.5 else "high" if z > 0.4 else "very low" if z < -1.5 else "low" if z < -0.4 else "middling" }}{{ "." if loop.last else ", " }}{% endfor +%}
    {% endfor %}
    {% if result.focus %}
    {{ result.names[result.focus] }} is in cluster {{ result.clusters[result.focus] }}.
    {% endif %}

limits:
  - zh: 任何数据都能被分成几类；类别只是描述，编号按大小排列，不表示优劣。
    en: Any data can be split into clusters. They only describe, and are numbered by size, not by merit.
  - zh: 总量指标往往只是把少数大县与其余的县分开。
    en: Totals such as GDP mostly part a few giants from the rest.
