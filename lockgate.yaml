# yaml-language-server: $schema=schemas/lockgate.json
name: {zh: 县域经济分析, en: County economy analysis}
default_workflow: general_monitoring
default_model_family: regression

sample_data:
  file: data/counties.csv
  files: {neighbors: data/neighbors.csv}
  others: [data/bulletin.xlsx]
  notice:
    zh: 所用数据是合成的示例数据（synthetic）：县名和数字均为虚构，不可引用。
    en: The data is synthetic. Its counties and figures are invented, and must not be quoted.

inputs:
  county_code:
    type: entity
    label: {zh: 关注的县, en: the county in focus}
    from_question: true
  parent_name:
    type: parent
    label: {zh: 所限的上级, en: the parent whose counties are covered}
    from_question: true
  period:
    type: period
    label: {zh: 年份, en: the year}
    from_question: true
  base_period:
    type: period
    label: {zh: 基期, en: the year that growth is measured from}
    cues: ["{}到", "{}至", "{}-", "{}以来", "比{}", "较{}", "与{}相比", "和{}相比", "跟{}比", "from {} to", "between {} and",
           "since {}", "compared with {}", "compared to {}", "against {}", "versus {}", "vs {}", "than {}", "than in {}"]
    must_be_used: true
  checked_since:
    type: period
    label: {zh: 起始年份, en: the first year}
    cues: ["{}到", "{}至", "{}-", "{}以来", "{}以后", "from {}", "between {} and", "since {}"]
  against:
    type: text
    label: {zh: 同比还是环比, en: whether growth is on the year or on the span before}
    choices: [year_before, span_before]
    phrases:
      year_before: [同比, 比上年同期, 比去年同期, year on year, year-on-year, year over year, yoy]
      span_before: [环比, 比上月, 比上个月, 比上季度, 比上一季度, month on month, month-on-month, month over month,
                    quarter on quarter, quarter-on-quarter, quarter over quarter]
  metrics:
    type: metrics
    label: {zh: 指标, en: the metrics}
    default: "*"
    from_question: true
  fields:
    type: list
    label: {zh: 报告所限的领域, en: the fields that a report keeps to}
    # A bare noun would not do: 财政局 may only be who asks. A field that no metric declares stops the run.
    phrases:
      output: [经济和财政, 经济与财政, 经济财政, 经济运行和财政, 经济运行与财政, 经济运行及财政, 经济下行, 下行风险, 增长风险,
               economic and fiscal, recession]
      industry: [工业运行, 工业经济, 工业生产, 工业形势, 工业情况, 工业发展, 工业短板, 工业风险, 制造业运行, 制造业发展,
                 industrial performance]
      farming: [农业运行, 农业经济, 农业生产, 农业形势, 农业情况, 农业发展, 农业短板, 农业风险, farm economy]
      consumption: [消费市场, 消费品市场, 消费形势, 消费情况, 消费运行]
      trade: [外贸运行, 外贸形势, 外贸情况, 外贸发展, 外贸风险, trade performance]
      finance: [财政运行, 财政收支, 财政形势, 财政情况, 财政状况, 财政短板, 财政方面, 财政金融, 预算执行, fiscal performance,
                fiscal situation, public finances]
      debt: [债务风险, 偿债风险, 偿债压力, 债务压力, debt risk, debt distress]
      banking: [金融运行, 金融形势, 金融情况, 金融风险, 信贷运行, 信贷风险, banking risk, credit risk]
      income: [居民收入情况, 居民增收, 农民增收]
      population: [人口流失, 人口外流, 人口风险, 人口形势, population decline, population loss, depopulation]
      jobs: [就业形势, 就业情况, 就业风险, 失业风险, rising unemployment, unemployment risk, job losses, labour market, labor market]
      environment: [生态环境, 环境风险, 环保风险, 生态风险, 气候风险, environmental risk, climate risk]
      housing: [房地产市场, 房地产运行, 房地产形势, 房地产情况, 房地产风险, 楼市, housing market, property market, real estate]
      tourism: [旅游市场, 旅游发展, 旅游业]
      safety: [安全生产, 安全风险, 安全隐患, 灾害风险, 洪涝风险, 地质灾害, 稳定风险, 舆情风险, 廉政风险, 返贫风险, safety risk,
               flood risk, disaster risk]
  # Unlike `metrics` it has no default, which would refuse a table with a cell that cannot be read.
  checked_metrics:
    type: metrics
    label: {zh: 要检查的指标, en: the metrics to check}
    from_question: true
  figures_asked:
    type: figures
    label: {zh: 所问的数字, en: the figures asked for}
  document:
    type: file
    label: {zh: 要核对的文稿, en: the draft to check}
  word_styles:
    type: file
    label: {zh: 提供样式的 Word 文件, en: a Word file that supplies the styles}
  signer:
    type: text
    label: {zh: 签发人, en: who signs the report}
  with_scripts:
    type: boolean
    label: {zh: 是否随回归导出数据和 R、Stata 脚本, en: "whether a regression comes with its rows, and scripts for R and Stata"}
  peer_codes:
    type: entities
    label: {zh: 指定的对标县, en: the peers that are named}
    cues: ["对标{}", "与{}", "和{}", "跟{}", "同{}", "追赶{}", "赶上{}", "追上{}", "赶超{}", "against {}", "with {}",
           "behind {}", "to {}", "versus {}", "vs {}"]
  peer_group:
    type: text
    label: {zh: 对标县是相似的县还是同一上级的县, en: whether peers are alike or of the same parent}
    choices: [alike, nearby, leading]
    phrases:
      leading: [GDP最高, 总量最大, 经济最强, 实力最强, 最强的县, 最好的县, 最富的, 前三名, 前五名, 前十名, largest counties,
                biggest counties, richest, strongest counties, best counties, top counties, top three, top five]
      nearby: [周边, 周围, 邻县, 相邻, 邻近, 毗邻, 附近, 同市, 同一个市, 市内其他, 本市其他, neighbour, neighbor, neighbouring,
               neighboring, nearby, surrounding, adjacent, same prefecture, same city, other counties of,
               全市平均, 全市其他, 全市各县, city average, prefecture average]
  horizon:
    type: horizon
    label: {zh: 预测的年数, en: years ahead}
    from_question: true
  feature_metrics:
    type: metrics
    label: {zh: 参与分析的指标或行业, en: the metrics or sectors to analyse}
  cost_metrics:
    type: metrics
    label: {zh: 越小越好的指标, en: the metrics of which less is better}
  discount_rate:
    type: number
    label: {zh: 折现率（%）, en: "the discount rate, in %"}
    default: 8
  targets:
    type: object
    label: {zh: 各指标的期末目标值，单位与数据相同, en: "by metric, its target in the data's own unit"}
  topic:
    type: text
    label: {zh: 建议所针对的议题, en: the topic of the advice}
    choices: [jobs, income, debt, revenue, industry, investment, farming, population, consumption, environment,
              tourism, services, housing, transport, trade, innovation]
    # An expert rule names its topics under `then`. A topic that no rule names is one on which reports have no advice.
    phrases:
      jobs: [就业, 失业, 岗位, 用工, 劳动力, job, employment, unemployment, workforce]
      income: [增收, 居民收入, 农民收入, 收入水平, 共同富裕, 脱贫, household income, raise incomes, wage, poverty]
      debt: [债务, 化债, 偿债, 举债, debt, borrowing]
      revenue: [财源, 税源, 财政, 税收, 预算, 三保, revenue, tax, budget, public finance]
      industry: [产业, 工业, 制造业, 企业, industry, manufacturing]
      investment: [投资, 项目建设, investment]
      farming: [农业, 农村, 乡村振兴, 粮食, agriculture, farming, rural]
      population: [人口, 人才, 生育, 城镇化, population, depopulation, migration, talent]
      consumption: [消费, 内需, 商贸, consumption, retail]
      environment: [环保, 生态, 环境保护, 污染, 低碳, 节能, 绿色发展, environment, pollution, carbon, climate]
      tourism: [旅游, 文旅, 文化, tourism, culture]
      services: [教育, 医疗, 卫生, 养老, 社保, 公共服务, education, school, health, hospital, elderly, pension]
      housing: [住房, 房地产, 楼市, 房价, housing, real estate, property market]
      transport: [交通, 物流, 公路, transport, logistics, road]
      trade: [外贸, 出口, 进出口, export, foreign trade]
      innovation: [创新, 科技, 研发, 数字经济, innovation, technology, digital economy]

# Starting points, and no official standard. The thresholds of a metric stand with the metric, under `bands`.
settings:
  years_back:
    label: {zh: 比较所跨的年数, en: The number of years that trends cover}
    type: integer
    value: 5
    min: 1
    max: 100
  sectors:
    label: {zh: 各产业的指标, en: The list of sectors}
    type: metrics
    value: [primary_output, secondary_output, tertiary_output]
  specialised_from:
    label: {zh: 算作专业化的最低区位商, en: The least location quotient that counts as specialised}
    type: number
    value: 1
    min: 0
  report_fields:
    label: {zh: 经济运行分析中各领域的顺序, en: The order of the fields in a monitoring report}
    type: list
    value: [output, industry, farming, investment, consumption, trade, finance, debt, banking, income, jobs, population,
            environment]
  notable_gap:
    label: {zh: 算作问题或亮点的最小差距（百分点）, en: "The least gap, in points, that makes a problem or a strength"}
    type: number
    value: 1
    min: 0
  per_head_metrics:
    label: {zh: 列出人均数的指标, en: The list of metrics that are shown per head}
    type: metrics
    value: [gdp, fiscal_revenue, fiscal_expenditure, investment, debt]
  obstacle_weights:
    label: {zh: 障碍度的权重, en: The weight in obstacle degrees}
    type: by_metric
    value: {gdp_per_capita: 1, income: 1, revenue_per_head: 1, investment_per_head: 1, non_farm_share: 1,
            self_sufficiency: 1, tax_share: 1, debt_ratio: 1, population_growth: 1}
    min: 0
  yellow_lines_for_a_warning:
    label: {zh: 构成预警所需的黄色指标数, en: The number of yellow indicators that make a warning}
    type: integer
    value: 2
    min: 1
  peer_count:
    label: {zh: 对标县的个数, en: The number of peers}
    type: integer
    value: 5
    min: 3
  peer_features:
    label: {zh: 匹配对标县所用的指标, en: The list of metrics that peers are matched on}
    type: metrics
    value: [gdp, population, gdp_per_capita, secondary_share, tertiary_share]
  plan_years:
    label: {zh: 规划的年数, en: The number of years in a plan}
    type: integer
    value: 5
    min: 1
  plan_growth:
    label: {zh: 没有给定目标时假设的名义年增速（%）, en: "The nominal growth a year, in %, that is assumed without a target"}
    type: by_metric
    value: {gdp: 6, fiscal_revenue: 5, income: 6.5}
    min: -99
  plan_binding:
    label: {zh: 目标为约束性的指标, en: The list of metrics whose targets are binding}
    type: metrics
    value: []
  plan_baseline:
    label: {zh: 规划的基础指标, en: The list of metrics in a plan's baseline}
    type: metrics
    value: [gdp, population, fiscal_revenue, income, gdp_per_capita, investment]
  least_investment_per_mu:
    label: {zh: 最低亩均投资（万元）, en: "The least outlay for each mu, in 10,000 yuan"}
    type: number
    value: 200
    min: 0
  least_tax_per_mu:
    label: {zh: 最低亩均税收（万元）, en: "The least yearly tax for each mu, in 10,000 yuan"}
    type: number
    value: 10
    min: 0
  most_energy:
    label: {zh: 每万元投资的最高年能耗（吨标准煤）, en: "The most tonnes of coal equivalent a year for each 10,000 yuan"}
    type: number
    value: 0.5
    min: 0
  restricted_industries:
    label: {zh: 限制的行业, en: The list of restricted industries}
    type: list
    value: [电镀, 制革, 水泥, 焦化, electroplating, tanning, cement, coking]
  jump_points:
    label: {zh: 突变与中位数增速相差的百分点, en: The points by which a jump differs from the median growth}
    type: number
    value: 30
    min: 0
  jump_times:
    label: {zh: 突变是通常差别的倍数, en: The multiple of the usual difference that makes a jump}
    type: number
    value: 10
    min: 0
  slip_own:
    label: {zh: 单位错误与本县中位数相差的倍数, en: The multiple of a county's own median that makes a unit slip}
    type: number
    value: 50
    min: 2
  slip_all:
    label: {zh: 单位错误与各县中位数相差的倍数, en: The multiple of all counties' median that makes a unit slip}
    type: number
    value: 500
    not_below: slip_own
  sum_tolerance:
    label: {zh: 加总允许的偏差（%）, en: "The difference in a sum, in %, that rounding explains"}
    type: number
    value: 0.1
    min: 0

vocabulary:
  entity: county
  entity_label: {zh: 县, en: county}

  # What a gate calls the things that it counts.
  nouns:
    row_count: {zh: 行, en: row}
    period_count: {zh: 期, en: period}
    periods_each: {zh: 期（数据最少的县）, en: period in the county with fewest, plural: periods in the county with fewest}
    metric_count: {zh: 项指标, en: metric}
    treated_count: {zh: 个处理县, en: treated county}
    control_count: {zh: 个对照县, en: control county}
    pre_period_count: {zh: 个实施前时期, en: period before the policy, plural: periods before the policy}
    post_period_count: {zh: 个实施后时期, en: period under the policy, plural: periods under the policy}
    cohort_count: {zh: 个实施批次, en: cohort}
    smallest_cohort_count: {zh: 个县在最小的批次里, en: county in the smallest cohort, plural: counties in the smallest cohort}
    varying_metric_count: {zh: 项有差别的指标, en: metric that varies, plural: metrics that vary}
    rows_per_metric: {zh: 个县对应每项指标, en: county for each metric, plural: counties for each metric}
    latest_count: {zh: 个县有最近一期的数据, en: county in the latest period, plural: counties in the latest period}
    rows_beyond_metrics: {zh: 个县（多于指标数的部分）, en: county more than there are metrics, plural: counties more than there are metrics}
    rows_per_cluster: {zh: 个不同的县对应每个类别, en: distinct county for each cluster, plural: distinct counties for each cluster}
    periods_per_step: {zh: 期历史数据对应每个预测期, en: period of history for each one forecast, plural: periods of history for each one forecast}
    periods_beyond_order: {zh: 期（扣除模型阶数后）, en: period beyond the model's order, plural: periods beyond the model's order}
    residual_df: {zh: 个剩余自由度, en: residual degree of freedom, plural: residual degrees of freedom}
    rows_per_coefficient: {zh: 行对应每个系数, en: row for each coefficient, plural: rows for each coefficient}

  # Headers that need no --entity or --time.
  columns:
    code: [county_code, 行政区划代码, 县级行政区划代码, 区划代码, 区县代码, 县代码, 县域代码, 地区代码, 行政代码, 行政区划码, 代码, 编码,
           fips, fips code, fipstxt, county fips, stcofips, geofips, geoid, adcode, pac, code]
    name: [county_name, 区县名称, 县域名称, 县名称, 县名, 区县, 县域, 县（市）, 县（区）, "县（市、区）", "县（区、市）", 县市区, 县市, 县区, 旗县,
           旗县区, 县（区、市）名称, 各县市区, 地区名称, 地区, 县, 行政区划, 行政区, county, ctyname, geoname, geo, geographic area,
           area name, country, 名称, name]
    countries: [country, country name, countries, economy, 国家, 国家（地区）, 国家和地区, 国别]
    english_name: [county_name_en, english_name]
    period: [period, year, 年份, 年度, 年, 时间]
    parent: [地级市, 所属地市, 所属城市, 所属市, 地市, 市州, 城市, 市, 省份, 所属省份, 省, 区域, prefecture, city, province, state, stname,
             region, parent]
    groups: [主要指标, 主要经济指标, 经济指标, 综合, 综合经济, 国民经济, 经济, 财政, 财政收支, 财政金融, 人口与就业, 人民生活,
             main indicators, indicators, economy, economic indicators, finance, public finance, fiscal, demographics]
    qualifiers: [人均, 农村, 城镇, 乡村, per capita, per head, rural, urban]
  totals: [东部地区, 中部地区, 西部地区, 东北地区, 全市, 全省, 全国, 全区, 全盟, 全地区, 全自治区, 各县, 世界, 全球,
           all counties, whole city, whole province, nationwide, national, statewide,
           world, high income, upper middle income, middle income, lower middle income, low income, low & middle income,
           euro area, european union, oecd members]
  # 全州 is also a county.
  wholes: [全州, 中国, china, united states]
  subtotals: [市辖区, 市区, 城区, 中心城区, 主城区]
  own_levels: [市本级, 省本级, 州本级, 盟本级, 地区本级, 本级, 市直, 市级, 省级]

  # A unit comes only from a file. Scales such as 万, 百万 and "thousand" are understood before any of these.
  units:
    元: {label: {zh: 元, en: yuan}, aliases: [人民币, 元人民币, RMB, CNY, ¥]}
    万元: {label: {zh: 万元, en: "10,000 yuan"}, base: 元, factor: 10000}
    亿元: {label: {zh: 亿元, en: 100 million yuan}, base: 元, factor: 100000000}
    人: {label: {zh: 人, en: people}, aliases: [person, persons, number of persons, inhabitants]}
    万人: {label: {zh: 万人, en: "10,000 people"}, base: 人, factor: 10000}
    美元: {label: {zh: 美元, en: US dollars}, aliases: [USD, US$, $, dollars, current dollars, current US$]}
    欧元: {label: {zh: 欧元, en: euros}, aliases: [EUR, €, euro]}
    户: {label: {zh: 户, en: households}}
    个: {label: {zh: 个, en: in number}}
    吨: {label: {zh: 吨, en: tonnes}, aliases: [tons]}
    公斤: {label: {zh: 公斤, en: kg}, aliases: [千克], base: 吨, factor: 0.001}
    公里: {label: {zh: 公里, en: km}}
    千瓦时: {label: {zh: 千瓦时, en: kWh}, aliases: [度]}
    平方米: {label: {zh: 平方米, en: m²}}
    平方公里: {label: {zh: 平方公里, en: km²}, aliases: [平方千米, sq km], base: 平方米, factor: 1000000}
    公顷: {label: {zh: 公顷, en: hectares}, base: 平方米, factor: 10000}
    元/人: {label: {zh: 元/人, en: yuan per head}}
    美元/人: {label: {zh: 美元/人, en: US dollars per head}}
    欧元/人: {label: {zh: 欧元/人, en: euros per head}}
    亩: {label: {zh: 亩, en: mu}, base: 平方米, factor: 666.6666666666666}

  # In the order that reports list them.
  metrics:
    gdp:
      label: {zh: 地区生产总值, en: GDP}
      loosely: [经济, economy, economic size, output]
      field: output
      aliases: [生产总值, 国内生产总值, 经济总量, gross domestic product, gross regional product, 地区GDP,
                current-dollar GDP, gross domestic product at market prices]
      additive: true
      nominal: true
      growth: real
      measured_in: 元
      over_time: flow
      better: higher
    population:
      label: {zh: 常住人口, en: Population}
      loosely: [人口, residents]
      field: population
      aliases: [人口, 年末常住人口, 常住人口数, 年末常住人口数, resident population, "population, total",
                total population, population estimate, popestimate]
      stand_in: registered_population
      measured_in: 人
      additive: true
      over_time: stock
    fiscal_revenue:
      label: {zh: 一般公共预算收入, en: Fiscal revenue}
      loosely: [receipts, revenues, revenue]
      field: finance
      aliases: [财政收入, 公共预算收入, 预算收入, 地方一般公共预算收入, 一般预算收入, 地方财政一般预算收入, 公共财政收入,
                budget revenue, general budget revenue, general public budget revenue, revenue]
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
      better: higher
    income:
      label: {zh: 居民人均收入, en: Income per head}
      loosely: [incomes]
      field: income
      aliases: [居民人均可支配收入, 全体居民人均可支配收入, 人均可支配收入, 可支配收入, 居民收入, 人均收入, disposable income, household income]
      nominal: true
      measured_in: 元
      over_time: flow
      better: higher
    gdp_per_capita:
      label: {zh: 人均地区生产总值, en: GDP per head}
      field: output
      aliases: [人均GDP, 人均生产总值, GDP per capita, per capita GDP, GDP per person]
      nominal: true
      growth: real
      measured_in: 元
      formula: gdp / population
      only_if_named: true
      over_time: flow
      better: higher
    primary_output:
      label: {zh: 第一产业增加值, en: Primary sector output}
      field: output
      aliases: [第一产业, 一产, primary sector, primary industry, primary value added, value added of the primary sector]
      part_of: gdp
      additive: true
      nominal: true
      growth: real
      measured_in: 元
      over_time: flow
      better: higher
    secondary_output:
      label: {zh: 第二产业增加值, en: Secondary sector output}
      field: output
      aliases: [第二产业, 二产, secondary sector, secondary industry, secondary value added, value added of the secondary sector]
      part_of: gdp
      additive: true
      nominal: true
      growth: real
      measured_in: 元
      over_time: flow
      better: higher
    tertiary_output:
      label: {zh: 第三产业增加值, en: Tertiary sector output}
      loosely: [services]
      field: output
      aliases: [第三产业, 三产, 服务业增加值, tertiary sector, tertiary industry, service sector,
                tertiary value added, value added of the tertiary sector]
      part_of: gdp
      additive: true
      nominal: true
      growth: real
      measured_in: 元
      over_time: flow
      better: higher
    # Not the resident population, and never an alias of it.
    registered_population:
      label: {zh: 户籍人口, en: Registered population}
      field: population
      aliases: [年末户籍人口, 户籍总人口, 年末户籍总人口, 户籍人口数, hukou population]
      measured_in: 人
      additive: true
      over_time: stock
    # Includes what is handed up to higher levels, so it is not the budget revenue.
    total_fiscal_revenue:
      label: {zh: 财政总收入, en: Total fiscal revenue}
      field: finance
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
      better: higher
    tax_revenue:
      label: {zh: 税收收入, en: Tax revenue}
      loosely: [税收, tax, taxes]
      field: finance
      aliases: [税收]
      part_of: fiscal_revenue
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
      better: higher
    fiscal_expenditure:
      label: {zh: 一般公共预算支出, en: Fiscal expenditure}
      loosely: [spending, spent, outlays]
      field: finance
      aliases: [财政支出, 公共预算支出, 预算支出, 地方一般公共预算支出, 一般预算支出, 地方财政一般预算支出, 公共财政支出,
                general public budget expenditure, budget expenditure, public spending, expenditure]
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
    debt:
      label: {zh: 政府债务余额, en: Government debt}
      loosely: [owes, owed, borrowing]
      field: debt
      aliases: [债务余额, 政府债务, 地方政府债务余额, 债务]
      additive: true
      nominal: true
      measured_in: 元
      over_time: stock
      better: lower
    investment:
      label: {zh: 固定资产投资, en: Investment}
      loosely: [投资, investment, invested]
      field: investment
      aliases: [固投, 投资, 固定资产投资额, 固定资产投资完成额, 固定资产投资（不含农户）, fixed investment, fixed asset investment]
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
      better: higher
    fiscal_resources:
      label: {zh: 综合财力, en: Overall fiscal resources}
      field: finance
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
      better: higher
    land_revenue:
      label: {zh: 土地出让收入, en: Land sale revenue}
      field: finance
      aliases: [国有土地使用权出让收入, 土地出让金, land sales]
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
    industry_above_size:
      label: {zh: 规模以上工业增加值, en: Value added of large industry}
      loosely: [工业]
      field: industry
      aliases: [规上工业增加值, 规上工业, 规模工业增加值, 规模以上工业, 规模工业,
                industrial value added above designated size, value added of industry above designated size]
      additive: true
      nominal: true
      growth: real
      measured_in: 元
      over_time: flow
      better: higher
    industrial_output:
      label: {zh: 工业增加值, en: Industrial value added}
      field: industry
      aliases: [全部工业增加值, industry value added]
      part_of: gdp
      additive: true
      nominal: true
      growth: real
      measured_in: 元
      over_time: flow
      better: higher
    retail_sales:
      label: {zh: 社会消费品零售总额, en: Retail sales}
      loosely: [消费, 零售额, retail]
      field: consumption
      aliases: [社零, 社零总额, 社消, 社消零, 社会消费品零售额, 消费品零售总额, retail sales of consumer goods,
                total retail sales]
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
      better: higher
    urban_income:
      label: {zh: 城镇居民人均可支配收入, en: Urban income per head}
      field: income
      aliases: [城镇居民收入, 城镇居民可支配收入, 城镇居民人均收入, 城镇常住居民人均可支配收入, 城镇人均可支配收入,
                urban income, urban disposable income, urban per capita disposable income]
      nominal: true
      measured_in: 元
      over_time: flow
      better: higher
    rural_income:
      label: {zh: 农村居民人均可支配收入, en: Rural income per head}
      field: income
      aliases: [农村居民收入, 农村居民可支配收入, 农村居民人均收入, 农村常住居民人均可支配收入, 农村人均可支配收入,
                农民收入, 农民人均收入, 农民人均可支配收入, rural income, rural disposable income,
                rural per capita disposable income]
      nominal: true
      measured_in: 元
      over_time: flow
      better: higher
    non_tax_revenue:
      label: {zh: 非税收入, en: Non-tax revenue}
      field: finance
      aliases: [非税, nontax revenue]
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
    fund_revenue:
      label: {zh: 政府性基金收入, en: Government fund revenue}
      field: finance
      aliases: [政府性基金预算收入, 基金收入]
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
    real_estate_investment:
      label: {zh: 房地产开发投资, en: Real estate investment}
      field: investment
      aliases: [房地产投资, 房地产开发投资额, property investment]
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
    industrial_investment:
      label: {zh: 工业投资, en: Industrial investment}
      field: investment
      aliases: [工业固定资产投资]
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
      better: higher
    foreign_trade:
      label: {zh: 进出口总额, en: Imports and exports}
      field: trade
      aliases: [进出口, 进出口总值, 外贸进出口, 外贸进出口总额, 货物进出口总额, total trade, foreign trade]
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
      better: higher
    exports:
      label: {zh: 出口额, en: Exports}
      loosely: [出口]
      field: trade
      aliases: [出口, 出口总额, 出口总值]
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
      better: higher
    imports:
      label: {zh: 进口额, en: Imports}
      field: trade
      aliases: [进口, 进口总额, 进口总值]
      additive: true
      nominal: true
      measured_in: 元
      over_time: flow
    foreign_investment:
      label: {zh: 实际使用外资, en: Foreign investment used}
      field: trade
      aliases: [实际利用外资, 外商直接投资, 实际使用外资金额, FDI, foreign direct investment]
      additive: true
      nominal: true
      measured_in: 美元
      over_time: flow
      better: higher
    deposits:
      label: {zh: 存款余额, en: Deposits}
      field: banking
      aliases: [存款, 各项存款, 各项存款余额, 金融机构存款余额, 金融机构各项存款余额, 金融机构本外币存款余额,
                金融机构人民币存款余额]
      additive: true
      nominal: true
      measured_in: 元
      over_time: stock
      better: higher
    loans:
      label: {zh: 贷款余额, en: Loans}
      field: banking
      aliases: [贷款, 各项贷款, 各项贷款余额, 金融机构贷款余额, 金融机构各项贷款余额, 金融机构本外币贷款余额,
                金融机构人民币贷款余额]
      additive: true
      nominal: true
      measured_in: 元
      over_time: stock
    electricity:
      label: {zh: 全社会用电量, en: Electricity use}
      field: output
      aliases: [用电量, 用电总量, electricity consumption]
      additive: true
      measured_in: 千瓦时
      over_time: flow
    industrial_electricity:
      label: {zh: 工业用电量, en: Industrial electricity use}
      field: industry
      aliases: [工业用电, industrial electricity consumption]
      additive: true
      measured_in: 千瓦时
      over_time: flow
    farm_output:
      label: {zh: 农林牧渔业总产值, en: Gross farm output}
      field: farming
      aliases: [农林牧渔总产值, gross agricultural output]
      additive: true
      nominal: true
      growth: real
      measured_in: 元
      over_time: flow
      better: higher
    grain_output:
      label: {zh: 粮食产量, en: Grain output}
      loosely: [粮食, grain, harvest, grain harvest]
      field: farming
      aliases: [粮食总产量, 粮食总产, grain production]
      additive: true
      measured_in: 吨
      over_time: flow
      better: higher

    # Ratios. A table's own column wins over the formula. The debt bands are those often quoted; the others are starting
    # points. The risk chain assesses every metric that has bands.
    debt_ratio:
      label: {zh: 债务率, en: Debt ratio}
      field: debt
      aliases: [政府债务率, government debt ratio]
      formula: debt / fiscal_resources
      otherwise: debt / fiscal_expenditure
      unit: "%"
      only_if_named: true
      better: lower
      bands: {yellow: 120, orange: 200, red: 300}
    self_sufficiency:
      label: {zh: 财政自给率, en: Fiscal self-sufficiency}
      field: finance
      formula: fiscal_revenue / fiscal_expenditure
      unit: "%"
      only_if_named: true
      better: higher
      bands: {yellow: 15, orange: 10, red: 5}
    fiscal_gap:
      label: {zh: 财政收支缺口, en: Fiscal gap}
      field: finance
      aliases: [收支缺口, 财政缺口, 收支差额, 财政收支差额, budget gap]
      formula: fiscal_expenditure - fiscal_revenue
      nominal: true
      over_time: flow
      only_if_named: true
      better: lower
    tax_share:
      label: {zh: 税收占比, en: Tax share}
      field: finance
      formula: tax_revenue / fiscal_revenue
      unit: "%"
      only_if_named: true
      better: higher
      bands: {yellow: 60, orange: 50, red: 40}
    land_dependence:
      label: {zh: 土地财政依赖度, en: Dependence on land sales}
      field: finance
      formula: land_revenue / fiscal_revenue
      unit: "%"
      only_if_named: true
      better: lower
      bands: {yellow: 50, orange: 100, red: 150}
    population_growth:
      label: {zh: 人口增长率, en: Population growth}
      field: population
      formula: year_on_year(population)
      unit: "%"
      only_if_named: true
      better: higher
      bands: {yellow: -1.5, orange: -2.5, red: -4}
    loan_to_deposit:
      label: {zh: 存贷比, en: Loans to deposits}
      field: banking
      aliases: [贷存比, loan-to-deposit ratio]
      formula: loans / deposits
      unit: "%"
      only_if_named: true
    revenue_per_head:
      label: {zh: 人均财政收入, en: Revenue per head}
      field: finance
      formula: fiscal_revenue / population
      nominal: true
      only_if_named: true
      better: higher
    investment_per_head:
      label: {zh: 人均投资, en: Investment per head}
      field: investment
      formula: investment / population
      nominal: true
      only_if_named: true
      better: higher
    non_farm_share:
      label: {zh: 非农产业比重, en: Non-farm share}
      formula: 1 - primary_output / gdp
      unit: "%"
      only_if_named: true
      better: higher
    secondary_share:
      label: {zh: 第二产业比重, en: Secondary share}
      formula: secondary_output / gdp
      unit: "%"
      only_if_named: true
    tertiary_share:
      label: {zh: 第三产业比重, en: Tertiary share}
      formula: tertiary_output / gdp
      unit: "%"
      only_if_named: true
    urban_rural_ratio:
      label: {zh: 城乡居民收入比, en: Urban-rural income ratio}
      field: income
      aliases: [城乡收入比, 城乡居民收入比值, 城乡居民收入倍差, 城乡收入倍差, 城乡居民人均可支配收入比, urban to rural income ratio]
      formula: urban_income / rural_income
      unit: ""
      only_if_named: true
      better: lower
    urban_rural_gap:
      label: {zh: 城乡居民收入差距, en: Urban-rural income gap}
      field: income
      aliases: [城乡收入差距, 城乡居民收入差额, 城乡收入差额]
      formula: urban_income - rural_income
      nominal: true
      only_if_named: true
      better: lower
    unemployment_rate:
      label: {zh: 失业率, en: Unemployment rate}
      field: jobs
      aliases: [城镇登记失业率, 城镇调查失业率, registered unemployment rate]
      better: lower
    pm25:
      label: {zh: PM2.5浓度, en: PM2.5}
      field: environment
      aliases: [PM2.5年均浓度, PM2.5平均浓度, 细颗粒物浓度, PM2.5 concentration]
      better: lower
    energy_intensity:
      label: {zh: 单位GDP能耗, en: Energy intensity}
      aliases: [万元GDP能耗, 能耗强度]
      better: lower
    deflator:
      label: {zh: 平减指数, en: Deflator}
      aliases: [GDP平减指数, 定基价格指数, GDP deflator]
  head_count: population
  deflator: deflator

  # What the chains compute. A text must name one of these to state its figure.
  measures:
    contribution: {label: {zh: 贡献率, en: contribution}, aliases: [贡献, contributed]}
    pull: {label: {zh: 拉动, en: added}, aliases: [拉低, adding, pull]}
    location_quotient: {label: {zh: 区位商, en: location quotient}, aliases: [区位熵, LQ]}
    concentration: {label: {zh: 集中度, en: concentration}, aliases: [赫芬达尔指数, HHI, Herfindahl index]}
    national: {label: {zh: 区域增长分量, en: regional growth effect}, aliases: [区域增长, regional growth]}
    industry_mix: {label: {zh: 结构分量, en: industry mix effect}, aliases: [结构效应, industry mix]}
    competitive: {label: {zh: 竞争力分量, en: competitive effect}, aliases: [竞争力, competitiveness]}
    obstacle_degree: {label: {zh: 障碍度, en: obstacle degree}, aliases: [obstacle, of the shortfall]}
    catch_up: {label: {zh: 追平, en: catch up}, aliases: [赶上, 追上, catches up, catching up]}
    target: {label: {zh: 目标, en: target}, aliases: [力争, 年初目标, 全年目标, 年初预算, 目标任务, goal]}
    progress: {label: {zh: 完成进度, en: progress}, aliases: [进度, 完成, of its target, of the target]}
    schedule_gap: {label: {zh: 序时进度, en: schedule}, aliases: [序时, 时序, 时序进度, 时间进度]}

  # The policies of the sample data. One applies only to a table that has its columns.
  policies:
    industrial_subsidy:
      label: {zh: 产业补贴, en: the industrial subsidy}
      aliases: [补贴, 产业补贴, subsidy, industrial subsidy]
      inputs: {treatment_field: subsidy_2018, policy_time: 2018, target_metric: gdp, target_scale: log}
    ecommerce_pilot:
      label: {zh: 电商示范县, en: the e-commerce pilot}
      aliases: [电商, 电商示范县, 电子商务, e-commerce, ecommerce]
      inputs: {cohort_field: ecommerce_pilot_start, target_metric: income, target_scale: log}

  # How to tell that a question names a place which the data lacks.
  wording:
    name_endings: [县, 自治县, 市, 区, 旗, 自治旗, 省, 镇, 乡,
                   county, autonomous county, city, district, province, town, township]
    entity_nouns: [县, 区, 县区, 区县, 县市, 县市区, 县(市), 县(区), 县(市、区), 县级市, 县份, 县域, 旗县, 地方, 地区, 各地, county, district]
    parent_nouns: [市, 地市, 地级市, 市州, 城市, prefecture, city, state, region]
    own_parent: [全市, 本市, 我市, 该市, 市里, 市内, 同市, 所在市, 所属市, 所在地市, 所属地市, 所在地级市, 所属地级市, 全州, 全盟,
                 its prefecture, its own prefecture, their prefecture, the prefecture, its city, the city, the whole city,
                 citywide, its state, its own state, the state, statewide, its region, its own region, their region]
    everyone: [全省, 省内, 省里, 全表, the province, provincewide]
    shorthands:
      经济增速: GDP增速
      经济增长: GDP增长
      经济体量: GDP
      经济规模: GDP
      财政收支: 财政收入和财政支出
      存贷款: 存款和贷款
      三次产业增加值: 第一产业和第二产业和第三产业
      三次产业占比: 第一产业和第二产业和第三产业占比
      三次产业比重: 第一产业和第二产业和第三产业比重
      economic growth: GDP growth
      economy grow: GDP grow
      largest economy: largest GDP
      most populous: highest population
      least populous: lowest population
      residents: people
      permanent residents: people
      unemployment: unemployment rate
      jobless rate: unemployment rate
      taxes: tax revenue
      前三甲: 前三
      两地: 两个县
      三地: 三个县
      过半: 超过50%
      两位数增长: 增长不低于10%
      double-digit growth: growth at least 10%
      粮食: 粮食产量
      grain: grain output
      per county: counties
      # These say only who asks.
      县长: ""
      区长: ""
      市长: ""
      书记: ""
      局长: ""
    name_prefixes: [东, 南, 西, 北, 新, 老, east, west, north, south, new, upper, lower]
    topics: [经济, 发展, 运行, 产业, 财政, 情况, 指标, 表现, 产出, economy, economic, growth, finances, output]
    subjects:
      - [生产总值, gdp]
      - [第一产业, 农业, agriculture, primary sector, primary industry]
      - [第二产业, secondary sector, secondary industry]
      - [第三产业, 服务业, services, tertiary sector, tertiary industry]
      - [工业]
      - [制造业, manufacturing]
      - [建筑业, construction]
      - [收入, revenue, income]
      - [支出, spending, expenditure]
      - [税收]
      - [债务, debt]
      - [投资, investment]
      - [利润, profit, profits]
      - [出口, exports]
      - [进口, imports]
      - [消费]
      - [零售, sales]
      - [存款, deposits]
      - [贷款, loans]
      - [人口, population]
      - [就业, employment, jobs]
      - [工资, wages]
      - [面积]
      - [产量]
      - [用电]
    qualifiers: [城镇, 农村, 户籍, 规上, 规模以上, urban, rural, registered]
    metric_endings: [增加值, 总额, 余额, 总量, value added, output, total]
    ordinary_words: [
      县域, 县级, 县城, 县里, 县内, 县区, 区县, 县市, 市县, 县份, 县情, 县长, 县委, 县政府, 邻县, 撤县设区, 撤县设市, 一县一策,
      贫困县, 脱贫县, 百强县, 农业县, 工业县, 山区县, 兄弟县, 市场, 城市, 地市, 市级, 市内, 市政, 市民, 市值, 市辖区,
      地区, 区位, 区划, 园区, 城区, 辖区, 片区, 社区, 山区, 乡镇, 城乡, 乡村, 返乡, 下乡, 家乡, 省内, 省级, 省份, 省里,
      镇区, 中心镇, 建制镇, 小镇, 集镇, 村镇, 民族乡,
      工业, 农业, 服务业, 制造业, 建筑业, 企业, 行业, 居民, 农民, 农村, 城镇, 政府, 地方, 社会, 国民, 宏观, 民营, 实体, 数字,
      消费, 就业, 收入, 支出, 产值, 总体经济, 高质量, 体量, 人均, 招商引资, 投资者,
      region, regional, area, place, state, prefecture, sector, industry, industrial, fiscal, budget, tax, public,
      government, resident, household, employment, wage, minimum, spending, china]
