# The words by which a question is read, in lower case. Those of a domain are in its catalogue's vocabulary.

# Years, by how far they lie from this one.
years_ago:
  0: [今年, 本年度, this year]
  1: [去年, last year]
  2: [前年, year before last]
years_ahead:
  1: [明年, 下一年, next year, coming year]
  2: [后年]
  10: [next decade, coming decade]
# Five-year plans that lie ahead, by their last year.
plans: {2030: [十五五], 2035: [十六五]}
latest_year: [最新一年, 最近一年, latest year, most recent year]
# 目前年… and 以前年… hold 前年 by chance.
before_a_chance_year: [目, 当, 之, 以, 此, 提]
# What may follow a year, in this order.
year_endings: [年, 度]
between_a_year_and_its_part: [的]
# What a span is counted in, and what stands before or after it.
years: [年, years, year]
periods: [期, periods]
quarters: [季度, 个季度, 季, quarters, quarter]
months: [个月, months, month]
# So many months ahead.
months_ahead:
  1: [下个月, 下月, next month]
  3: [下个季度, 下季度, 下一季度, next quarter]
before_a_span_ahead: [未来, 未来的, 今后, 往后, 接下来, 接下来的, next, coming, following]
after_a_span_ahead: [后, ahead, out, hence]
after_a_span_ago: [前, ago]
# Before these a four-digit number is an amount, unless one of the second list comes next, as in 人均.
amounts: [万, 亿, 元, 个, 人, 户, 家, 名, 亩, 吨, 条, 行, 项, 号, "%", million, billion, thousand, yuan, people, rows,
  percent]
never_after_an_amount: [均, 口]
# Spans and parts of a year, which no input holds.
unread_times: [季度, 上半年, 下半年, 月, 十二五, 十三五, 十四五, 十五五, q1, q2, q3, q4, quarter, month, years]

# These make another metric of the one that they touch.
before_a_metric: [人均, 户均, 亩均, 对数, log, ln]
after_a_metric: [的对数, 取对数, 率, 密度, 占比, 比重, 增速, 增长率, 增幅, growth, density, ratio, share, per]
# How a metric that the data lacks may end.
metric_endings: [率, 额, 量, 值, 数, 价, 业, 费]
# What may stand between a mention and such a metric.
between_mentions: [的, s, 和, 与, "、", and, ","]
# What may stand between a cue and its mention.
after_a_cue: [the, log, its, their, year, years, 年份]

# Before a name's ending these make it mean any entity, as in 各店.
determiners: 各全本该此每某个些的我邻他们么类等几有多少分按跨到与及或对在是把给从于以为大小强弱穷哪那这
# So does a word that ends in one of these, as in "the largest shop".
adjective_endings: [est, ed, ing, al]
# Before these a capitalised word describes something else, as in "the Hausman test".
described: [counties, cities, districts, regions, states, data, dataset, panel, table, file, policy, program, programme,
  pilot, act, law, reform, plan, test, method, model, estimator, estimate, error, errors, index, effect, style]
# What follows these is what the question is about.
asking: [了解, 评估, 评价, 分析, 看看, 看下, 查查, 查询, 说说, 介绍, 关于, 一下, 请问, 监测, 研究]
# Before these stands a policy or a cause.
causes: [政策, 项目, 试点, 改革, 措施, 计划, 方案, 模型, 方法, 数据, 对, 的效, 的影响, 的作用, 一下, 有没有, 是否]
# What these join to a name is a name.
pairs: [和, 与, 跟, 比, "、", 及, and]
# What may stand between a name and what is asked about it.
before_a_topic: [的, 在]
# A word between these two lists is a name: "how is … doing".
before_a_subject: [is, was, did, has, does, s, about]
after_a_subject: [do, doing, done, perform, performing, performed, fare, faring, grow, growing, rank]
# So is one after these, if a time or the end of the sentence follows.
about: [about, in]
# So is one between these, after a topic: "sales of … in".
before_an_owner: [of, in, for]
after_an_owner: [in, for]
# So is the first word of a question, before these.
after_an_opening: [in, ",", ":", "?"]
# In a question that names no entity, so are unknown words after one of the first list, if a mark or one of either follows.
before_a_place: [for, on, in, about, across, within, covering, regarding, concerning]
after_a_name: [and, please, only, with, by, since, from, during, this, last, now, again]
# So are those after an entity's noun and one of these: "the shops of …".
before_a_whole: [of, in]
# So are unknown words that end in one of these, or stand before one of the next.
after_a_place: [那边, 这边, 那里, 这里, 那儿, 一带, 境内]
regions: [belt, region, area, zone, delta, valley, basin, coast, corridor]

# What a model's question can make of a metric, with the words before or after it. Those `beside` it add a second term.
terms:
  - change: growth
    name: {zh: "{}增速", en: "{} growth"}
    formula: year_on_year({})
    before: [growth of, growth in, growth rate of, rate of growth of]
    after: [增速, 增长率, 增幅, 增长速度, 同比增速, 的增速, 的增长率, 的增幅, 的增长速度, growth, growth rate, growth rates]
  - change: difference
    name: {zh: "{}的增量", en: "change in {}"}
    formula: change({})
    before: [change in, changes in, change of, increase in, first difference of]
    after: [增量, 的增量, 的变化量, 的一阶差分]
  - change: real
    name: {zh: "实际{}", en: "real {}"}
    formula: "{} / (plain({deflator}) / 100)"
    before: [实际, 不变价, 不变价的, 可比价, real, deflated, inflation-adjusted]
    after: [的实际值, in real terms, at constant prices, adjusted for inflation]
  - change: log
    name: {zh: "{}的对数", en: "log {}"}
    formula: ln(plain({}))
    before: [对数, log, ln, log of, logarithm of, logged]
    after: [的对数, 取对数, 对数]
  - change: lag
    name: {zh: "滞后一期的{}", en: "lagged {}"}
    formula: lag({})
    before: [滞后, 滞后的, 滞后一期, 滞后一期的, 滞后1期, 滞后1期的, 滞后一年的, 上一期, 上一期的, lagged, lag of, one-year lag of, first lag of]
    after: [滞后一期, 滞后1期, 滞后一年, 滞后项, 的滞后项, 的滞后一期, 的一阶滞后, 的滞后值, lagged one year, lagged one period, lagged by one year]
    beside: [及其滞后项, 及其滞后一期, 及其一阶滞后, and its lag]
  - change: square
    name: {zh: "{}的平方", en: "{} squared"}
    formula: plain({}) ^ 2
    before: [square of]
    after: [的平方, 平方项, 的平方项, 二次项, 的二次项, squared]
    beside: [及其平方, 及其平方项, 及其二次项, and its square]
# Each would change a model's sample or what it estimates. Unless an input takes it, it stops the run.
changes_a_model: [交互项, 交乘项, 调节效应, 调节作用, 异质性, 缩尾, 截尾, 标准化, 一阶差分, 非线性, 倒U, U型, 三次项, 立方, 平方, 滞后, 提前一期, 时间趋势,
  趋势项, 加权, 子样本, 分样本, 分组, 分位数, 双向聚类, 弹性, 平衡面板, 极端值, 异常值, 移动平均, 不变价, 长期效应, 短期效应,
  interaction, interacted, interacting, moderating, moderation, heterogeneity, heterogeneous, winsorise, winsorize, winsorised, winsorized,
  winsorising, winsorizing, trimmed, trimming, standardised, standardized, first difference, first-differenced, nonlinear, non-linear,
  quadratic, cubic, cubed, squared, lagged, lag, time trend, linear trend, specific trend, weighted, weighting, subsample, sub-sample, subgroup,
  separately, quantile, two-way cluster, elasticity, balanced panel, outliers, moving average, in real terms, long-run, short-run, long run,
  short run, year fixed effects only, only year fixed effects, time fixed effects only, only time fixed effects, years earlier,
  years before, years later, 只控制年份, 只控制时间, 仅时间固定效应, 占全, 份额, 倒数, 波动率, 波动性, 平方根, share of, the rank of,  inverse of,
  reciprocal, square root, volatility]
# After a model's only metric, these ask for its rank in place of its value.
ranks_a_metric: [位次, 名次, 排名, 的位次, 的名次, 的排名, rank, ranking]
# Before the noun for entities, these pick some of them.
narrows_entities: [poor, rich, large, small, big, top, bottom, poorer, richer, larger, smaller, poorest, richest, largest, smallest]
# After the name of a column of text, these ask for effects of its groups.
after_a_grouping: [固定效应, 虚拟变量, 年份, fixed effects, effects, dummies, year, time]
# Beside a year, these make a span of it, which is no cross-section.
before_an_open_span: [从, 自, 截至, since, from, after, before, until, through, up to]
after_an_open_span: [以来, 以后, 之后, 以前, 之前, 起, 至今, onward, onwards, and later, and earlier]
# Unknown words after one of these, or before one of the next, name a method or a setting.
before_a_setting: [采用, 使用, 运用, 借助, 加入, 引入, 纳入, 考虑, 剔除, 排除, 限于, 仅限, 只用, with, using, among, in the, including, adding, allowing for,
  accounting for, adjusting for, adjusted for, net of, conditional on, controlling for, restricted to, restricting to, limited to, dropping, excluding]
after_a_method: [模型, 估计量, 估计法, 回归, 检验, 标准误, 算法, 分解, model, estimator, regression, test, decomposition, algorithm, standard errors]
articles: [a, an, the]
# Between the first and the last of several years.
range_signs: [至, 到, to, through, "-", "–", "—", "~"]
