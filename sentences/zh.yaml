# 报告、结论和步骤名称的中文。{名称} 是占位符，由模板填入；可以调换或删去，不能新增。
# 扩展本目录时，在自己的 sentences/zh.yaml 里只写要改的那几句。

# 各条业务链共用的词句。
common:
  year: "{year} 年"
  periods:
    half: "{year} 年{half}半年"
    quarter: "{year} 年{quarter}季度"
    month: "{year} 年 {month}"
    year_to_date: "{year} 年 1—{month}"
  halves: {1: 上, 2: 下}
  months: {1: 1 月, 2: 2 月, 3: 3 月, 4: 4 月, 5: 5 月, 6: 6 月, 7: 7 月, 8: 8 月, 9: 9 月, 10: 10 月, 11: 11 月, 12: 12 月}
  region: 各县总体
  median_county: 各县中位数
  years: 年
  during: "{period}，"
  percent: "{number}%"
  points: "{number} 个百分点"
  and: 和
  semicolon: ；
  cited: 《{title}》
  all_counties: 各县
  question: 问题：{question}
  heading: "{number}、{title}"
  numbers:
    1: 一
    2: 二
    3: 三
    4: 四
    5: 五
    6: 六
    7: 七
    8: 八
  data: 数据：{file}。
  not_computed: 未能计算{metrics}：{reason}。
  parts:
    other: " {period}"
    half: "{half}半年"
    quarter: "{quarter}季度"
    month: " {month}"
    year_to_date: " 1—{month}"
  dated: "{title}（{period}）"
  stop: 。
  space: ""
sections:
  conclusion: 结论
  method: 数据与方法
  limits: 局限
# 轨迹里步骤的名称。业务链自己的 `steps` 优先。
steps:
  finding: 撰写结论
  report: 生成报告
  result_file: 保存全部数字
# 表格里列的名称。业务链自己的 `columns` 优先。
columns:
  county_name: 县
  label: 指标
  unit: 单位
  level: 数值
  base: 基期
  sector: 产业
  growth: 增速
  rank: 位次
  count: 县数
  median: 各县中位数
  colour: 预警
  verdict: 判断
  line: 对照的警戒线
  trend: 走势
  kind: 判断的代码
  concentration: 集中度
  region_concentration: 区域的集中度
colour:
  red: 红色
  orange: 橙色
  yellow: 黄色
  green: 绿色
  none: 未评估
# 产业本身的名称，按其增加值的指标列出。
sectors:
  primary_output: 第一产业
  secondary_output: 第二产业
  tertiary_output: 第三产业
artifacts:
  answer_report_path: 回答
  answer_result_path: 回答的数字
  check_report_path: 核对报告
  check_result_path: 各处的核对结果
  monitoring_report_path: 经济运行监测报告
  monitoring_result_path: 监测数据
  industry_diagnosis_report_path: 产业诊断报告
  industry_diagnosis_result_path: 产业诊断数据
  bottleneck_report_path: 瓶颈归因报告
  bottleneck_result_path: 瓶颈归因数据
  policy_report_path: 政策建议报告
  policy_result_path: 政策行动矩阵
  investment_report_path: 项目招商报告
  investment_result_path: 招商数据
  planning_report_path: 一县一策方案
  planning_result_path: 规划数据
  model_analysis_report_path: 模型分析报告
  model_analysis_result_path: 模型结果
  governance_report_path: 数据质量报告
  governance_result_path: 数据问题清单
  benchmarking_report_path: 对标分析报告
  benchmarking_result_path: 对标数据
  risk_report_path: 风险预警报告
  risk_result_path: 风险预警数据

general_monitoring:
  name: 经济运行监测
  description: 各项指标的水平、增速和位次，针对一个县或全部县。
  suggested:
    report: "{entity}{period}经济运行情况怎么样？"
  prompt: 请根据证据，用提问所用的语言回答：{question}
  looks_ahead: 问题问的是未来 {count} 年，而本工作流只报告已发生的情况；要预测，请在问题里写明“预测”
  per_head: 人均
  to_sign: 报告的签发人是{name}。请审阅，批准后即发布。
  steps:
    signed: 等待签发
    observed_only: 确认问的是已发生的情况
    progress: 对照年度目标
    history: 取历年数值
    per_head: 计算人均水平
    sectors: 计算各产业的贡献
  tables:
    progress: 目标完成进度
    history: 历年数值
    per_head: 人均水平
    sectors: 产业贡献
  columns:
    schedule_gap: 与序时进度之差（个百分点）
    median_per_head: 各县人均中位数
    rank_per_head: 人均位次
    growth: 名义增速
    contribution: 贡献率
    pull: 拉动
  finding:
    all: "{during}数据中全部 {count} 个县的情况如下。"
    all_of_parent: "{during}{parent}所辖 {count} 个县的情况如下。"
    level: "{metric} {value}{movement}{turn}{gap}{by_growth}{rank}。"
    growth: "{metric}{movement}{turn}{gap}{by_growth}。"
    rank: ；数值在{among}排第 {rank} 位
    joint_rank: ；数值在{among}并列第 {rank} 位
    within: "{parent}的"
    by_growth: ，增速在{among}排第 {rank} 位{moved}
    rose: ，{base}{nominal}增长 {size}
    fell: ，{base}{nominal}下降 {size}
    only_rose: "{base}{nominal}增长 {size}"
    only_fell: "{base}{nominal}下降 {size}"
    nominal: 名义
    ahead: ，高于{region} {points} 个百分点
    behind: ，低于{region} {points} 个百分点
    above: ，高于{region} {points} 个百分点
    below: ，低于{region} {points} 个百分点
    progress: "{metric}完成年度目标的 {progress}%{schedule}。"
    early: ，快于序时进度 {points} 个百分点
    late: ，慢于序时进度 {points} 个百分点
    of_parent: "{parent}{metric} {value}{movement}；{highest}。"
    growth_of_parent: "{parent}{metric}{movement}；{highest}。"
    median_growth: "{metric}增速的中位数为 {growth}；{highest}。"
    fastest: 增速最高的是{county}
    no_value: "{county}没有本期{metric}的数据。"
    total: "{metric}合计 {value}{movement}；{highest}。"
    median: "{metric}的中位数为 {value}{movement}；{highest}。"
    median_county: ；按增速的中位数计，{movement}
    highest: 数值最大的是{county}
    joint_highest: 数值最大的是{county}等（并列）
    sector: 三次产业中，{sector}的作用最大，拉动经济增长 {points} 个百分点。
    tone:
      plain: "{during}{county}的情况如下。"
      strong: "{during}{county}经济运行势头较好，多数指标的表现好于{region}。"
      weak: "{during}{county}经济运行承压，多数指标的表现不及{region}。"
      mixed: "{during}{county}经济运行有快有慢，各领域表现不一。"
      even: "{during}{county}经济运行总体平稳，与{region}大体同步。"
    among: "{within} {count} 个县中"
    rank_rose: ，比{earlier}前移 {count} 位
    rank_fell: ，比{earlier}后退 {count} 位
    on_the_year: 同比
    on_base: 比 {base}
    faster: ，增速比{earlier}提高 {points} 个百分点
    slower: ，增速比{earlier}回落 {points} 个百分点
    milder: ，降幅比{earlier}收窄 {points} 个百分点
    steeper: ，降幅比{earlier}扩大 {points} 个百分点
    weakest: 最突出的短板：{sentence}
    strongest: 最突出的亮点：{sentence}
    also_weak: 另一项短板：{sentence}
    also_strong: 另一项亮点：{sentence}
  report:
    title: "{county}经济运行分析"
    dated_title: "{county} {period}经济运行分析"
    signer: 签发人：{name}
    indicators: 主要指标
    method: 数据与口径
    growth_gap: 增速比{region}高（百分点）
    base_rank: "{base}位次"
    joint: 并列 {rank}
    counties: 有数据的县
    total: 合计
    total_growth: 合计增速
    median: 中位数
    median_growth: 增速中位数
    highest: "{metric}：最高的 10 个县"
    lowest: 数值最小的是{county}（{value}）。
    joint_lowest: 数值最小的是{county}（{value}）等。
    extremes: 增速最高的是{fastest}（{fastest_growth}），增速最低的是{slowest}（{slowest_growth}）。
    sectors: 产业结构
    pull: 拉动 (个百分点)
    no_sectors: 本期没有三次产业齐全的数据，未能计算产业结构。
    growth_rank: 增速位次
    published_rank: 公布的位次
    overall: 总体情况
    fields: 分领域运行情况
    problems: 存在问题
    advice: 下一步建议
    growths: 各项指标的增速 (%)
    level_rank: 数值位次
    share: 占比 (%)
    nominal_growth: 名义增速 (%)
    contribution: 贡献率 (%)
  method:
    data: 数据：{file}，{counties} 个县，{rows} 行。随附的 JSON 文件列有这些数字及其所在的单元格。
    published: 这些指标用的是表里公布的增速，没有由绝对额推算：{metrics}。只有增速的指标按增速排位。
    no_base: 数据里没有上年同期或更早的年份，因此没有增速。
    no_span_before: 数据里没有紧邻的、同样长的上一期，因此没有环比增速。累计数没有环比。
    difference: 数据是从 1 月起的累计数。本期的流量是两个累计数之差，存量取期末数。
    within: 位次、中位数和合计都只在{parent}的各县之间计算。在全部 {count} 个县中，{metric}排第 {rank} 位。
    progress: 完成进度 = 累计数 ÷ 年度目标。序时进度 = 已过的月数 ÷ 12。所需增速是其余月份要达到目标须比上年同期增长多少，缺少上年数据时不计算。
    growth: 本期为 {period}，基期为 {base}。增速 = 本期 ÷ 基期 − 1，是两期之间的累计变化；基期缺失或不为正时不计算。
    region: 表里有上级自己的一行（如全市）时，增速与它比较。否则，可加总的指标与合计的增速比较，其余与增速的中位数比较。贡献率 = 产业增量 ÷ 三次产业总增量。
    nominal: 由现价金额算得的增速是名义增速，与统计公报按不变价计算的增速不同。
    rank: 位次按数值从高到低排列，只在有数据的县之间比较；对债务等指标，位次靠前并不代表更好。
    lacks: 未能计算{part}：{reasons}。
    blanks: "“—”表示没有数据或不适用，缺失值没有做任何填补。"
    totals: 表里有上级自己的一行时，合计取这一行。否则是各县之和，其增速只计两期都有数据的县。
  fields:
    output: 产出和结构
    industry: 工业
    farming: 农业
    investment: 投资
    consumption: 消费
    trade: 外贸外资
    finance: 财政
    debt: 政府债务
    banking: 金融
    income: 居民收入
    jobs: 就业
    population: 人口
    environment: 环境
    other: 其他指标
  problems:
    falling: "{metric}下滑"
    lagging: "{metric}增长偏慢"
    rising: "{metric}增长偏快"
    late: "{metric}慢于时序"
    none: 从增速看，没有明显落后的指标。
    unknown: 数据里没有可供比较的增速，无法判断哪些指标落后。补充上年同期的数据后即可分析。
  advice:
    output: 抓住短板行业。把增速差距分解到行业，由主管部门逐项明确补缺口的办法和时限。
    industry: 稳住工业。逐户走访减产的骨干企业，分清订单、资金和用工问题，推动已建成的项目尽快投产入库。
    farming: 稳住农业生产。核实播种面积、存栏和受灾情况，落实生产补贴和农资供应。
    investment: 扩大有效投资。排查在建项目的进度和入库情况，解决用地、资金等堵点，做实下一批开工项目。
    consumption: 提振消费。找出销售下滑的重点商贸企业和品类，用好促消费政策，培育达到限额的企业入库。
    trade: 稳住外贸外资。跟踪重点企业的在手订单和到资进度，帮助解决通关、融资问题。
    finance: 加强财源建设。分税种、分企业查明减收或增长乏力的原因，依法征管，据实安排支出。
    debt: 控制债务增长。核清新增债务的用途和偿还来源，从严审核新的举债项目。
    banking: 加强融资对接。分析存款变动的去向，引导资金支持本地企业和项目。
    income: 促进居民增收。分清工资、经营和转移性收入各自的差距，加强就业服务和技能培训。
    jobs: 稳住就业。查明失业集中的行业和人群，有针对性地提供岗位信息和技能培训。
    environment: 改善环境质量。查明主要污染源和高发时段，逐项落实治理措施。
    other: 查明落后指标的原因。请主管部门分项说明，并提出改进的办法和时限。
    late: 赶上时序进度。把{metrics}的剩余任务分解到月，按月调度。
    verify: 加强运行监测。对上述指标先核实有无口径调整或一次性因素，再按月跟踪。
    keep: 加强运行监测。按期跟踪各项指标，出现偏离时及时分析原因。

industry_diagnosis:
  name: 产业诊断
  description: 一个县各行业的占比、区位商、集中度和偏离-份额分解。
  prompt: 请为提出这个问题的人诊断该县的产业：{question}
  no_sectors: 数据里没有三次产业增加值；请用 --input feature_metrics=列1,列2 指明各行业所在的列
  all_sectors: 各行业
  steps:
    has_sectors: 确认有分行业的数据
    sectors: 计算区位商和偏离-份额
    comparable: 确认各行业可以相加
    overall: 计算集中度
  tables:
    sectors: 各行业
    overall: 合计
  columns:
    share_change: 占比变化
    region_share: 区域占比
    location_quotient: 区位商
    change: 增量
    national: 区域增长分量
    industry_mix: 结构分量
    competitive: 竞争力分量
    advice: 方向
  verdict:
    leading: 优势行业
    emerging: 成长行业
    slipping: 优势减弱
    weak: 薄弱行业
    specialised: 专业化
    minor: 非专业化
  advice:
    leading: 专业化程度不低于区域，走势也不弱于区域，宜巩固优势，向上下游延伸。
    emerging: 比重低于区域而走势不弱于区域，宜培育骨干企业，补齐配套。
    slipping: 比重较大而走势弱于区域，宜查明原因，推动改造升级。
    weak: 比重低于区域，走势也弱于区域，宜选择有条件的环节，不宜全面铺开。
    specialised: 比重不低于区域；没有基期数据，无法判断走势。
    minor: 比重低于区域；没有基期数据，无法判断走势。
  finding:
    nothing: "{county}各行业的合计为零，无法计算结构。"
    structure: "{during}{county}规模最大的是{largest}，占比 {share}%；专业化程度最高的是{specialised}，区位商 {quotient}。"
    shares: 各行业的占比：{listed}。
    share: "{sector} {share}%"
    concentrated: 各行业的集中度为 {concentration}，比区域更集中。
    spread: 各行业的集中度为 {concentration}，不比区域集中。
    shift: 与 {base}相比，各行业的竞争力分量合计为 {effect}，即{pace}区域内的同行业。{best}的竞争力分量最大（{best_effect}），{worst}的竞争力分量最小（{worst_effect}）。
    shrank: "{sectors}的规模小于 {base}。"
    faster: 好于
    slower: 弱于
  report:
    title: "{county}产业诊断"
    structure: 产业结构
    chart: 各行业占比：本县与区域 (%)
    sources: 增长来源
    no_base: 该县没有基期的完整数据，未作偏离-份额分解。
    split: 自 {base}以来的增量恰好分成三部分：区域整体增长带来的、行业本身快慢带来的，以及本县与区域同行业的差别。
    direction: 发展方向
    advice: （{verdict}）：{advice}
  method:
    data: 数据：{file}。表里有上级自己的一行（如全市）且各行业齐全时，区域就是它；否则是各行业数据齐全的全部县，含本县。
    quotient: 区位商 = 本县该行业占比 ÷ 区域该行业占比，不低于 {specialised} 即为专业化。集中度是各行业占比的平方和，取值在零到一之间。
    verdict: 判断由区位商和竞争力分量的正负决定。
  limits:
    sectors: 各行业应互不重叠。行业分得越粗，区位商越接近一，也越难看出具体产业链的强弱。
    prices: 金额按现价计，增量中含价格变化。偏离-份额只作分解，不说明原因。

bottleneck_attribution:
  name: 瓶颈归因
  description: 按障碍度给一个县的短板排序，并与基期比较。
  prompt: 请向提出这个问题的人说明最制约该县的是什么：{question}
  too_few: 只算得出 {count} 项在各县间有差别的指标，至少需要 3 项；请补充数据，或用 --input feature_metrics=列1,列2,列3 指定指标
  steps:
    obstacles: 计算障碍度
    enough: 确认指标足够
  tables:
    obstacles: 障碍度
  columns:
    outdone: 表现更好的县所占比例
    obstacle_degree: 障碍度
    base_degree: 基期障碍度
    obstacle_change: 障碍度变化
    verify: 待核实
  # 按指标。
  verify:
    gdp_per_capita: 是产业层次偏低，还是就业人口偏少
    income: 工资性收入与经营性收入各差多少
    revenue_per_head: 重点税源企业的数量和税收留成比例
    investment_per_head: 项目储备、用地指标和民间投资的情况
    non_farm_share: 农产品就地加工的比例和园区入驻情况
    self_sufficiency: 刚性支出和转移支付的构成
    tax_share: 非税收入中一次性收入有多少
    debt_ratio: 到期结构、付息负担和隐性债务
    population_growth: 是人口外流还是自然减少
    other: 数据的口径是否与其他县一致，差距来自哪些方面
  finding:
    largest: "{during}{county}最突出的短板依次是{metrics}。"
    only_relative: 这几项都排在各县的前一半，只是与第一名的差距相对最大。
    best: "{county}在所用的每项指标上都是最好的，没有障碍度可言。"
    obstacle: "{metric}为 {value}，各县中位数为 {median}，在 {count} 个县中排第 {rank} 位；障碍度 {degree}%{change}。"
    up: ，比 {base}上升 {points} 个百分点
    down: ，比 {base}下降 {points} 个百分点
  report:
    title: "{county}发展短板分析"
    obstacles: 短板排序
    degree: 障碍度 (%)
    base_degree: "{base} 障碍度 (%)"
    verify: 待核实的问题
    to_verify: ：{question}。
  method:
    scores: 各指标在同一期的各县之间缩放到零至一，越小越好的指标取反。位次以表现最好者为首。
    degrees: 障碍度是一项指标的加权差距占全部指标加权差距的比例。算不出的指标不参加。
  limits:
    cause: 障碍度只给差距排序，不证明因果：补上某项短板，未必带动其他指标。
    choice: 结果取决于所选的指标和参与比较的县，个别极端的县会放大其他县的差距。障碍度上升，也可能只是别的短板缩小了。

policy_decision:
  name: 政策决策
  description: 把一个县的短板对照专家规则和政策文件，给出附有证据和政策依据的行动矩阵。
  prompt: 请根据专家规则给出的行动，就这个问题提出建议：{question}
  too_few: 只算得出 {count} 项指标，提出政策建议至少需要 4 项；请补充财政、投资、收入或分产业的数据
  none_on_topic: 关于“{topic}”，本报告没有建议：该县的指标没有触发这方面的专家规则，或者没有这方面的规则和数据。其余内容是一般性的建议。
  # 按输入 `topic` 的取值。
  topics:
    jobs: 就业
    income: 居民增收
    debt: 化解债务
    revenue: 财源和财政收支
    industry: 产业发展
    investment: 投资
    farming: 农业农村
    population: 人口
    consumption: 消费
    environment: 生态环保
    tourism: 文化旅游
    services: 教育、医疗和养老
    housing: 住房
    transport: 交通
    trade: 外贸
    innovation: 科技创新
  steps:
    findings: 查找短板
    enough: 确认证据足够
    actions: 整理行动矩阵
    on_topic: 核对所问的议题
    bases: 检索政策依据
    finding: 撰写建议
  tables:
    actions: 行动矩阵
  columns:
    problem: 问题
    evidence: 证据
    measure: 措施
    basis: 政策依据
    lead: 牵头
    deadline: 时限
    funding: 资金
    success: 成效指标
    risk: 风险
    advised: 建议的措施
    alternative: 另一种做法
    inaction: 如果不采取行动
    is_on_topic: 针对所问的议题
  finding:
    needs: 政策需求：{county}需要着力解决的问题，按障碍度依次是{problems}。
    needs_on_topic: 政策需求：就“{topic}”而言，{county}需要解决的问题是{problems}。
    no_needs: 政策需求：{county}的各项指标都没有触发专家规则。
    actions: 行动建议：优先办好以下几件事。
    no_actions: 行动建议：维持现有政策，继续监测。
    action: "{metric}为 {value}，排第 {rank} 位。建议由{lead}牵头，{measure}。"
    action_without_lead: "{metric}为 {value}，排第 {rank} 位。建议{measure}。"
    general: 这些是由各项指标得出的一般性建议，不针对任何特定的议题。
  report:
    title: 关于{county}的政策建议
    evidence: "{metric} {value}，各县中位数 {median}"
    no_basis: 未检索到
    delivery: 落实安排
    to_median: "{metric}向各县中位数靠拢"
    to_threshold: "{metric}回到阈值 {threshold}"
    options: 方案比较
    passages: 依据原文
    passage: "{title} ({source})：{text}"
    no_actions: 没有指标触发专家规则，因此没有列出行动。
  method:
    evidence: 证据取自随附的瓶颈归因报告，数据来源见该报告。针对所问议题的行动列在前面，其余按障碍度从高到低排列。
    measures: 措施来自专家规则。政策依据只引用政策文件夹里含有该规则关键词的段落。
  limits:
    rules: 规则只看统计指标，不了解当地的具体情况；问题里提到的具体方案未作评估。措施的成本和效果没有测算。
    passages: 检索到相关段落，不等于该政策适用且仍然有效。标有“虚构示例”的文件不是真实的政策。

project_investment:
  name: 项目招商
  description: 给出一个县的招商方向；给了项目清单（--data projects=文件）时，再作筛选并计算净现值、内部收益率和回收期。
  prompt: 请向提出这个问题的人建议应当争取哪些产业和项目：{question}
  no_subject: 请指明一个县，或用 --data projects=文件 给出项目清单（项目、总投资、年净现金流、运营年限）
  no_rate: 折现率必须大于零，例如 8 表示 8%
  low_rate: 折现率只有 {rate}%；8% 应写作 8
  money: 万元
  steps:
    has_subject: 确认有县或项目清单
    industry: 诊断产业
    targets: 确定招商方向
    limits: 列出准入门槛
    appraisal: 筛选和测算项目
    finding: 撰写建议
  tables:
    targets: 招商方向
    appraisal: 项目测算
  columns:
    approach: 招商策略
    firms: 可对接的企业
    discount_rate: 折现率
    project: 项目
    industry: 行业
    outlay: 总投资
    jobs: 就业岗位
    npv: 净现值
    irr: 内部收益率
    payback: 回收期
    investment_per_mu: 亩均投资
    tax_per_mu: 亩均税收
    pays: 收益
    uses_land_well: 用地
    saves_energy: 能耗
    is_allowed: 行业准入
    passes: 全部通过
  # 按产业诊断的判断。
  approach:
    leading: 优先招引：围绕现有企业补齐上下游
    specialised: 优先招引：围绕现有企业补齐上下游
    emerging: 重点培育：引进能带动配套的骨干企业
    slipping: 以改造为主：只引进能提升现有产能的企业
    weak: 审慎选择：先确认本地有需求或资源
    minor: 审慎选择：先确认本地有需求或资源
  # 按指标。
  firms:
    primary_output: 农产品精深加工、冷链物流和良种企业
    secondary_output: 零部件配套、装备制造和技术改造服务企业
    tertiary_output: 商贸物流、文旅和生产性服务企业
    other: ""
  verdict:
    advance: 建议推进
    incomplete: 资料不全
    decline: 不建议
  finding:
    advance: 建议推进的项目：{projects}。
    none_passes: 没有项目通过全部筛选。
    project: "{project}的净现值为 {npv}{returns}：{verdict}。"
    returns: ，内部收益率 {irr}%，回收期 {payback} 年
    target: "{county}招商{order}看{sector}（区位商 {quotient}，{verdict}）{firms}。{approach}。"
    first: 首先
    next: 其次
    firms: ，可对接{firms}
    no_list: 没有提供项目清单，因此没有评价任何具体项目。
  report:
    title: 招商方向与项目建议
    county_title: "{county}招商方向与项目建议"
    no_county: 没有指明县，因此没有分析招商方向。
    projects: 项目测算
    screening: 筛选
    units: 亩均数以万元计，回收期以年计。“—”表示缺少数据，未评估，不算通过。
    no_projects: 县级汇总数据不能评价具体项目。如需测算，请提供项目清单，列出项目、总投资、年净现金流和运营年限。
    only_broad: 数据只分到三次产业，只能看出大的方向。提供分行业的增加值或营业收入后，才能确定招引的具体行业。
  method:
    targets: 招商方向按随附的产业诊断报告排序，数据来源见该报告。企业类型只是一般性的建议。
    projects: 项目清单：{file}。投资在期初一次投入，此后每年末有等额的净现金流，不计残值；折现率 {rate}%。回收期不折现。
    screens: 门槛：净现值不为负，亩均投资不低于 {outlay}，亩均税收不低于 {tax}，每万元投资的年能耗不高于 {energy} 吨标准煤，且行业不在限制清单里。
  limits:
    sectors: 行业层面的比较优势不能证明某类企业适合本地，还要核实市场、要素和环境容量。
    projects: 项目数据由申报方提供，未经核实。门槛和限制清单只是初始设定，筛选不能代替可行性研究和环境影响评价。

county_planning:
  name: 一县一策
  description: 汇总监测、产业、短板、对标、风险和政策各链的结果，并把规划目标与趋势预测对照。
  prompt: 请为提出这个问题的人提出该县的发展定位和主要任务：{question}
  brief_prompt: "请撰写这份方案开头的摘要。规划专家的建议如下：\n{strategy}"
  not_yearly: 规划需要至少八年的年度数据，而这张表的各期都不足一年
  unknown_targets: targets 里的 {unknown} 不是数据中的指标；可用的有 {known}
  steps:
    yearly: 确认是年度数据
    plannable: 确认目标可以核对
    chains: 运行各条业务链
    forecasts: 预测各项目标指标
    goals: 把目标与预测对照
    strategy: 提出定位和任务
    finding: 撰写摘要
  tables:
    goals: 规划目标
  columns:
    end: 目标年
    target: 目标
    nature: 属性
    needed_growth: 所需年均增速
    past_growth: 近年的年均增速
    forecast: 预测值
    forecast_lower: 预测下限
    forecast_upper: 预测上限
    is_assumed: 目标是假设值
  nature:
    binding: 约束性
    indicative: 预期性
  verdict:
    easy: 按模型预测可以实现
    hard: 高于近年的增速和模型预测，需要额外努力
    unlikely: 超出预测区间，难以实现
    steady: 不高于近年的增速，但高于模型预测
  strategy:
    position: 发展定位：{lead}以{peers}为参照，着力补上{shortfalls}的短板。
    position_ahead: 发展定位：{lead}以{peers}为参照，巩固已有的优势。
    lead: 以{sector}为主攻方向，
    tasks: 主要任务：{tasks}。
    no_tasks: 维持现有政策，继续监测
  finding:
    shortfalls: "{county}当前最突出的短板是{metrics}。"
    no_shortfall: "{county}参与比较的各项指标都排在各县的前一半。"
    goal: "{year} 年{metric}的目标为 {target}，需要年均增速 {growth}%；模型预测为 {forecast}，该目标{verdict}。"
    assumed: 其中未经指定的目标按假设的增速推算，须由决策者确定。
  report:
    title: "{county}一县一策方案"
    baseline: 发展基础
    strengths: 相对的长处
    none: 参与比较的指标中没有这一类。
    shortfalls: 主要短板
    standing: "{metric} {value}，排第 {rank} 位，各县中位数为 {median}。"
    peers: 对标
    position: 发展定位
    targets: 主要目标
    target_in: "{year} 目标"
    growth_since: "{base}以来的年均增速"
    forecast_in: "{year} 预测值"
    tasks: 重点任务
    task: ：{measure}。{lead}牵头，{deadline}完成。{basis}
    basis: 依据{document}。
    no_tasks: 没有指标触发专家规则，维持现有政策。
    investment: 招商和项目
    safeguards: 保障措施
    watch: 每年对照目标复核一次，并盯住以下风险指标。
  method:
    data: 数据：{file}。各部分取自随附的监测、瓶颈、对标、风险、政策、招商和预测报告，方法和口径见各报告。
    growth: 所需年均增速由目标与基期之比按复利算得。预测只延续历史走势，图中的范围是 95% 区间。金额和增速都按现价计。
  limits:
    targets: 未经指定的目标只是假设，不是建议值。预测不含本方案的效果。
    tasks: 定位和任务由统计指标和通用规则得出，没有考虑区位、资源、国土空间规划和上级规划，须经调研和论证。
    no_industries: 本方案没有列出招商的具体行业。补充分行业的增加值或营业收入后即可列出。
    no_projects: 本方案没有列出重点项目。补充项目清单（项目、总投资、年净现金流、运营年限）后即可测算。

model_analysis:
  name: 统计分析与计量模型研判
  description: 按问题选择模型族，检查数据是否足够，估计模型，并起草待复核的报告。
  prompt: 请向提出这个问题的人解释这个结果：{question}
  steps:
    finding: 解读结果
  report:
    title: "{family}报告"
    take_care: 请注意：
    estimates: 估计结果
    diagnostics: 诊断
    test: 检验
    outcome: 结果
    measured: 依据
    passed: 通过
    failed: 未通过
    untested: 无法检验
    no_limits: 该模型族的规格没有列出局限。
  method:
    data: 数据：{file}，共 {rows} 行；实际使用 {used} 行，{count} 个县{span}。
    span: ，{span}
    dropped: 未使用 {rows} 行：{reason}。
    method: 方法：{name}。{description}
    reason: "{reason}。"
    policy_time: 开始实施的时间取自数据：{period}
    setting: "{label}：{value}"

data_governance:
  name: 数据治理
  description: 查找缺失、重复、突变、单位错误和加总不符，并指出所在的单元格。不改动数据。
  prompt: 请向提出这个问题的人说明这张表能否使用，以及应先改正什么：{question}
  no_rows: 表里没有数据行，或没有所问的县和时期的数据行
  no_cell: 没有这一格
  fault: 问题
  off_by: 偏差
  steps:
    readable: 确认读到了表格
    completeness: 统计完整率
    gaps: 列出缺失值
    unreadable: 列出冲突和无法读取的单元格
    set_aside: 列出未计入的行
    suspects: 查找突变和单位错误
    sums: 核对加总关系
    tally: 汇总
  tables:
    completeness: 完整率
    gaps: 缺失值
    unreadable: 冲突和无法读取
    set_aside: 未计入的行
    suspects: 突变和单位错误
    sums: 加总不符
  columns:
    name: 县
    period: 时期
    value_count: 有数值
    gap_count: 缺失
    filled: 完整率
    place: 单元格
    cell: 单元格
    code: 类型
    kind: 类型
    message: 位置和原因
    text: 内容
    reason: 原因
    median: 中位数
    growth: 比上期增速
    sectors: 三次产业之和与地区生产总值不符
    taxes: 税收收入大于一般公共预算收入
  kind:
    slip: 疑似单位错误
    jump: 突变
  faults:
    gap: "{count} 个缺失值"
    repeat: "{count} 行完全重复"
    problem: "{count} 处冲突或无法读取"
    slip: "{count} 处疑似单位错误"
    jump: "{count} 处突变"
    sum: "{count} 处加总不符"
  finding:
    size: 表里有 {counties} 个县、{metrics} 项指标，共 {rows} 行。
    part: 只检查了表里的这一部分：{part}。
    all_repeats: 重复的行按整张表计数。
    faults: 发现 {faults}。
    clean: 没有发现缺失值、重复记录、突变、单位错误或加总不符。
    conflicts: 冲突和无法读取的单元格会使用到它们的分析停止，应最先处理。
    suspect: 最可疑的数值：{during}{county}的{metric}为 {value}，{why}（{cell}）。
    median: 中位数为 {median}
    rose: 比上期增长 {growth}%
    fell: 比上期下降 {growth}%
  report:
    title: 数据质量报告：{file}
    faults: 问题清单
    none: 各项检查都没有发现问题。
    listed: 每类至多列出三十项，更多的见附表。
    unreadable: 冲突和无法读取的单元格
    suspects: 突变和疑似单位错误
    sums: 加总不符
    absent_periods: 整期没有数据：{periods}
    set_aside: 重复和未计入的行
  method:
    unchanged: 数据没有被改动，缺失值也没有填补。读取时如有处理，列在本节末尾。
    jump: 突变：增速与当期各县的中位数相差 {points} 个百分点以上，且是该指标通常差别的 {times} 倍以上。
    slip: 疑似单位错误：与本县历年的中位数相差 {own} 倍以上，或与各县的中位数相差 {all} 倍以上。
    sums: 加总：三次产业之和与地区生产总值，以及税收与预算收入。
    no_sectors: 数据里没有完整的三次产业，未核对它们与地区生产总值的加总关系。
    mixed_units: 部分列有单位而其余没有，未能核对加总关系。
  limits:
    jumps: 突变可能是真实的，也可能来自区划调整或普查修订，请对照原始资料核实。没有发现问题，不等于数据正确。
    scope: 常有零或负值的指标不检查突变和单位。区划代码变更表现为两个各有缺失的县，不会自动合并。

peer_benchmarking:
  lacks_named: 指定的对标县中只有 {count} 个在该期有数字；本县不能与自己对标
  name_the_leaders: 对标县不能按高低来挑。请先问是哪些县，再写出它们的名称
  none_nearby: 数据没有说明哪些县与它同属一个上级；请加上上级一列，或直接写出对标县
  name: 对标分析
  description: 找出体量和结构最接近的县，比较差距，估算追平所需的时间。
  prompt: 请向提出这个问题的人说明该县与对标县相比处在什么位置：{question}
  too_few: 本期只有 {count} 个县具备匹配所需的全部指标，至少需要 3 个
  steps:
    peers: 选择对标县
    enough: 确认对标县足够
    levels: 取各县的水平和增速
    gaps: 计算差距
  tables:
    peers: 对标县
    levels: 各县数值
    gaps: 差距
  columns:
    distance: 距离
    most_alike: 最接近之处
    least_alike: 差别最大之处
    features: 匹配所用的指标
    peer_median: 对标县中位数
    gap: 与中位数的差距
    leader: 最好的对标县
    leader_gap: 与最好者的差距
    peer_median_growth: 对标县增速中位数
    catch_up: 追平所需年数
  verdict:
    ahead: 不低于对标县
    closing: 正在追赶
    trailing: 照此追不上
    behind: 低于对标县
    faster: 增速不低于对标县
    slower: 增速低于对标县
    heavier: 高于对标县，而越低越好
    lighter: 不高于对标县，而越低越好
  finding:
    named: 按问题所指，{county}的对标县为{peers}。
    nearby: "{county}的对标县为同一上级的其他县：{peers}。"
    peers: 与{county}最接近的县是{peers}。
    below: "{county}的{metric}为 {value}，比对标县中位数低 {gap}%{outlook}。"
    closing: ；按近年的增速，追平需要 {years} 年
    trailing: ，增速也不比对标县快，照此追不上
    heavier: "{county}的{metric}为 {value}，比对标县中位数高 {gap}%，而这项指标越低越好。"
    lighter: "{county}的{metric}为 {value}，比对标县中位数低 {gap}%，这项指标越低越好。"
    leads: "{county}领先最多的是{metric}，比对标县中位数高 {gap}%。"
    above: "{county}高出对标县最多的是{metric}，比对标县中位数高 {gap}%。"
  report:
    title: "{county}对标分析"
    chosen: 对标县由问题指定，按相似程度排列。比较的指标：{metrics}。
    matched: 越靠前越相似。匹配所用的指标：{metrics}。
    catching_up: 追赶的速度
    no_base: 数据里没有上年同期或更早的年份，未能计算增速和追平所需的时间。
    no_gaps: 在所比较的指标上，该县与对标县没有差别，或没有数据。
  method:
    distance: 数据：{file}。相似程度按各项匹配指标的综合差别排序（标准化后的欧氏距离，相差悬殊的指标先取对数）。缺少任一匹配指标的县不入选。
    gap: 差距是本县比对标县高出或低出的百分比。
    growth: 增速是 {base}至 {period}按复利折算的每年增速。表里公布了增速的，用公布的；其余由数值算得，金额按现价计。追平所需时间只在本县落后且增速更快时计算。
  limits:
    catch_up: 追平所需时间假定双方增速不变，是算术推演而非预测；增速相差很小时尤其不可靠。
    matching: 匹配不考虑区位、资源和行政级别，也不限于相邻的县。用于匹配的指标，差距自然较小。
    direction: 没有声明好坏方向的指标，按越大越好计算差距和追赶。

risk_warning:
  name: 风险预警
  description: 按阈值和走势评估一个县或全部县的财政与人口风险。缺数据的记为未评估。
  prompt: 请向提出这个问题的人说明风险在哪里，以及哪些未能评估：{question}
  nothing_assessed: 没有一项风险指标算得出：{reasons}
  no_bands: 所问领域的指标都没有警戒线。请在目录里给指标写上 `bands`
  steps:
    warnings: 对照阈值
    indicators: 按指标汇总
    counties: 确定受到预警的县
    tally: 按县汇总
    assessable: 确认至少有一项可评估
    worst: 列出最严重的预警
  tables:
    warnings: 各县各项预警
    indicators: 按指标汇总
  columns:
    change: 比基期变化
    trend: 走势
    red_count: 红色
    orange_count: 橙色
    yellow_count: 黄色
    green_count: 绿色
    unassessed_count: 未评估
    county_count: 县数
    assessed_count: 已评估的县
    flagged_count: 受到预警的县
    serious_count: 橙色或红色的县
    watched_count: 列为关注的县
    incomplete_count: 指标不全的县
  trend:
    worse: 恶化
    better: 改善
    same: 持平
  finding:
    overall: "{during}{counties} 个县中有 {warned} 个受到预警，其中 {serious} 个为橙色或红色。"
    watched: 另有 {count} 个县仅触及黄线，列为关注。
    only: 只评估了{metric}，其黄线为 {line}。
    warned: "{during}{county}触发了以下预警。"
    to_watch: "{during}{county}没有达到预警的标准，但以下指标需要关注。"
    clear: "{during}{county}已评估的指标都没有触发预警。"
    crossed: "{county}的{metric}为 {value}，已触及 {line} 的{crossed}，为{colour}{trend}。"
    trend: ，较基期{trend}
    unassessed: 因缺少数据，{metrics}未评估，这不等于没有风险。
    unassessed_somewhere: 因缺少数据，{metrics}在部分或全部县未评估，这不等于没有风险。
  report:
    title: "{county}风险预警"
    warnings: 预警明细
    listed: 共有 {count} 个县受到预警。按严重程度排列，至多列出三十项。各县各项的结果见附表。
    none: 按已评估的指标，没有县受到预警。
    chart: 债务率最高的县 (%)
    thresholds: 阈值
    counts: 上表右侧是各颜色的县数。
    advice: 建议
    advice_for: （{counties}）：{advice}
  method:
    colours: 指标达到某条线即为该颜色；缺少数据的记为“未评估”，不记为绿色。
    warning: 有一项为橙色或红色，或有 {count} 项及以上为黄色的县，受到预警。
    change: 基期是 {base}。比率的变化以百分点计。
  limits:
    thresholds: 阈值只是初始设定，使用前应由主管部门确认。
    scope: 不含隐性债务和融资平台债务，也不反映到期结构。预警是核查的线索，不是违约的预测。
  lines: {yellow: 黄线, orange: 橙线, red: 红线}
  advice:
    debt_ratio: 逐笔核清到期债务和偿还来源，制定分年度的化解方案，暂缓没有收益的新上项目。
    self_sufficiency: 先保基本民生、工资和运转，压减一般性支出，测算转移支付减少时的缺口。
    tax_share: 分清非税收入中的一次性部分，不把它列入经常性支出的来源。
    land_dependence: 按土地出让收入减少的情形重排支出和偿债计划。
    population_growth: 查明是外流还是自然减少，据此调整学校、医院等设施的布局。
    other: 请主管部门核实数据，说明原因，并提出降低风险的办法。
    none: 目前无须专门处置。每期复核一次，重点看走势恶化的指标。
    unassessed: 补齐{metrics}所需的数据，再作评估。

data_question:
  name: 数据问答
  description: 回答只问数字的问题，并给出每个数字的算式和单元格。
  suggested:
    ranking: "{period}各县的{metric}排名"
    series: "{entity}历年的{metric}"
    fastest: "{period}哪个县的{metric}增长最快？"
    gap: "{period}{entity}的{metric}比{other_entity}多多少？"
    level: "{entity}的{metric}是多少？"
  steps:
    proposed: 由语言模型解读问题
    finding: 写出回答
  # 每句都可以用 {during}、{entity}、{what}、{value}、{scope} 和 {listed}。
  finding:
    one: "{during}{entity}的{what}为 {value}。"
    each: "{during}{what}：{listed}。"
    series: "{entity}的{what}：{listed}。"
    highest: "{during}{scope}中，{what}最高的是：{listed}。"
    lowest: "{during}{scope}中，{what}最低的是：{listed}。"
    nth_highest: "{during}{scope}中，{what}排第 {rank} 位的是：{listed}。"
    nth_lowest: "{during}{scope}中，{what}排倒数第 {rank} 位的是：{listed}。"
    highest_first: "{during}{scope}中，按{what}从高到低：{listed}。"
    lowest_first: "{during}{scope}中，按{what}从低到高：{listed}。"
    meeting: "{during}{scope}中，{what}{conditions}的是：{listed}。"
    count: "{during}{scope}中，{what}{conditions}的有 {count} 个：{listed}。"
    none: "{during}{scope}中，没有{what}{conditions}的。"
    sum: "{during}{scope}{only}的{what}合计 {value}。"
    mean: "{during}{scope}{only}的{what}，简单平均为 {value}。"
    median: "{during}{scope}{only}的{what}，中位数为 {value}。"
    rank: "{during}{entity}的{what}为 {own}，在{scope}中从高到低排第 {rank} 位。"
    rank_from_lowest: "{during}{entity}的{what}为 {own}，在{scope}中排倒数第 {rank} 位。"
    rank_up: "{during}{entity}的{what}在{scope}中排第 {rank} 位，比 {base}的第 {earlier} 位上升 {value} 位。"
    rank_down: "{during}{entity}的{what}在{scope}中排第 {rank} 位，比 {base}的第 {earlier} 位下降 {value} 位。"
    rank_same: "{during}{entity}的{what}在{scope}中排第 {rank} 位，与 {base}相同。"
    above: "{during}{entity}的{what}为 {own}，比{other}高 {value}。"
    below: "{during}{entity}的{what}为 {own}，比{other}低 {value}。"
    level: "{during}{entity}的{what}为 {own}，与{other}相同。"
    times: "{during}{entity}的{what}为 {own}，是{other}的 {value} 倍。"
    share: "{during}{entity}的{what}为 {own}，是{other}的 {value}。"
  measures:
    level: "{metric}"
    growth: "{metric}增速{against}"
    mean_growth: "{metric}年均增速{against}"
    change: "{metric}增减{against}"
    mean_change: "{metric}年均增减{against}"
    growth_change: "{metric}增速的变化{against}"
    target: "{metric}年度目标"
    progress: "{metric}年度目标完成进度"
    remaining: "{metric}距年度目标的差额"
    needed_growth: "{metric}其余月份达到目标所需的增速"
  scopes:
    all: 表中 {count} 个县
    named: 所问的 {count} 个地方
    within: "{parent}的 {count} 个县"
    parents: 表中 {count} 个上级
    periods: "{entity} {first}至 {last}的 {count} 期"
  tests:
    above: 高于{other}
    at_least: 不低于{other}
    below: 低于{other}
    at_most: 不高于{other}
  compared:
    amount: " {value} "
    named: "{name}（{value}）"
    metric: "{name}（{value}）"
    mean: "{name}各县的简单平均（{value}）"
    median: "{name}各县的中位数（{value}）"
    sum: "{name}各县的合计（{value}）"
    schedule: 序时进度（{value}）
    own_named: 各自的比较对象
    own_metric: "{name}"
    own_amount: 该数值
    own_mean: 所属上级各县的平均
    own_median: 所属上级各县的中位数
    own_schedule: 序时进度
  notes:
    latest: 这是有数字的最新一期。
    published: 增速是表中公布的。
    nominal: 增速由现价金额算得，是名义增速。
    from_levels: 增速由绝对数算得。
    summed: 表中没有{about}自己的一行，其数字是所辖各县之和。
    lacking: 因缺少数字而未计入：{about}。
    together: 合计占 {about}。
    tied: 因有并列，没有第 {about} 位。
    no_growth: 因缺少数字或基数不为正而未计入：{about}。
    in_all: 各期都符合的是：{about}。
    in_all_none: 没有各期都符合的。
    rose: 问题问的是下降，但这是上升（{about}）。
    some_rose: 问题问的是下降；其中的正数是上升（{about}）。
    model: 问题由语言模型解读，数字由程序计算。
  words:
    per_head: 人均{metric}
    per_heads: 每 {count} 人的{metric}
    size: "{what}的绝对值"
    share: "{metric}占{whole}的比重"
    against: （比 {base}）
    item: "{name}（{value}）"
    comma: 、
    only: （限于{conditions}的）
    more: ，另有 {count} 个
    more_parts: 另有 {count} 项结果，见回答的各行。
    more_rows: 另有 {count} 行，见运行的输出 `answer`。
  columns:
    position: 位次
    entity: 地方
    period: 时期
    value: 数值
    formula: 算式
    cells: 单元格

report_check:
  name: 核对文稿
  description: 把一份 Word、PDF、Markdown 或纯文本文稿里的每个数字与表核对，指出错处和正确的数。
  steps:
    finding: 写出结论
  finding:
    mistakes: "{name} 有 {count} 处与数据不符，{supported} 处相符。"
    clean: "{name} 有 {supported} 处与数据相符，没有发现不符之处。"
    unchecked: 另有 {count} 处用这些表无法核对，须自行核实。
    unread: 文件里的{parts}没有核对。
  report:
    title: 核对结果：{name}
    contradicted: 与数据不符
    unchecked: 未能核对
    context: 原文
    words: 所写
    reason: 说明
  method:
    precision: 数字按文中所写的精度比较。表里公布了增速的，以公布的为准。
    scope: 只核对数字、位次和升降，不核对原因和评价。
