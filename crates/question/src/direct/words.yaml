# The words of a direct question, by kind, in lower case and simplified characters. English forms are written out.
# A word that is not here, in the data or in the catalogue's vocabulary stops the run.

words:
  # They change nothing. A word that could narrow a metric or a place never belongs here.
  filler: [的, 了, 是, 有, 为, 在, 于, 中, 里, 内, 吗, 么, 啊, 呀, 吧, 哈, 啦, 哦, 嘛, 个, 名, 位, 都, 也, 还, 又, 再, 就, 才, 已, 已经, 共有,
    请, 请问, 问, 问下, 想问, 想, 要, 想要, 需要, 我, 我们, 咱们, 咱, 你, 您, 你好, 您好, 帮, 帮我, 帮忙, 给, 给我, 麻烦, 劳驾, 烦请, 辛苦, 谢谢, 多谢,
    感谢, 能, 能否, 能不能, 可以, 可否, 是否, 是不是, 有没有, 告诉, 知道, 一下, 下, 查, 查查, 查询, 查看, 看, 看看, 算, 算算, 计算, 测算, 统计, 核, 核对,
    核实, 确认, 找, 找出, 找找, 列, 列出, 列出来, 列一列, 列举, 列表, 名单, 清单, 给出, 算出, 算出来, 拉, 拉出来, 调, 提供, 显示, 报, 说, 说说, 发我,
    把, 将, 按, 按照, 以, 来看, 来说, 来算, 而言, 方面, 论, 关于, 对, 所, 其, 其中, 当中, 之中, 之间, 期间, 间, 范围, 它, 它们, 他们, 这, 这个, 这些,
    那些, 这几个, 该, 分别, 各是, 各自, 各为, 各有, 依次, 到底, 究竟, 大概, 大约, 约, 具体, 实现, 出现, 保持, 呈, 属于, 处于, 下辖, 所辖, 下属, 下面, 辖, 辖内,
    数据, 数字, 数值, 指标, 结果, 表里, 表中, 表内, 这张表, 全年, 全年度, 整年, 当年, 那年, 那一年, 同年, 该年, 这一年, 当时, 那时, the same year, that time, 时期, 最新, 最新一期, 最近一期, 最新一年, 最近一年,
    目前, 现在, 当前, 只看, 只要, 就行, 即可, 好吗, 来着, 收了, 花了, 幅度, 速度, 时, 时候, 出, 得, 来, 去, 做, 单位, 用, 换算成, 折合, 计, 就好,
    the, a, an, s, of, in, for, at, on, by, as, is, are, was, were, be, been, has, have, had, did, does, it, its, their,
    they, them, that, this, these, those, there, with, whose, within, among, amongst, across, during, out of, please,
    kindly, thanks, thank you, hi, hello, hey, i, me, my, we, us, our, you, can, could, would, will, may i, like, d, want,
    need, know, tell, show, give, list, get, find, look up, check, pull, pull up, calculate, compute, work out, provide,
    name, report, reported, record, recorded, see, saw, post, posted, register, registered at, experience, experienced,
    collect, collected, come, came, comes, reach in, live, lived, lives, living, located, figure,
    figures, data, dataset, table, latest, latest year, most recent, most recent year, latest available, currently, current,
    now, annual, full year, whole year, calendar year, fiscal year, respectively, roughly, approximately, about, exactly,
    just, only, quick question, in terms of, based on, according to, one, ones, both, period, also, any, overall, so,
    terms, hold, held, holds, produce, produced, generate, generated, bring in, brought in, take in, took in, issue, issued,
    钱, 定, 定的, 拥有, 入库, 口径, 材料, 写材料, 稿子, 写稿, 报道, 领导, 开会, 会上, 急用, 急, 要用, 用到, 顺便, 另外, 对了, 好的,
    老师, 同志, 一句, 一个数, 个数字, 这边, 那边, 手头, 快速, 马上, 尽快, 准确, 确切, 最终, 最后是, 是个, 算下来, 下来, 出来, 起来, 折算, 排在前面,
    story, article, piece, memo, meeting, boss, editor, filing, writing, working on, m, ve, ll, am, quick, quickly, question, fact check,
    wondering, curious, remind, confirm, verify, let, wanted, looking for, draw, drew, make up, made up, account, accounted, accounts,
    represent, represented, boast, exact, actual, number, numbers, stat, stats, again, got, spend, spent, ok, okay, ever, available,
    折成, 表, 表格, 筛, 筛选, 筛出, 挑出, 年鉴, 通报, 产了, 生产, 产出了, 倒减, 倒推, 累计数倒减, 整, 弄, 搞, 捋, 理, 发, 一张, 张表,
    家, 项, 请教, 论文, 讲话稿, 记者, 样本, 榜单, 画, 图, 折线图, 柱状图, 等会儿, 待会儿, 一会儿, 种, 跌到, 降到, 升到, 涨到, 增至, 摊到, 头上, 两个数, 几个数,
    stand at, stood at, stands at, trace, chart, plot, graph, earn, earned, sample, paper, research,
    跑得, 两者, 二者, 里面, 里边, 里头, break down, break that down, break it down, breakdown,
    表示]
  # With no measure beside them, these ask for a report and not for a figure.
  overview: [情况, 状况, 概况, 怎么样, 怎样, 如何, 咋样, 好不好, 表现, 形势, 态势, 分析, 监测, 总结, 概括, 概述, 简报, 评估, 评价, 盘点, 回顾, 近况, do,
    doing, done, perform, performed, performing, performance, fare, fared, faring, going, overview, summary, summarise,
    summarize, analyse, analyze, analysis, monitor, monitoring, describe, review, assess, snapshot, situation, status,
    briefing, indicators]
  # These do so only where no metric is named.
  general: [介绍, 了解, 汇报, 报告, 整理, 梳理, 总体, 整体, 主要, 简要, 简单, 一份, 写, 生成, 最近, 近期, how, go, brief, write, update, look, looks,
    recently, main, key]
  future: [未来, 今后, 明年, 后年, 将来, 预计, next, future, coming]
  why: [为什么, 为啥, 为何, why]
  # No table can honour these, so no model is asked about them either.
  excluding: [剔除, 扣除, 扣掉, 除去, 去掉, 去除, 刨去, 刨除, 不含, 不包括, 不包含, 不算, 不计, 除了, 除, 以外, 之外, 其他, 其余, 排除, 减去, excluding, exclude,
    except, without, net of, other than, apart from, not counting, not including, minus, "*", "="]
  # These open or close a follow-up.
  also: [那, 那么, 呢, 换成, 改成, 再看, 同样, what about, how about, same for, instead, then]
  and: [和, 与, 及, 以及, 跟, 同, 、, 还有, 还是, 或, 或者, 并, 及其, and, or, as well as, plus, along with, "&", "+",
    且, 并且, 而且]
  comma: [",", ";"]
  stop: ["?", "!", 。, "."]
  asks: [多少, 几, 多大, 什么, 啥, 多高, 几何, what, whats, how much, how large, how big, how high, by how much]
  which: [哪, 哪个, 哪一个, 哪些, 哪几个, 哪家, 哪里, 哪儿, 谁, which, who, where]
  how_many: [几个, 多少个, 几家, 个数, how many, number of, count, count of]
  each: [各, 各个, 每个, 每一个, 所有, 全部, 全体, 分, each, every, all]

  this_year: [今年, 本年, 本年度, 今年以来, this year]
  last_year: [去年, last year]
  two_years_ago: [前年, year before last]
  year_before: [上年, 上一年, 上年度, 上一年度, 前一年, 头一年, 上年同期, 去年同期, 同期,
    previous year, prior year, preceding year, year before, year earlier, year ago, same period last year,
    same period a year earlier, same period of the previous year, same period the year before]
  end_of_year_before: [上年末, 上年底, 上年年末, 上年年底, 年初, 今年初, 今年年初, end of the previous year,
    start of the year, beginning of the year]
  span_before: [上月, 上个月, 上一个月, 前一个月, 上季度, 上季, 上一季度, 上个季度, 上期, 上一期, previous month, previous quarter, month before,
    quarter before, prior month, prior quarter, previous period]
  from: [从, 自, 由, 离, 距, 距离, from]
  to: [到, 至, "~", "—", to, through, until]
  between: [介于, between]
  since: [以来, 至今, since]
  recent: [近, 过去, 最近的, past]
  years: [年, 年度, 年间, 年来, year, years]
  quarters: [季度, quarters]
  months: [月, months]
  series: [历年, 历年来, 逐年, 每年, 每一年, 各年, 各年度, 各年份, 分年, 分年度, 按年, 各期, 走势, 趋势, 变化趋势, 序列, 时间序列, each year, every year,
    by year, year by year, yearly, over time, over the years, trend, series, time series, history, all years,
    annually]
  running: [累计, 累积, cumulative, cumulatively, year to date, ytd, so far]
  end: [截至, 截止, 末, 底, 年末, 年底, 期末, 为止, end, as of, year end]
  single: [本月, 当月, 单月, 当季, 单季, 单季度, 一个月, 这个月, alone, single month]

  level: [总量, 总额, 总数, 总, 总值, 绝对额, 绝对值, 绝对数, 绝对量, 规模, 体量, 水平, 数量, 金额, 数额, 数, 量, 额, 值, level, value, size,
    amount, volume, absolute]
  per_head: [人均, 每人, 平均每人, 按人头, per head, per capita, per person, per resident, per inhabitant,
    每个人, 平均每个人, 人平]
  per_thousand: [每千人, 每一千人, "per 1,000", "per 1,000 people", "per 1,000 residents", per thousand, per thousand people,
    per thousand residents]
  per_ten_thousand: [每万人, 每一万人, "per 10,000", "per 10,000 people", "per 10,000 residents"]
  per_hundred_thousand: [每十万人, 每10万人, "per 100,000", "per 100,000 people", "per 100,000 residents"]
  share: [比重, 占比, 比例, 份额, 之比, 比值, 比率, share, proportion, ratio, fraction]
  # What follows these is the whole.
  of_whole: [占, 占到, 相当于, "/", as a share of, as a percentage of, as a percent of, as a proportion of, as a fraction of, as share of,
    as percent of, as a % of, as % of, what share of, what percent of, what percentage of, what proportion of,
    what fraction of, how much of, divided by]
  # Over a range of years, a rate is one for each year, and a growth is that of the whole range.
  rate: [增速, 增长率, 增长速度, 成长率, 年增率, growth rates]
  growth: [增幅, 涨幅, 增长幅度, growth, growth rate, rate of growth]
  # These verbs ask for a percentage, unless the question names a unit.
  grew: [增长, 成长, 上涨, 涨, 正增长, grow, grew, grown, grows, growing, expand, expanded,
    递增]
  fell: [下降, 下滑, 下跌, 降, 跌, 降幅, 跌幅, 负增长, 萎缩, 降低, 回落, 掉, 下行, shrink, shrank, shrunk, shrinking, contract, contracted,
    递减]
  # These ask for an amount, unless it names a percentage.
  added: [增加, 增, 增收, 增支, 增量, 增加额, 增加量, 增长量, 增长额, 多收, 多了, 提高, 提升, 上升, 升, 前进, 前移, 进, 回升, increase,
    increased, increases, rise, rose, risen, gain, gained, add, added, up, go up, went up, climb, climbed, 增产]
  lost: [减少, 减, 减收, 少收, 少了, 净减, 流失, 后退, 退, 后移, decrease, decreased, lose, lost, loss, losing, fall, fell, fallen,
    falling, drop, dropped, decline, declined, declines, declining, down, go down, went down, slip, slipped,
    减产, 减支]
  moved: [变化, 变动, 增减, 升降, 变, 变化量, change, changed, changes, move, moved, shift]
  pace: [how fast, how quickly, 多快]
  yearly: [年均, 年平均, 平均每年, 每年平均, 年化, 复合, 年复合, 年均复合, average annual, annual average, mean annual, average yearly,
    compound, compound annual, compounded, annualised, annualized, per year, per annum, on average each year]
  nominal: [名义, 现价, 当年价, nominal, current prices]
  real: [实际, 可比价, 不变价, 可比, real, constant prices]
  percent: ["%", 百分之, 百分比, 百分数, 几成, percent, per cent, percentage, pct]
  points: [百分点, 点, percentage points, percentage point, points, pp]
  target: [目标, 目标任务, 任务, 年初预算, 预算目标, 年度计划, 目标值, target, targets, goal]
  progress: [进度, 完成率, 完成度, 达成率, 完成比例, 完成情况, 进展, progress, completion, completion rate, how far along]
  done: [完成, 达成, 完成数, 完成额, achieved, achieve, completed, complete, met, meet, hit, toward, towards]
  schedule: [序时, 序时进度, 时序进度, 时间进度, schedule]
  needed: [还需, 还要, 还需要, 还得, 尚需, 才能, 剩余, 还剩, 缺口, remaining, remains, left, still need, still needs, needs to, need to, short]

  than: [比, 较, 相比于, 相较, 相较于, 相对, 相对于, 比起, than]
  # With no word for a difference, these ask for both figures.
  versus: [对比, 比较, 比一比, 比比, 对照, vs, versus, against, compare, compared, compared with, compared to, relative to, comparison,
    side by side]
  # It follows what is compared with.
  compared: [相比, 相比较, 为基期, 为基数, 为基年, 作基期, 作为基期, as the base, as the base year, as base]
  more: [多, 高, 大, 更多, 更高, 更大, 高出, 多出, 超出, 领先, more, higher, larger, bigger, greater, ahead,
    长, 更长, longer]
  less: [少, 低, 小, 更少, 更低, 更小, 落后, 滞后, less, lower, smaller, fewer, behind, trail, trailed, trails, lag, lagged, lagging]
  gap: [差距, 相差, 差, 差额, 差值, 差别, 之差, gap, difference, differ, how far, apart]
  times: [倍, 倍数, times, multiple]
  above: [超过, 高于, 大于, 多于, 超, 过, 突破, 破, 高过, ">", above, over, exceed, exceeds, exceeded, exceeding, more than, greater than,
    higher than, larger than, topped, surpassed, beat]
  at_least: [不低于, 不少于, 不小于, 至少, 达到, 达, 大于等于, 赶上, "≥", ">=", at least, no less than, reach, reached]
  below: [低于, 小于, 少于, 不足, 不到, 未达到, 没达到, 没有达到, 未达, 没到, 不及, 不如, 没赶上, 没跟上, 落后于, "<", below, under, less than,
    lower than, fewer than, smaller than]
  at_most: [不超过, 不高于, 不大于, 至多, 小于等于, 没超过, 未超过, "≤", "<=", at most, no more than]
  or_more: [以上, 及以上, or more, or above, or higher]
  or_less: [以下, 及以下, 以内, or less, or below, or lower]
  positive: [为正, 正, positive]
  negative: [为负, 负, 负数, negative]

  rank: [排名, 位次, 名次, 排位, 排行, 排行榜, 排, 居, 位居, 位列, 名列, 位置, 座次, rank, ranks, ranked, ranking, rankings, position, place,
    placed, standing, league table,
    stand, stood, stands]
  rank_asked: [第几, 老几]
  rank_steps: [几位, 几名, 多少位, 多少名, how many places, how many spots, how many positions, how many ranks]
  sort: [排序, 排个序, 排一排, 排一下, 排列, 排个名, 排个队, 从高到低, 由高到低, 从大到小, 由大到小, 从多到少, 降序, 高低, sort, sorted, order, ordered,
    highest to lowest, high to low, largest to smallest, most to least, highest first, largest first, descending,
    最高的放前面, 最好的放前面, best first,
    从高往低, 从大往小, 从最高的开始]
  ascending: [从低到高, 由低到高, 从小到大, 由小到大, 从少到多, 升序, lowest to highest, low to high, smallest to largest, lowest first,
    smallest first, ascending,
    最差的放前面, 最低的放前面, worst first,
    从低往高, 从小往大, 从最低的开始]
  highest: [最高, 最多, 最大, 居首, 榜首, 首位, 领跑, 最靠前, 最前, 冠军, 头名, 峰值, 最高值, 最大值, highest, largest, biggest, most, greatest, top,
    maximum, peak, peaked, leader, leading, lead, leads, led,
    最长, 最广, longest,
    最高点]
  lowest: [最低, 最少, 最小, 垫底, 末位, 最后, 最末, 最靠后, 倒数, 最低值, 最小值, lowest, smallest, least, fewest, bottom, last, minimum,
    最短, shortest,
    最低点, 低谷]
  best: [最好, 最强, 最佳, best, strongest]
  worst: [最差, 最弱, worst, weakest]
  next_above: [前一名, 前一位, 上一名, 上一位]
  total: [合计, 总计, 共计, 总共, 一共, 共, 总和, 之和, 加起来, 加在一起, 加总, 相加, 汇总, 求和, total, in total, sum, combined, altogether,
    together, add up, added up, aggregate,
    合起来, 合在一起, 合并, 加一起]
  mean: [平均, 平均值, 平均数, 均值, 算术平均, 简单平均, average, mean, simple average, unweighted, on average]
  median: [中位数, 中位, 中值, median]

# Wordings that say two things at once.
compounds:
  - {means: [year_before, on_base], words: [同比, 年增, year on year, year over year, yoy, y/y]}
  - {means: [span_before, on_base], words: [环比, month on month, month over month, mom, quarter on quarter,
      quarter over quarter, qoq]}
  - {means: [added, judged], words: [改善, 好转, improve, improved]}
  - {means: [lost, judged], words: [恶化, worsen, worsened]}
  - {means: [asks, points], words: [几个百分点, 多少个百分点, 几个点, 多少个点, how many points, how many percentage points]}
  - {means: [added, within_period, more], words: [多增]}
  - {means: [added, within_period, less], words: [少增]}
  - {means: [added, within_period], words: [新增, 净增]}
  - {means: [highest, counted], words: [前, 较高, 较多, 较大, 靠前, 头, 强]}
  - {means: [lowest, counted], words: [后, 较低, 较少, 较小, 靠后]}
  - {means: [pace, highest], words: [最快, 最猛, fastest, quickest]}
  - {means: [pace, lowest], words: [最慢, slowest]}
  - {means: [pace, more], words: [快, 更快, 加快, 提速, faster, quicker, accelerate, accelerated, speed up, sped up]}
  - {means: [pace, less], words: [慢, 更慢, 放缓, 放慢, 减缓, slower, slow, slowed, slow down, slowed down]}
  - {means: [pace, above], words: [快于, 跑赢, 快过, faster than, outpaced, outgrew]}
  - {means: [pace, below], words: [慢于, 跑输, slower than]}
  - {means: [pace, sort], words: [从快到慢, 由快到慢, fastest to slowest]}
  - {means: [fell, highest], words: [steepest decline, sharpest decline, steepest drop, sharpest drop]}
  - {means: [yearly, growth], words: [cagr]}
  - {means: [above, done], words: [超额完成, 超额]}
  - {means: [below, done], words: [未完成, 没完成, 没有完成, 没能完成, missed, miss]}
  - {means: [needed, gap], words: [还差, 尚差]}
  - {means: [rank, rank_asked], words: [排第几, 排几, 排多少]}
  - {means: [over_periods, which], words: [哪年, 哪一年, 哪几年, 哪些年, 哪个年份, 哪些年份, 年份, 的一年, 哪一期, 什么时候, 何时, which year,
      which years, what year, when, year with, peak year, which of the years]}
  - {means: [over_periods, how_many], words: [几年, 多少年, 几个年份, how many years]}
  - {means: [over_periods, which, months], words: [哪个月, 哪月, 哪一个月, 哪几个月, 几月, 几月份, 哪个月份, which month, what month]}
  - {means: [over_periods, which, quarters], words: [哪个季度, 哪一季度, 哪季, which quarter]}
  - {means: [series, months], words: [各月, 逐月, 每月, 每个月, 分月, 各月份, each month, by month, month by month]}
  - {means: [series, months, mean], words: [月均]}
  - {means: [series, recent], words: [连续]}
  - {means: [series, quarters], words: [各季度, 逐季, 每季度, 每个季度, 分季度, each quarter, by quarter]}

# Around a number, these make it a rank.
ordinal_openings: [第, "#", "no .", number]
ordinal_endings: [st, nd, rd, th]
percent_openings: [百分之]
minus: [负, "−"]
# A column goes by its header with or without one of these. No other part of a name may be left out.
name_openings: ["number of ", "total ", 全年, 年末]
name_endings: [人次数, 人次, 人数, 个数, 数量, 总额, 总量, 总数, 数, 量, 额, " count"]
# A column that the vocabulary does not know is added up only if its name has none of these.
never_added: [率, 比, 均, 价, 指数, 密度, 工资, 单产, 亩产, 浓度, 天数, 寿命, 年龄, 年限, 得分, 每, 系数, 温度, 气温, 降水, 海拔, rate, ratio,
  share, per, mean, average, avg, median, index, price, density, age, score, percent, pct, wage, rent, time, minutes,
  expectancy, days, temperature, rainfall, yield]
# Without a year, these are ordinary words.
chance_months: [may, mar, dec]
# Any other single character that touches the start of a metric's name makes it another name, as 增值 does of 税收.
before_a_name: 的且年月度是在按以查问看算把对说和与及同跟或比较占总个些各谁哪那下了中里内末底为有论列报
# These look like two of the grammar's words, and are parts of names.
never_split: [增加值, 增值, 产值, 市值, 现值]
# After a metric, these make it the whole that another is a share of.
within: [中, 里, 内, 当中, 之中]
# In a follow-up, these may stand for the places of the answer before. The last do so only before a word such as "county".
those: [它们, 他们, 其中, 这些, 那些, 这几个, 这里面, 这里边, 这里头, 这当中, they, them, these, those]
its: [它, 其, it, its, their]
that: [这个, 该, this, that]
# After an answer that picks a year, these stand for it.
that_year: [当年, 那年, 那一年, 这一年, 同年, 该年, 当时, 那时, that year, the same year, that time]
# After an answer that picks a first, these ask for its lead.
by_how_much: [by how much]
# Before a word for the year before, these fillers make it a base. So is the last by itself: 同期增速 is a growth on the year.
before_a_base: [对, "on", with]
same_period: [同期]
# A word for a period that holds one of these is for a quarter.
quarter_signs: [季, quarter]
# A follow-up with one of these is about the whole table.
the_table: [数据, 表里, 表中, 表格, 这张表, data, dataset, table]
# After a figure, these ask for a report, and not for that figure again. The second need a word such as 情况 too.
a_report: [报告, 简报, 概况, 监测, a report, monitoring report, full report, overview, briefing]
in_all: [总体, 整体, overall, in general]
# Each five-year plan with its first year.
plans: {十一五: 2006, 十二五: 2011, 十三五: 2016, 十四五: 2021, 十五五: 2026}
# These fillers ask about several.
respectively: [分别, 各自, 各是, 各为, 各有, 依次, respectively]
# Over a range of years, these fillers ask for a growth in each.
by_year: [annual]
# Where a question names no period, these fillers keep it from taking a part of a year, or the period of the question before.
whole_year: [全年, 整年, full year, whole year]
latest: [最新, 最近一期, 最近一年, 目前, 现在, 当前, latest, most recent, currently, now]
# Those of `and` that offer a choice.
either: [或, 或者, or]
# These count months, and name none.
counted_months: [一个月, 1个月, 两个月, 三个月]
