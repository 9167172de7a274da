model_family_id: inequality
name: {zh: 区域差距, en: Regional inequality}
route_terms: [基尼系数, 区域差距, Gini, inequality]

fields:
  target_metric: {type: metric, label: {zh: 要比较的指标, en: the metric to compare}, from_question: true}
required_request_fields: [target_metric]
minimum_shape: {county_count: 10, period_count: 2}

methods:
  gini:
    name: {zh: 基尼系数, en: Gini coefficient}
    description:
      zh: 逐期计算各县之间的基尼系数，不按人口加权。
      en: The Gini coefficient among counties in each period, not weighted by population.
    tool: gini

diagnostics:
  same_counties:
    name: {zh: 各期的县相同, en: The same counties in every period}
    that: result.share_complete >= 0.9
    measured:
      zh: "{{ figure(100 * result.share_complete, unit='%') }} 的县各期都有数据，应不低于 90%"
      en: "{{ figure(100 * result.share_complete, unit='%') }} have every period, and 90% must"
    message: {zh: 系数的变化可能只是因为县不同了。, en: The coefficient may have changed only because the counties did.}

finding:
  zh: >-
    {{ result.span }} 年，各县{{ result.labels[result.request.target_metric] }}的基尼系数
    由 {{ figure(result.gini.first, 3) }} 变为 {{ figure(result.gini.last, 3) }}。
  en: >-
    Over {{ result.span }}, the Gini coefficient of {{ result.labels[result.request.target_metric] }} among counties
    went from {{ figure(result.gini.first, 3) }} to {{ figure(result.gini.last, 3) }}.

limits:
  - {zh: 它只反映县与县之间的差距，不反映县内的差距。, en: "It measures the gaps between counties, not those within them."}
