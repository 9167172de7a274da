# yaml-language-server: $schema=../schemas/model-spec.json
model_family_id: forecasting
name: {zh: 趋势预测, en: Forecasting}
route_terms: [预测, 趋势外推, 外推, 预估未来, 预计未来, 将达到多少, 会达到多少, forecast, predict, prediction, projection, extrapolate,
              years ahead]
unavailable_terms: [神经网络, 随机森林, 向量自回归, 季节调整, LSTM, Prophet, XGBoost, ARIMAX, Holt-Winters, neural network,
                    random forest, vector autoregression]
priority: 1

fields:
  target_metric:
    type: metric
    label: {zh: 要预测的指标, en: the metric to forecast}
    from_question: true
  target_period:
    type: period
    label: {zh: 预测到哪一期, en: the last period to forecast}
    from_question: true
  order:
    type: list
    label: {zh: ARIMA 的阶数 p、d、q, en: "ARIMA's p, d and q"}
    cues: ["ARIMA({})", "SARIMA({})"]
  seasonal_order:
    type: list
    label: {zh: 季节部分的阶数 P、D、Q, en: "the seasonal P, D and Q"}
    cues: [")({})", ")×({})", ")x({})"]
    must_be_used: true

required_request_fields: [target_metric]
optional_request_fields: [model_method, horizon, target_period]
minimum_shape: {county_count: 1, period_count: 4, metric_count: 1}
warn_below: {periods_per_step: 3}

default_method: auto
methods:
  auto:
    name: {zh: 组合预测, en: A blend of trends}
    description:
      zh: 取平均增量、增量中位数、Theta 和 Holt 四种预测的中位数；区间按组合自身的回测误差校准。
      en: The median of four forecasts, by the mean change, the median change, theta and Holt's method. Its interval is calibrated on its own backtest errors.
    minimum_shape: {period_count: 5}
    warn_below: {period_count: 10}
  drift:
    name: {zh: 漂移法, en: Drift}
    description: {zh: 从最后一期起，每期加上历史的平均增量。, en: Adds the mean change so far to the last value for each period ahead.}
    route_terms: [漂移法, 随机游走, drift method, with drift, random walk]
    minimum_shape: {period_count: 5}
    warn_below: {period_count: 10}
    limits: &narrow
      - zh: 这是教科书式的区间，实践中往往偏窄；auto 的区间经过回测校准。
        en: This is the textbook interval, which is usually too narrow. That of auto is calibrated on a backtest.
  theta:
    name: {zh: Theta 法, en: The theta method}
    description: {zh: 简单指数平滑，再加上线性趋势斜率的一半。, en: "Simple exponential smoothing, plus half the slope of the linear trend."}
    route_terms: [Theta法, Theta模型, 用Theta, theta method, theta model]
    minimum_shape: {period_count: 5}
    warn_below: {period_count: 10}
    limits: *narrow
  ets:
    name: {zh: Holt 指数平滑, en: Holt's exponential smoothing}
    description: {zh: "带加性趋势、不衰减的指数平滑，即 ETS(A,A,N)。", en: "Exponential smoothing with an additive, undamped trend: ETS(A,A,N)."}
    route_terms: [指数平滑, Holt, exponential smoothing, ETS model, with ETS, 用ETS]
    minimum_shape: {period_count: 10}
    warn_below: {period_count: 15}
    limits: *narrow
  arima:
    name: {zh: ARIMA 模型, en: ARIMA}
    description: {zh: 差分后用精确极大似然估计 ARMA 模型。, en: "Differences the series, and fits an ARMA model by exact likelihood."}
    route_terms: [ARIMA, ARMA, SARIMA, 季节ARIMA, seasonal ARIMA, Box-Jenkins]
    optional_request_fields: [order, seasonal_order]
    defaults: {order: [1, 1, 0]}
    minimum_shape: {periods_beyond_order: 10}
    warn_below: {period_count: 30}
    limits: *narrow
  seasonal_naive:
    name: {zh: 沿用上年同期值, en: The seasonal naive method}
    description: {zh: 每一期都取最近一年同一期的数值。, en: Each period repeats the same one of the latest year.}
    route_terms: [季节朴素, 季节性朴素, 沿用上年同期, seasonal naive, seasonal naïve]
    limits: *narrow
  gm11:
    name: {zh: "灰色预测 GM(1,1)", en: "The grey model GM(1,1)"}
    description: {zh: 对累加序列拟合指数曲线，不作残差修正，没有区间。, en: Fits an exponential curve to the running sum. It has no interval.}
    route_terms: [灰色预测, 灰色模型, "GM(1,1)", GM11, grey model, grey forecast]
    diagnostics:
      long_horizon:
        name: {zh: 预测期数, en: Horizon}
        that: result.horizon <= 3
        otherwise: warn
        measured: {zh: "{{ result.horizon }} 期，宜不超过 3 期", en: "{{ result.horizon }} periods, where 3 at most are advised"}
        message: {zh: 此模型总是按指数增长外推。, en: This model always extrapolates exponentially.}

diagnostics:
  hidden_seasons:
    name: {zh: 季节性, en: Seasons}
    that: result.seasons.known and not result.seasons.ignored | default(false)
    measured:
      zh: >-
        {{ '不足两年，看不出有没有' if not result.seasons.known else '序列有季节性，而模型没有' if result.seasons.ignored | default(false)
           else '模型含有序列的季节性' if result.seasons.count > 1 else '没有发现季节性' }}
      en: >-
        {{ 'under two years cannot show them' if not result.seasons.known
           else 'the series has them, and the model does not' if result.seasons.ignored | default(false)
           else 'the model has those of the series' if result.seasons.count > 1 else 'none were found' }}
    message: {zh: 漏掉季节起伏的预测可能相差很远。, en: A forecast that misses the seasons can be far off.}
  no_better_than_naive:
    name: {zh: 优于沿用上期值, en: Better than the naive forecast}
    when: result.backtest is not none
    that: result.backtest.mae <= result.backtest.naive_mae
    otherwise: warn
    measured:
      zh: 回测平均绝对误差 {{ result.backtest.mae | number }}，沿用上期值为 {{ result.backtest.naive_mae | number }}
      en: backtest error {{ result.backtest.mae | number }}, against {{ result.backtest.naive_mae | number }}
    message: {zh: 在这条序列上，假定数值不变反而更准。, en: On this series it would have been better to assume no change.}

finding:
  zh: |
    {% set target = result.request.target_metric %}
    {% set unit, word = result.units[target], " 年" if result.last.period | string | length == 4 else " 期" %}
    {% set period, end = result.forecasts | items | last %}
    {{ result.names[result.entity] }}的{{ result.labels[target] }}在 {{ result.last.period }}{{ word }}为 {{ amount(result.last.value, unit) }}；采用“{{ result.method_name }}”，{{ period }}{{ word }}的预测值为 {{ amount(end.point, unit) }}{{ "（95% 区间 " ~ amount(end.lower, unit) ~ " 至 " ~ amount(end.upper, unit) ~ "）" if end.lower is not none }}。
    {% if result.backtest %}
    从最近 {{ result.backtest.origins }} 个起点回测，平均误差（sMAPE）为 {{ result.backtest.smape | number(1) }}%，沿用{{ "上年同期" if result.seasons.count > 1 else "上期" }}值为 {{ result.backtest.naive_smape | number(1) }}%。
    {% endif %}
  en: |
    {% set target = result.request.target_metric %}
    {% set unit = result.units[target] %}
    {% set period, end = result.forecasts | items | last %}
    {{ result.labels[target] }} in {{ result.names[result.entity] }} was {{ amount(result.last.value, unit) }} in {{ result.last.period }}. {{ result.method_name }} forecasts {{ amount(end.point, unit) }} in {{ period }}{{ ", with a 95% interval from " ~ amount(end.lower, unit) ~ " to " ~ amount(end.upper, unit) if end.lower is not none }}.
    {% if result.backtest %}
    In a backtest from {{ result.backtest.origins }} earlier period{{ "s" if result.backtest.origins > 1 }} it erred by {{ result.backtest.smape | number(1) }}% (sMAPE), and {{ "the same period of the last year" if result.seasons.count > 1 else "the last value" }} by {{ result.backtest.naive_smape | number(1) }}%.
    {% endif %}

limits:
  - zh: 预测只是历史走势的延续，不含政策变化、重大项目或口径调整。金额按现价计。
    en: A forecast only continues the past. It knows nothing of new policies, large projects or changed definitions, and money is at current prices.
