# The words of claims, in lower case. Those of a domain are in its catalogue's vocabulary.

# A fact's measure has one of `ids` between its underscores, or is it. Unless it is `implied`, a text must say one of
# its `words` for such a fact to count. The first word in each language is what readers are shown.
measures:
  - ids: [growth]
    words: [增速, 增长率, 增长速度, 增幅, 涨幅, 同比, 环比, growth, growth rate, rate of growth, year on year,
      year-on-year, year over year, year-over-year, yoy]
  - ids: [change]
    words: [变化, 变动, 增量, 增减, 增加额, change, changed]
  - ids: [share]
    implied: true
    words: [占比, 比重, 份额, 占, 比例, share, shares, made up, makes up, make up, accounted for, accounts for,
      之比, 比率, ratio, account for, accounting for, making up, proportion]
  - ids: [rank]
    words: [位次, 排名, 名次, 排位, 位列, 位居, 名列, rank, ranks, ranked, ranking, placed]
  - ids: [gap]
    words: [差距, 相差, 仅差, 只差, 差额, gap, gaps, difference, shortfall]
  - ids: [per_head]
    words: [人均, per head, per capita, per person, per resident]
  - ids: [median]
    words: [中位数, 中位, 居中, median]
  - ids: [mean]
    words: [平均值, 均值, 平均水平, mean, average of]
  - ids: [total]
    implied: true
    words: [合计, 总计, 总和, 共计, 之和, total, totalled, totaled, combined, together]
  - ids: [count]
    implied: true
    words: [个数, count]
  - ids: [threshold]
    words: [阈值, 警戒线, 预警线, 红线, 黄线, 橙线, 门槛, 标准线, threshold, thresholds, warning line, line, limit,
      ceiling, floor, cut-off]
  - ids: [forecast]
    words: [预测值, 预测, 预计, forecast, forecasts, projected, projection, predicted, expected, will]
  - ids: [std_error]
    words: [标准误, 标准误差, standard error, std. error, s.e., se]
  - ids: [p_value]
    words: [p 值, p值, p, p-value, p value]
  - ids: [ci_low, lower]
    words: [下限, lower bound, low]
  - ids: [ci_high, upper]
    words: [上限, upper bound, high]

# Words that allow a measure, and rule out no other.
hints:
  - ids: [ci_low, ci_high, forecast]
    words: [区间, 之间, interval, ci, between, range]
  - ids: [median, mean]
    words: [平均, average, typical]
  - ids: [rank]
    words: [排, 居, 列, place, position, highest, largest, lowest]
  - ids: [change, growth]
    words: [年均, a year, per year, annually]
  - ids: [threshold]
    words: [目标, 要求, 须, 应, 标准, must, advised, should, target]

growth_or_change: [增速, 变化, 变动, 增减, 同比, 环比, ±, growth, change, changed]
# They give the direction of a growth or a change.
rises: [增长, 增加, 上升, 上涨, 提高, 提升, 增, 涨, 升, 扩大, 回升, 前移, 前进, 加快, 提速, 增收, 增支, 增产, 净增, 多收, 正增长, 攀升,
  跃升, 冲高, 拉升, 抬升, 劲增, 猛增, 激增, widened, moved up, went up, 上扬, 上行, 走高, 晋升, 进位, up, grew, grow, grows, growing, grown, rose, rise, rises, rising, risen, increase,
  increased, increases, increasing, gain, gained, gaining, expanded, expanding, expansion, climbed, climbing, jumped, jump,
  surge, surged, soared, advanced, edged up, raised, improved, improvement, accelerated, accelerating, acceleration,
  quickened, picked up, sped up, rebounded, 由负转正, 由降转增, 由降转升, 转正, 转负为正, 止跌回升, 止降回升, 止跌转增, 恢复增长, 恢复正增长, 重回正增长,
  returned to growth, return to growth, returning to growth, back to growth, turned positive]
falls: [下降, 减少, 下跌, 下滑, 降低, 回落, 降幅, 跌幅, 负增长, 降, 减, 跌, 收缩, 萎缩, 缩小, 后移, 后退, 放缓, 放慢, 减缓, 减收, 减支,
  减产, 净减, 少收, 下行, 走低, 下挫, 滑落, 跌落, 压减, 锐减, 骤降, 流失, moved down, went down, 退位, 收窄, down, fell, fall, falls, falling, fallen, decline, declined, declines, declining,
  decrease, decreased, decreases, decreasing, drop, dropped, dropping, shrank, shrunk, shrinking, contracted, contracting,
  contraction, lost, loss, cut, slipped, slid, plunged, slumped, dipped, eased, edged down, reduced, reduction, slowed, slowing,
  slowdown, decelerated, narrowed, 由正转负, 由增转降, 由升转降, 转负, turned negative]
# They give the direction of a gap.
ahead: [高, 多, 快, 高出, 多出, 超出, 领先, 领先于, 快于, 跑赢, 好于, higher, ahead, ahead of, faster, larger, more, outpaced, outpacing,
  反超, overtook, overtaking, edged past, edging past, moved past, moving past]
behind: [低, 少, 慢, 落后, 落后于, 慢于, 滞后, 不及, 跑输, 次于, 仅次于, lower, behind, slower, smaller, less, short, short of, trails, trailed,
  trailing, lagged, lagging]

# Next to a figure these say how exact it is. `over` and `under` also compare, as `ahead` and `behind` do.
about: [约, 大约, 约为, 约有, 左右, 上下, 大概, "≈", "~", about, around, roughly, approximately, some, circa, close to]
nearly: [近, 接近, 将近, nearly, almost, just under]
over: [超过, 超, 逾, 突破, 高于, 大于, 多于, 以上, 不低于, 不少于, 至少, ">", "≥", over, just over, more than, above,
  exceeded, exceeds, exceeding, exceed, topped, passed, surpassed, at least, or more, 站上, 迈上, 跃上, 跨过, 跨越, 越过, crossed, crossing,
  topping, passing]
under: [不足, 不到, 低于, 小于, 少于, 以下, 以内, 不超过, 不高于, 未超过, "<", "≤", under, less than, fewer than, below,
  at most, or less, 跌破]
# After a verb, these lead to a level and not to a change: "fell below 400,000".
crosses: [above, below]
# Between a figure and its unit: "100 多亿元".
and_more: 多余
# They say how many times its earlier size something has.
multiples:
  - {times: 2, words: [翻番, 翻一番, 翻了一番, 翻倍, 翻了一倍, doubled, doubling]}
  - {times: 3, words: [tripled, trebled]}
  - {times: 4, words: [翻两番, 翻了两番, quadrupled]}
  - {times: 0.5, words: [减半, 腰斩, halved]}

# They are figures only as a share of something named. In English, "of" must follow.
fractions:
  - {percent: 50, words: [一半, 半壁江山, half]}
  - {percent: 33.333, words: [三分之一, a third, one third, one-third]}
  - {percent: 66.667, words: [三分之二, two thirds, two-thirds]}
  - {percent: 25, words: [四分之一, a quarter, one quarter, one-quarter]}
  - {percent: 75, words: [四分之三, three quarters, three-quarters]}
  - {percent: 20, words: [五分之一, a fifth, one fifth, one-fifth]}
  - {percent: 10, words: [十分之一, a tenth, one tenth, one-tenth]}

# Remarks that the figure of one place in one year does not bear out.
courses:
  double_digits: [两位数, 双位数, double-digit, double digit, double digits]
  first: [首次, 首度, 第一次, 历史首次, 历史上首次, 历史性, first time, first time ever, first-ever]
  # It holds now, and did not before. Each is also a word for a direction.
  newly: [由负转正, 由降转增, 由降转升, 转正, 转负为正, 止跌回升, 止降回升, 止跌转增, 恢复增长, 恢复正增长, 重回正增长, 由正转负, 由增转降, 由升转降, 转负, 反超,
    returned to growth, return to growth, returning to growth, back to growth, turned positive, turned negative, overtook,
    overtaking]
  # These need a count beside them.
  in_a_row: [连续, consecutive, successive, straight, in a row, running, in succession]
  every_year: [逐年, 年年, 连年, every year, every single year, year after year, year by year, without interruption]
  high: [新高, 创新高, 再创新高, 历史新高, 创历史新高, 历史最高, 历年最高, 历史最好, 最好水平, 最高纪录, a record, a record high, new record, record high,
    record-high, record level, all-time high, new high]
  low: [新低, 创新低, 历史新低, 创历史新低, 历史最低, 历年最低, record low, a record low, record-low, all-time low, new low]
  peak: [峰值, 见顶, 达峰, 顶峰, peak, peaked, peaking]
  only: [唯一, 唯一一个, 唯一的, the only, the sole]
  # They are listed as unchecked. A direction beside one may be that of any period.
  other: [扭转, 终结, reversed, reversing, reversal, steeper, steepest, sharpest]
since: [以来, since]
# Before or after a run of years in its clause, these say that it is over.
before_an_ended_run: [扭转, 终结, 结束, 止住, 改变, after, following, ending, ended, reversed, reversing]
after_an_ended_run: [后]
# Between a number of years and a direction, as in "two years of decline".
years_of: [years of]
# They open the condition of "the only county".
conditions: [where, which, with]
# Beside a superlative, these make it one among years.
ever: [ever, on record, in its history, 历史, 历年, 历史上, 有记录以来]
# What a streak is counted in.
streak_years: [年, 个年头, year, years, annual]
streak_parts: [个月, 月, 个季度, 季度, month, months, monthly, quarter, quarters, quarterly]

roles:
  # After one of these, a figure is where something ended up, and not how far it moved.
  arrives: [至, 到, to, reaching, reached, at]
  # After one of these, it is where something started.
  leaves: [由, 从, 自, from]
  # What follows one of these is what something is compared with. So is what stands before one of the next.
  compares: [比, 较, 相比于, 相较, 相较于, 比起, 距, than, compared with, compared to, against, versus, vs, "on", since,
    relative to]
  compared: [相比, 相比较, 以来, 为基期, 相差, 仅差, 只差]
  # What follows one of these is the whole of which a share is taken.
  divides: [占, 占到, 相当于, as a share of, as a percentage of, share of]
  together: [合计, 总计, 总和, 共计, 之和, combined, together]
  in_turn: [分别, 依次, respectively]
  opens_a_clause: [",", ";", ":", where, when, 而, 但, 其中, 且, 并, 同时, and, but, while, whereas, which, so, though, although, because,
    thanks to, due to, driven by, led by, owing to, despite, reflecting, with, including]
  # In a condition, the bound itself passes.
  inclusive: [不低于, 不少于, 至少, 以上, 以下, 以内, 不超过, 不高于, 未超过, "≥", "≤", at least, or more, at most, or less]

  parent: [全市, 全州, the region, the prefecture, prefecture, prefectural, 区域]
  everyone: [各县, 各县区, all counties]
  # A level that the data may not hold.
  above: [全省, 全国, the province, nationally]

  year_before: [上年, 上一年, 上年度, 上一年度, 前一年, 上年同期, 去年同期, 上年同月, 去年同月, 同比, a year earlier, the year before, previous year,
    prior year, a year ago, year on year, year-on-year, year over year, year-over-year, yoy, same period last year,
    same period of last year, same period a year earlier, same period of the previous year]
  span_before: [上月, 上个月, 上月末, 上季度, 上一季度, 上季, 上期, 环比, previous month, previous quarter, the month before,
    the quarter before, month on month, month-on-month, quarter on quarter, quarter-on-quarter]
  last_year_end: [上年末, 上年底, 去年末, 去年底, 年初, 上年全年, 去年全年, start of the year, end of last year]
  last_year: [去年, last year]
  this_year: [今年, 今年以来, 本年, 本年度, this year, so far this year]
  whole_year: [全年, 年末, 年底, full year, year end, year-end]
  # It is not said which.
  some_earlier_period: [基期, 前年, base period]
  # These name a base by themselves.
  is_a_base: [同比, 环比, year on year, year-on-year, year over year, year-over-year, yoy, month on month, month-on-month,
    quarter on quarter, quarter-on-quarter]
  # Beside a month, the year up to it.
  running: [累计, 截至, 截止, 止, as of, through, year to date, cumulative]
  single: [当月, 单月, 当季, 单季, alone]

  # What a rank or a gap is in.
  level: [总量, 总额, 绝对额, 绝对值, 绝对量, 绝对数, 规模, 体量, 数值, 金额, level, size, amount, value]
  pace: [增速, 增长率, 增长速度, 增幅, 涨幅, 降幅, 跌幅, 最快, 最慢, 加快, 提速, 放缓, 放慢, 减缓, 快于, 慢于, 跑赢, 跑输, growth,
    growth rate, rate of growth, pace, faster, slower, fastest, slowest, outpaced, outpacing, accelerated, accelerating,
    acceleration, quickened, sped up, slowed, slowing, slowdown, decelerated]
  # Said of a metric, these may be about its growth.
  turns: [回升, 回落, 加快, 提速, 放缓, 放慢, 减缓, 收窄, 下行, 上行, accelerated, accelerating, quickened, picked up, sped up,
    rebounded, slowed, slowing, slowdown, decelerated, eased, narrowed]
  # The size of a fall, which is the smaller as growth is higher.
  decline: [降幅, 跌幅]
  yearly: [年均, 年平均, 平均每年, 复合, a year, per year, per annum, annually, average annual, annual average, annual rate,
    compound, annualised, annualized]
  nominal: [名义, 现价, nominal, current prices]
  real: [不变价, 不变价格, 可比价, 可比价格, 扣除价格因素, real terms, real, constant prices]
  highest: [最高, 最大, 最多, 最快, 居首, 居首位, 首位, 之首, 榜首, 领跑, 夺冠, highest, largest, biggest, fastest, strongest, the most]
  lowest: [最低, 最小, 最少, 最慢, 垫底, 末位, 居末, 倒数, 最后一位, 最后一名, lowest, smallest, slowest, weakest, the least, bottom,
    ranked last, came last, last place]
  # These speak of places in a ranking by themselves.
  among_places: [居首, 居首位, 首位, 之首, 领跑, of any, 榜首, 垫底, 末位, 居末, 最后一位, 最后一名, ranked last, came last, last place]
  # What follows in the sentence has not happened. Under a heading with one of the next, nothing need have.
  intends: [下一步, 建议, 力争, 争取, 预计, 预测, 预期, 计划, 确保, 要, 将, 应, 须, 需, 需要, 有望, 可望, 如果, 若, 假设, 明年, 未来,
    今后, will, would, should, must, could, aim, aims, plan, plans, expect, expects, expected, projected, forecast, if,
    next year]
  plans: [下一步, 建议, 预计, 预测, 预期, 计划, 打算, 安排, 展望, 明年, 未来, 今后, 目标, outlook, recommendations, next steps, plan,
    plans, forecast, next year, targets]
  negates: [未, 没有, 不再, 并未, 尚未, 并非, 并不, not, never, neither, nor]

  # They change nothing. A word that could narrow a metric or a place never belongs here. Some are here only because
  # they hold one of the words above, and do not mean it.
  filler: [的, 了, 是, 为, 有, 在, 于, 中, 里, 内, 和, 与, 及, 以及, 同, 跟, 等, 个, 位, 名, 也, 还, 又, 再, 仍, 已, 则, 都, 均, 仅, 只, 只有,
    仅有, 共, 共有, 达, 达到, 高达, 仅为, 以, 按, 按照, 计, 计算, 看, 来看, 其, 该, 这, 这一, 此, 此外, 另外, 末, 底, 份, 期末, 期间, 间, 同期,
    实现, 完成额, 录得, 收于, 创造, 取得, 保持, 维持, 继续, 持续, 依然, 仍然, 呈, 呈现, 出现, 有所, 略, 略有, 微, 小幅, 大幅, 明显, 显著,
    稳步, 稳定, 平稳, 稳健, 较快, 快速, 迅速, 高速, 强劲, 进一步, 再次, 一举, 分别为, 全部, 所有, 各, 各项, 总体, 整体, 总, 初步,
    初步核算, 核算, 统计, 初步统计, 据, 根据, 经, 数据, 显示, 统一核算, 结果, 方面, 情况, 运行, 态势, 水平, 速度, 幅度, 大关, 关口, 台阶,
    跃居, 稳居, 位于, 处于, 排在, 排到, 并列, 从高到低, 入库, 组织, 下辖, 所辖, 拥有, 增加值, 余额, 生产, 指标, 主要,
    重要, 不过, 双双, 其次, 转为, 转, 局面, 对照, 可见, 此后, 当年, 当期, 上述, 一度, 已经, 已达, 依旧, 仍为, 仍是, 相继,
    先后, 整个, 全境, 项目名称, 名称, 单位, 序号, 本期, 本月止, 数, 额, 值, 量, 实际, 成效, 如下, 上下, 平均, 一, 地区, 价格, 口径, 年, 年度, 其间,
    人家, 两地,
    a, an, the, s, of, in, for, by, as, is, are, was, were, be, been, being, has, have, had, having, did, does, it, its,
    their, they, our, we, that, this, these, those, there, also, still, just, only, even, then, again, now, both, each, all,
    own, overall, annual, year, period, end, during, among, amongst, across, within, out, out of, terms, came, comes,
    come, stood, stands, stand, standing, amounted, amounting, totalling, totaling, hit, hitting, reach, reaches, recorded,
    recording, registered a, posted, posting, reported, saw, showed, shows, achieved, delivered, collected, took, taken,
    brought, generated, produced, earned, spent, covered, covers, covering, equalled, equaled, equal, equivalent, represented,
    represents, representing, remained, remains, stayed, held, ran, went, ended, closed, finished, putting, placing, leaving,
    making, worth, sharply, slightly, modestly, strongly, steadily, marginally, further, well, fully, significantly,
    considerably, meanwhile, however, moreover, yet, instead, by contrast, in contrast, according, figures, figure, data,
    rate, number, outstanding, balance, whole, same, single, joint, tied, indicator, indicators, metric, unit, item, name,
    in line, set up, put up, last, works out, worked out, works, place, places, puts, leaves, left, follows, following, followed,
    after, since then, ranged, ranging, become, became, providing, provided, provides, remaining, result, group,
    moved, them, his, her, who, whose, very, much, far, already, today, currently, now stands, together with, period of]
# They hold one of the words above, and are no part of a claim.
idioms: [高峰值, peak season, 个位数, 附加值, 居民, 高质量, 高新, 高技术, 对比, 占用, 占地面积, 一成不变, 减税, 减免, 多元, 约束, 节约, 最近, 附近, 近年, 近期, 超市,
  应收, 应税, 不动产, 合并, 增值税, 自给, 自然, 从业, 由于, high-quality, high-tech, at risk, a low of, a high of,
  difference-in-differences, difference in differences]
# Before a noun for entities, these make it the one that the document is about.
own: [全, 我, 本, 该, "the ", "our ", "this "]
# All that may stand between the items of a list, or the figures of a range.
lists: ["、", 和, 与, 及, ",", and, ", and", ":", 至, 到, to, "-", "–", "—", "~"]
links: ["、", 和, 与, 及, 以及, ",", and, ", and"]
# A name is said even where these of its words are not.
slight: [a, an, the, s, of, in, for, by, and, or, to, with]
# After a metric's name, these let an unknown word narrow it.
narrows: ["on", from, for, of, in]
# After one unknown character, these fillers are the rest of its word, as in 民间.
word_endings: [间, 中, 内, 里, 末, 底, 份, 位, 名, 计, 数, 额, 值, 量]
# Just before a figure, these mean "took in".
takes_in: [raised]
# An unknown English word that ends so is a verb or an adverb.
verb_endings: [ed, ly]
# All that may stand between "than" and what something is compared with.
after_a_comparison: ["", the, a, its, in, in the, that of, that of the, that in, those in, those of, for, for the, at the, 了, 于]
# These make the owner of a percentage the whole: 仅为柳浦县的 68%.
before_a_whole: [是, 为, 只有, 仅有]
in_a_ratio: [to, "-to-", 与]
# Beside a count of entities.
all: [all, 均, 都, 全部]
# Around a number of years, these make it a time, or else a base.
ago: [前, ago, earlier, before]
before_years_back: [近, 过去, 最近, past, last, in, over, within]
after_years_back: [间, 来, 以来, 里]

# Each with its size in the first of its kind.
units:
  - {kind: "%", size: 1, names: ["%", percent, per cent, pct]}
  - {kind: "%", size: 0.1, names: ["‰"]}
  - {kind: "%", size: 10, names: [成]}
  - {kind: pp, size: 1, names: [pp, 个百分点, 百分点, percentage points, percentage point, points, point, pts]}
  - {kind: places, size: 1, names: [位, 个位次, 个名次, places, place, spots, spot, positions, position]}
  - {kind: times, size: 1, names: [倍, times, x]}
  - {kind: 元, size: 1, names: [元, 元人民币, yuan, rmb, cny, "¥"]}
  - {kind: 美元, size: 1, names: [美元, us dollars, dollars, usd, "$"]}
  - {kind: 欧元, size: 1, names: [欧元, euros, euro, eur, "€"]}
  - {kind: 人, size: 1, names: [人, people, persons, residents, inhabitants]}
  - {kind: 人次, size: 1, names: [人次]}
  - {kind: years, size: 1, names: [年, years, year]}
# After a unit, these leave it as it is: 元/人 is written 元.
each: ["/人", "/people", "/person", per person, per head]

# What opens a percentage or a rank that is written in words.
percent_of: 百分之
ordinal_sign: 第
ordinal_endings: [st, nd, rd, th]
# An ordinal in words is a rank only after one of these.
before_a_rank: [rank, ranks, ranked, ranking, placed, came, joint, placing, 居, 列, 排, 排名, 排在, 并列, 倒数]
rank_signs: [第, no., "no", "#", ranked number, ranks number, ranking number]
after_a_rank: [位, 名]
among_the_first: [前, top]
# Between a rank or a count and the number of those compared.
out_of: [of, of the, of its, out of, out of the, "/"]
# After one of these, 三个 counts entities.
before_a_count: [中有, 里有, 中仅有, 中只有, 中已有]
# Around a count of entities, these make it the number of those that are compared.
before_a_scope: [of, of the, of all, among, among the, among all, amongst the, across the, out of the, of its, 在]
after_a_scope: [中, 里, 当中, 之中]

# A number after one of these, or before one of the next, names something and measures nothing.
before_a_name: [表, 图, 附件, 附表, 附录, 问题, 措施, 方案, "^", table, tables, figure, fig., chart, section, annex,
  appendix, chapter, article, step, phase, page, item, option, cluster, group, document no., order no., decree no.,
  "] no.", "〔", "[", week, weeks, day, aged, age, ages]
after_a_name: [号, 月, 日, 季度, 条, 款, 章, 节, 届, 批, 类, 级, 岁, 点钟, 时, am, pm, a.m., p.m., o'clock, "-year", years old,
  years of age, "-year-olds"]
months: [january, february, march, april, may, june, july, august, september, october, november, december, jan, feb, mar,
  apr, jun, jul, aug, sep, sept, oct, nov, dec]
# With no capital and no year, these are other words.
chance_months: [may, mar, dec, march]
day_signs: [日, 号]
# A part of a year that has no month's name has one of these.
part_signs: [月, 季, 半年, quarter, half, first nine months, first six months, first three months, q1, q2, q3, q4, h1, h2]
# These count months or quarters, unless the count starts with the year.
counted_parts: [个月, 个季度, one quarter, one half, three quarters, three-quarters, one-quarter, one-half]
from_the_start: [前, 头, first]
# A whole number of years or periods after one of these is a span that the writer chose.
before_a_span: [未来, 近, 最近, 过去, 今后, 连续, 前, 后, next, last, past, coming, first, latest]

# Conventions of statistics, in percent, each with what follows or precedes it.
conventions:
  - levels: ["80", "90", "95", "99"]
    near: [区间, 置信, 的置信, 预测区间, 下限, 上限, interval, intervals, confidence, ci, prediction, forecast interval,
      low, high]
  - levels: ["1", "5", "10"]
    near: [水平, 的水平, 显著, 的显著, level, significance, significant at, significant at the]

# How a name that no fact has is told from other words. A vocabulary adds its own endings.
name_endings: [县, 市, 旗, 区, 省, county, city, district, province]
never_in_a_name: 的了在于是为对从与和及等全本该我各个每些所有这那此其邻多两几年向把被将使让
never_ends_a_name: 大强弱标点范理照困贫地城园社山辖片上都批业个位似类
never_after_a_name: 域级场委政间位内城别份里均区
after_a_subject: [had, has, recorded, reported, posted, ranked, ranks, grew, reached, collected, saw]
not_names: [it, this, that, they, we, which, who, each, both, all, there, one, year, output, growth, economy, industry,
  sector, county, city, region, today, table, figure, annex, appendix, chinese, english, january, february, march,
  april, may, june, july, august, september, october, november, december]

currency_signs: ["¥", "$", "€", rmb, cny, usd, "us$"]
# Beside years, what a span is counted in.
spans: [期, periods, 个月, months]
# After 第 and a number, these make it a place in an order, and no rank.
after_an_order: [产业, 期, 年, 次, 步, 阶段, 个]
after_a_year: [年, 年度, 期]
after_an_ordinal_rank: [place, among, largest, "-largest", highest, "-highest", lowest, "-lowest", smallest, "-smallest",
  fastest, "-fastest", slowest, "-slowest", biggest, "-biggest"]
# After a name or a period, these make the next figure its own.
owns: [的, "'s", "'"]
range_signs: [to, 至, 到, "-", "–", "—"]
between: [between]
# After a figure, this leads to the whole that it is a share of.
of_a_whole: [of]
unit_signs: ["单位:", "unit:", "units:"]
before_a_place: [in, for]
# An entity whose name ends so may itself be the whole that `parent` speaks of.
region_endings: [市, 省, 州]

# A quoted title with one of these words is a citation.
kinds_of_document: [act, measures, plan, notice, opinions, policy, regulation, regulations, guidelines, guidance, law,
  programme, program, rules, circular]
