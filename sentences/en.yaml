# The English of every report, finding and step. {name} is a placeholder that a template fills: you may move or drop
# one, and not add one. In a catalogue that extends this one, write only the sentences that you change.

# Words that all chains share.
common:
  year: "{year}"
  periods:
    half: the {half} half of {year}
    quarter: Q{part} {year}
    month: "{month} {year}"
    year_to_date: January to {month} {year}
  halves: {1: first, 2: second}
  months: {1: January, 2: February, 3: March, 4: April, 5: May, 6: June, 7: July, 8: August, 9: September, 10: October,
           11: November, 12: December}
  region: the region
  median_county: the median county
  years: years
  during: " in {period}"
  percent: "{number}%"
  points: "{number} points"
  and: " and "
  semicolon: "; "
  cited: "“{title}”"
  all_counties: all counties
  question: "Question: {question}"
  heading: "{title}"
  data: "Data: {file}."
  not_computed: "Could not compute {metrics}: {reason}."
  parts:
    other: "{period}"
    half: the {half} half
    quarter: Q{part}
    month: "{month}"
    year_to_date: January to {month}
  dated: "{title} ({period})"
  stop: ". "
  space: " "
sections:
  conclusion: Conclusion
  method: Data and method
  limits: Limits
# What the trace calls a step. A chain's own `steps` come first.
steps:
  finding: Write the finding
  report: Write the report
  result_file: Save every figure
# What a table calls a column. A chain's own `columns` come first.
columns:
  county_name: County
  label: Metric
  unit: Unit
  level: Level
  base: Base
  sector: Sector
  growth: Growth
  rank: Rank
  count: Counties
  median: Median
  colour: Warning
  verdict: Verdict
  line: Warning line
  trend: Trend
  kind: Code of the verdict
  concentration: Concentration
  region_concentration: Concentration of the region
colour:
  red: red
  orange: orange
  yellow: yellow
  green: green
  none: not assessed
# A sector as such, by the metric of its output.
sectors:
  primary_output: Primary sector
  secondary_output: Secondary sector
  tertiary_output: Tertiary sector
artifacts:
  answer_report_path: Answer
  answer_result_path: Answer figures
  check_report_path: Report of the check
  check_result_path: The verdict on each claim
  monitoring_report_path: Economic monitoring report
  monitoring_result_path: Monitoring figures
  industry_diagnosis_report_path: Industry diagnosis
  industry_diagnosis_result_path: Industry figures
  bottleneck_report_path: Bottleneck report
  bottleneck_result_path: Bottleneck figures
  policy_report_path: Policy advice
  policy_result_path: Policy action matrix
  investment_report_path: Investment report
  investment_result_path: Investment figures
  planning_report_path: County plan
  planning_result_path: Planning figures
  model_analysis_report_path: Model analysis report
  model_analysis_result_path: Model result
  governance_report_path: Data quality report
  governance_result_path: Data faults
  benchmarking_report_path: Benchmarking report
  benchmarking_result_path: Benchmarking figures
  risk_report_path: Risk warning report
  risk_result_path: Risk figures

general_monitoring:
  name: Economic monitoring
  description: The level, growth and rank of each metric, for one county or for all.
  suggested:
    report: "How did the economy of {entity} do in {period}?"
  prompt: "Answer this from the evidence, in the question's language: {question}"
  looks_ahead: >-
    the question looks {count} year(s) ahead, and this workflow reports only what has been observed; ask for a
    forecast
  per_head: Per head
  to_sign: "The report names {name} as its signer. Read it, and approve it to release it."
  steps:
    signed: Wait for the signer
    observed_only: Check that the question is about the past
    progress: Hold values against their annual targets
    history: Take the history
    per_head: Compute values per head
    sectors: Compute each sector's contribution
  tables:
    progress: Progress against targets
    history: History
    per_head: Per head
    sectors: Sectors
  columns:
    schedule_gap: Gap to schedule (points)
    median_per_head: Median per head
    rank_per_head: Rank per head
    growth: Nominal growth
    contribution: Contribution
    pull: Added to growth
  finding:
    all: The question names no county, so this covers all {count} in the data{during}.
    all_of_parent: This covers the {count} counties of {parent}{during}.
    level: "{metric} was {value}{movement}{rank}.{turn}{gap}{by_growth}"
    growth: "{metric} {movement}.{turn}{gap}{by_growth}"
    rank: ", and by size it ranked {rank} {among}"
    joint_rank: ", and by size it ranked joint {rank} {among}"
    within: " within {parent}"
    by_growth: " By growth it ranked {rank} {among}{moved}."
    rose: ", up {size} {base}{nominal}"
    fell: ", down {size} {base}{nominal}"
    only_rose: rose {size} {base}{nominal}
    only_fell: fell {size} {base}{nominal}
    nominal: " in nominal terms"
    ahead: " Its growth was {points} points ahead of {region}'s."
    behind: " Its growth was {points} points behind {region}'s."
    # Where less is better, a faster rise is no lead.
    above: " Its change was {points} points above {region}'s."
    below: " Its change was {points} points below {region}'s."
    progress: "{metric} has reached {progress}% of its target{schedule}."
    early: ", {points} points ahead of schedule"
    late: ", {points} points behind schedule"
    of_parent: "In {parent}, {metric} was {value}{movement}; {highest}."
    growth_of_parent: "In {parent}, {metric} {movement}; {highest}."
    median_growth: "{metric} had a median growth of {growth}; {highest}."
    fastest: "{county} had the highest growth"
    no_value: It has no value for {metric}.
    total: "{metric} totalled {value}{movement}; {highest}."
    median: "{metric} had a median of {value}{movement}; {highest}."
    median_county: " and, by the median change, {movement}"
    highest: "{county} had the highest level"
    joint_highest: "{county} shared the highest level"
    sector: "{sector} did most for growth: it added {points} points."
    tone:
      plain: This is where {county} stood{during}.
      strong: "This is where {county} stood{during}: on most indicators it did better than {region}."
      weak: "This is where {county} stood{during}: on most indicators it did worse than {region}."
      mixed: "This is where {county} stood{during}: the picture is mixed."
      even: "This is where {county} stood{during}: it kept pace with {region}."
    among: of {count}{within}
    rank_rose:
      one: ", up {count} place on {earlier}"
      other: ", up {count} places on {earlier}"
    rank_fell:
      one: ", down {count} place on {earlier}"
      other: ", down {count} places on {earlier}"
    on_the_year: year on year
    on_base: on {base}
    faster: " Its growth was {points} points higher than in {earlier}."
    slower: " Its growth was {points} points lower than in {earlier}."
    milder: " The fall was milder than in {earlier}, by {points} points."
    steeper: " The fall was deeper than in {earlier}, by {points} points."
    weakest: "The weakest point: {sentence}"
    strongest: "The strongest point: {sentence}"
    also_weak: "Another weak point: {sentence}"
    also_strong: "Another strong point: {sentence}"
  report:
    title: "Economic monitoring: {county}"
    dated_title: "Economic monitoring: {county}, {period}"
    signer: "Signatory: {name}"
    indicators: Indicators
    method: Data and method
    growth_gap: Growth above {region} (points)
    base_rank: Rank in {base}
    joint: joint {rank}
    counties: Counties
    total: Total
    total_growth: Growth of the total
    median: Median
    median_growth: Median growth
    highest: "{metric}: the ten highest"
    lowest: "{county} ({value}) had the lowest level."
    joint_lowest: "{county} ({value}) shared the lowest level."
    extremes: " {fastest} ({fastest_growth}) had the highest growth, and {slowest} ({slowest_growth}) had the lowest growth."
    sectors: Sectors
    pull: Added to growth (points)
    no_sectors: The sectors could not be computed, since this period lacks a value for one of them.
    growth_rank: Rank by growth
    published_rank: Published rank
    overall: Overview
    fields: By field
    problems: Problems
    advice: Next steps
    growths: Growth of each indicator (%)
    level_rank: Rank by size
    share: Share (%)
    nominal_growth: Nominal growth (%)
    contribution: Contribution (%)
  method:
    data: >-
      Data: {file}, with {counties} counties in {rows} rows. The JSON file of this run has these figures and the cells
      that they came from.
    published: >-
      For these, the growth is the one that the table publishes, and is not computed from levels: {metrics}. A metric with
      no level is ranked by its growth.
    no_base: The data has neither the same months of the year before nor an earlier year, so there is no growth.
    no_span_before: >-
      The data has no equally long span just before this one, so there is no growth on it. A running total never has one.
    difference: >-
      The data holds running totals from January. A flow in this period is the difference of two of them, and a stock is
      that at its end.
    within: >-
      Ranks, medians and totals are among the counties of {parent}. Among all {count}, {metric} ranks {rank}.
    progress: >-
      Progress is the total so far over the year's target. The schedule is the part of the year that has passed. The
      growth still needed is that of the remaining months on the same months of the year before, if the data has them.
    growth: >-
      Growth is the whole change from {base} to {period}. There is none from a base that is absent, zero or negative.
    region: >-
      Growth is held against the parent's own row, if the table has one. Otherwise it is held against the counties' total
      where a metric adds up, and else their median. A contribution is a sector's part of the change in all three.
    nominal: Growth that is computed from sums of money is nominal. It will not match growth at constant prices.
    rank: Rank 1 is the highest value among the counties that have one. For a metric such as debt, higher is not better.
    lacks: "Not computed, {part}: {reasons}."
    blanks: A dash means no data, or not applicable. Nothing was imputed.
    totals: >-
      A total is the parent's own row, if the table has one. Otherwise it is the counties' sum, and its growth counts only
      those that have both periods.
  fields:
    output: Output and sectors
    industry: Industry
    farming: Farming
    investment: Investment
    consumption: Consumption
    trade: Trade and foreign investment
    finance: Public finance
    debt: Government debt
    banking: Banking
    income: Incomes
    jobs: Jobs
    population: Population
    environment: Environment
    other: Other indicators
  problems:
    falling: "{metric} is falling"
    lagging: "{metric} is lagging"
    rising: "{metric} is rising too fast"
    late: "{metric} is behind schedule"
    none: No indicator is clearly behind in its growth.
    unknown: The data has no growth to compare, so it cannot show what lags. The figures of a year earlier would.
  advice:
    output: Break the gap in growth down by industry, and have each responsible office say how and when it will close its part.
    industry: Visit the large firms that have cut output, and tell problems of orders from those of credit and labour.
    farming: Verify sown area, livestock and losses to weather, and see that subsidies and supplies arrive.
    investment: Review the projects under way, clear what holds up their land and funds, and get the next ones ready to start.
    consumption: Find the retailers and goods whose sales are weak, and aim measures for consumption at those.
    trade: Follow the orders and the arriving capital of the main firms, and help them with customs and credit.
    finance: Trace weak revenue to its taxes and its firms, and set spending by what can be collected.
    debt: Establish what new debt has paid for and what will repay it, before any more is approved.
    banking: Find out where deposits are going, and put local firms and projects in touch with lenders.
    income: Separate the gaps in wages, business income and transfers, and strengthen job services and training.
    jobs: Find the industries and groups that have lost work, and aim placement and training at those.
    environment: Find the main sources of pollution and when they peak, and settle a measure for each.
    other: Ask the responsible office to account for each lagging indicator, and to propose a remedy with a date.
    late: "Divide what remains to be done by month, and review it monthly: {metrics}."
    verify: Before acting, ask whether a revision or a one-off item lies behind these figures. Then follow them each period.
    keep: Go on monitoring each period, and look into any indicator that departs from the region.

industry_diagnosis:
  name: Industry diagnosis
  description: One county's sector shares, location quotients, concentration and shift-share.
  prompt: "Diagnose this county's industries for someone who asked: {question}"
  no_sectors: the data has no output by sector; name the sectors' columns with --input feature_metrics=A,B
  all_sectors: All sectors
  steps:
    has_sectors: Check for sectors
    sectors: Compute location quotients and shift-share
    comparable: Check that the sectors can be added up
    overall: Compute the concentration
  tables:
    sectors: Sectors
    overall: All sectors
  columns:
    share_change: Change in share
    region_share: Region's share
    location_quotient: Location quotient
    change: Change
    national: Regional growth effect
    industry_mix: Industry mix effect
    competitive: Competitive effect
    advice: Direction
  verdict:
    leading: Leading
    emerging: Emerging
    slipping: Slipping
    weak: Weak
    specialised: Specialised
    minor: Not specialised
  advice:
    leading: It is specialised and keeps pace with the region. Build on it, up and down its chain.
    emerging: Its share is lower than the region's, but it keeps pace. Support its stronger firms and their suppliers.
    slipping: It is large here but is losing ground to the region. Find out why, and upgrade it.
    weak: Its share is lower than the region's, and it is losing ground. Back only the niches that have a local basis.
    specialised: Its share is no lower than the region's. With no base period, its trend is unknown.
    minor: Its share is lower than the region's. With no base period, its trend is unknown.
  finding:
    nothing: The sectors of {county} add up to nothing, so it has no structure to compute.
    structure: >-
      {largest} is the largest part of {county}'s economy{during}, with a share of {share}%. It is most specialised in
      {specialised}, with a location quotient of {quotient}.
    shares: "The shares are: {listed}."
    share: "{sector} {share}%"
    concentrated: Over all sectors its concentration is {concentration}, which is more than the region's.
    spread: Over all sectors its concentration is {concentration}, which is no more than the region's.
    shift: >-
      Since {base} it has {pace} the same sectors elsewhere. The competitive effect of all sectors is {effect}. In amount,
      {best} comes first, with a competitive effect of {best_effect}; {worst} comes last, with a competitive effect of
      {worst_effect}.
    shrank: "These are smaller than in {base}: {sectors}."
    faster: done better than
    slower: lagged
  report:
    title: "Industry diagnosis: {county}"
    structure: Structure
    chart: Sector shares, here and in the region (%)
    sources: Sources of growth
    no_base: The county has no complete data for a base period, so there is no shift-share.
    split: >-
      The change since {base} splits exactly in three: what the whole region's growth gave, what the sector's own pace
      gave, and how the county differed from that sector elsewhere.
    direction: Direction
    advice: " ({verdict}). {advice}"
  method:
    data: >-
      Data: {file}. The region is the parent's own row, if that has all the sectors. Otherwise it is every county that has
      them, this one included.
    quotient: >-
      A location quotient is the sector's share here over its share in the region; from {specialised} up it is
      specialised. Concentration is the sum of squared shares, on a scale of zero to one.
    verdict: The verdict follows from the location quotient and the sign of the competitive effect.
  limits:
    sectors: >-
      The sectors must not overlap. Broad sectors have quotients near one, and say little about any single supply
      chain.
    prices: >-
      Money is at current prices, so changes include inflation. Shift-share divides growth up, and does not explain
      it.

bottleneck_attribution:
  name: Bottleneck attribution
  description: Ranks one county's shortfalls by obstacle degree, and shows their trend.
  prompt: "Say what most holds this county back, for someone who asked: {question}"
  too_few: >-
    {count} indicator(s) differ between counties, and 3 are needed; add data, or name some with --input
    feature_metrics=A,B,C
  steps:
    obstacles: Compute obstacle degrees
    enough: Check that there are enough indicators
  tables:
    obstacles: Obstacle degrees
  columns:
    outdone: Counties that do better
    obstacle_degree: Obstacle degree
    base_degree: Degree at the base
    obstacle_change: Change in degree
    verify: To verify
  # By metric.
  verify:
    gdp_per_capita: whether industry is of low value, or too few people work
    income: how much lies in wages, and how much in business income
    revenue_per_head: how many large taxpayers there are, and what part of their tax stays
    investment_per_head: the project pipeline, land quotas and private investment
    non_farm_share: how much produce is processed locally, and how full the parks are
    self_sufficiency: what fixed spending and transfers consist of
    tax_share: how much of the non-tax revenue is one-off
    debt_ratio: maturities, interest and debt off the books
    population_growth: whether people leave or births are few
    other: whether it is measured as in other counties, and what the gap consists of
  finding:
    largest: "The largest shortfalls of {county}{during} are, in order: {metrics}."
    best: "{county} is best on every indicator used, so it has no obstacle degrees."
    only_relative: It is in the upper half of the counties on each of these. They are only where it is furthest from the first.
    obstacle: >-
      {metric} is {value}, against a median of {median}, and ranks {rank} of {count}. Its obstacle degree is
      {degree}%{change}.
    up: ", up {points} points since {base}"
    down: ", down {points} points since {base}"
  report:
    title: What holds back {county}
    obstacles: Obstacles
    degree: Obstacle degree (%)
    base_degree: "{base} obstacle degree (%)"
    verify: What to verify
    to_verify: ": {question}."
  method:
    scores: >-
      Each indicator is scaled from zero to one over the counties of a period, and reversed where less is better. The
      best county ranks highest.
    degrees: >-
      An obstacle degree is one indicator's part of the weighted shortfall on all of them. An indicator that cannot be
      computed is left out.
  limits:
    cause: This ranks shortfalls, and proves no cause. Closing one need not move the others.
    choice: >-
      It depends on the indicators and counties chosen, and one extreme county widens the others' gaps. A degree also
      rises when other shortfalls shrink.

policy_decision:
  name: Policy decision
  description: >-
    Holds a county's shortfalls against expert rules and policy documents, and gives an action matrix with evidence
    and basis.
  prompt: "Advise on this, from the actions that the expert rules gave: {question}"
  too_few: >-
    only {count} indicators can be computed, and advice needs 4; add data on finances, investment, income or sectors
  none_on_topic: >-
    This report has no advice on “{topic}”: the county's indicators meet no expert rule on it, or there are no rules
    and data for it. The rest is general advice.
  # By the values of the input `topic`.
  topics:
    jobs: jobs
    income: household income
    debt: debt
    revenue: public finances
    industry: industry
    investment: investment
    farming: farming
    population: population
    consumption: consumption
    environment: the environment
    tourism: tourism
    services: schools, health and care
    housing: housing
    transport: transport
    trade: foreign trade
    innovation: innovation
  steps:
    findings: Find the shortfalls
    enough: Check that there is enough to advise on
    actions: Lay out the actions
    on_topic: Check the topic that was asked about
    bases: Look for a policy basis
    finding: Write the advice
  tables:
    actions: Action matrix
  columns:
    problem: Problem
    evidence: Evidence
    measure: Measure
    basis: Policy basis
    lead: Lead
    deadline: Deadline
    funding: Funding
    success: Success
    risk: Risk
    advised: Advised
    alternative: The alternative
    inaction: If nothing is done
    is_on_topic: On the topic asked about
  finding:
    needs: "Policy needs: {county} faces these problems, largest obstacle first: {problems}."
    needs_on_topic: "Policy needs: on “{topic}”, {county} faces these problems: {problems}."
    no_needs: "Policy needs: no indicator of {county} meets an expert rule."
    actions: "Recommended actions: start with these."
    no_actions: "Recommended actions: keep to the present policies, and go on monitoring."
    action: "{metric} is {value}, and ranks {rank} of {count}. {measure}. The {lead} should lead."
    action_without_lead: "{metric} is {value}, and ranks {rank} of {count}. {measure}."
    general: This is general advice from the indicators, and addresses no particular topic.
  report:
    title: Policy advice for {county}
    evidence: "{metric} {value}; median {median}"
    no_basis: None found
    delivery: Delivery
    to_median: "{metric} nears the median"
    to_threshold: "{metric} returns to the threshold of {threshold}"
    options: Options
    passages: The passages cited
    passage: "{title} ({source}): {text}"
    no_actions: No indicator meets an expert rule, so no action is listed.
  method:
    evidence: >-
      The evidence is that of the attached bottleneck report, which gives its source. Actions on the topic asked about
      come first, and the rest are in order of obstacle degree.
    measures: >-
      The measures come from the expert rules. A policy basis is a passage in the policy folder that holds the rule's
      key words.
  limits:
    rules: >-
      The rules see only statistics, and nothing of local circumstances. Options that the question raises were not
      weighed, and no measure was costed.
    passages: >-
      A passage that matches may not apply, or be in force. A document marked "invented example" is no real policy.

project_investment:
  name: Projects and investment
  description: >-
    Names a county's target industries. With a project list (--data projects=FILE), it screens them and gives NPV, IRR
    and payback.
  prompt: "Advise on which industries and projects to pursue, for someone who asked: {question}"
  no_subject: name a county, or give a project list with --data projects=FILE (project, outlay, cash flow, years)
  no_rate: the discount rate must be above zero; 8 means 8%
  low_rate: the discount rate is only {rate}%; write 8% as 8
  money: 10,000 yuan
  steps:
    has_subject: Check for a county or a project list
    industry: Diagnose the industries
    targets: Order the target industries
    limits: List the limits
    appraisal: Screen and appraise the projects
    finding: Write the advice
  tables:
    targets: Target industries
    appraisal: Appraisal
  columns:
    approach: Approach
    firms: Firms to approach
    discount_rate: Discount rate
    project: Project
    industry: Industry
    outlay: Outlay
    jobs: Jobs
    npv: NPV
    irr: IRR
    payback: Payback
    investment_per_mu: Outlay per mu
    tax_per_mu: Tax per mu
    pays: Return
    uses_land_well: Land use
    saves_energy: Energy use
    is_allowed: Industry allowed
    passes: Passes all
  # By the verdict of the industry diagnosis.
  approach:
    leading: "First choice: suppliers and customers of the firms already here"
    specialised: "First choice: suppliers and customers of the firms already here"
    emerging: "Build it: an anchor firm that brings its suppliers"
    slipping: "Upgrade it: only firms that improve what is here"
    weak: "Be selective: first confirm local demand or resources"
    minor: "Be selective: first confirm local demand or resources"
  # By metric.
  firms:
    primary_output: food processors, cold chains and seed firms
    secondary_output: parts suppliers, equipment makers and firms that renovate plant
    tertiary_output: trade and logistics, tourism and business services
    other: ""
  verdict:
    advance: Advance
    incomplete: Incomplete
    decline: Decline
  finding:
    advance: "These projects should advance: {projects}."
    none_passes: No project passes every screen.
    project: "{project} has an NPV of {npv}{returns}. Verdict: {verdict}."
    returns: ", an IRR of {irr}% and a payback of {payback} years"
    target: "{county} should look {order} to {sector} (location quotient {quotient}, {verdict}){firms}. {approach}."
    first: first
    next: next
    firms: ", such as {firms}"
    no_list: No project list was given, so no project was appraised.
  report:
    title: Investment advice
    county_title: Investment advice for {county}
    no_county: No county was named, so no industries were analysed.
    projects: Projects
    screening: Screening
    units: >-
      Sums per mu are in 10,000 yuan, and payback is in years. A dash means not assessed for want of data, which is no
      pass.
    no_projects: >-
      County totals cannot appraise a project. For that, give a list with each project's outlay, yearly cash flow and
      years of operation.
    only_broad: >-
      The data has only the three sectors, which show no more than a direction. Output or sales by industry would show which
      industries to attract.
  method:
    targets: >-
      The industries are ordered by the attached industry diagnosis, which gives its source. The kinds of firm are
      general advice.
    projects: >-
      Projects: {file}. The outlay is made at the start, and an equal cash flow follows at each year's end, with no
      salvage. The discount rate is {rate}%. Payback is not discounted.
    screens: >-
      A project passes with an NPV that is not negative; for each mu, at least {outlay} of outlay and {tax} of tax; at
      most {energy} tonnes of coal equivalent a year for each 10,000 yuan invested; and an industry that is not
      restricted.
  limits:
    sectors: >-
      An advantage in a sector does not show that a given firm suits the place. Markets, inputs and environmental
      limits need checking.
    projects: >-
      Project figures are the proposers' own. The limits and the restricted list are starting points, and screening
      replaces no feasibility study or environmental assessment.

county_planning:
  name: County plan
  description: Draws the other chains together into one county's plan, and holds its targets against the forecast.
  prompt: "Propose this county's position and main tasks, for someone who asked: {question}"
  brief_prompt: "Write the brief that opens this plan. The planner proposes:\n{strategy}"
  not_yearly: a plan needs yearly data, for eight years at least, and this table has only parts of years
  unknown_targets: the data has no metric {unknown} for `targets`; it has {known}
  steps:
    yearly: Check that the data is by the year
    plannable: Check that the targets can be tested
    chains: Run the other chains
    forecasts: Forecast each planned metric
    goals: Hold the targets against the forecast
    strategy: Propose a position and tasks
    finding: Write the brief
  tables:
    goals: Targets
  columns:
    end: Target year
    target: Target
    nature: Nature
    needed_growth: Growth needed
    past_growth: Recent growth a year
    forecast: Forecast
    forecast_lower: Forecast low
    forecast_upper: Forecast high
    is_assumed: Target is assumed
  nature:
    binding: binding
    indicative: indicative
  verdict:
    easy: within reach by the forecast
    hard: above both recent growth and the forecast, so it needs more effort
    unlikely: beyond the forecast's interval, so unlikely
    steady: no faster than recent growth, but above the forecast
  strategy:
    position: "Positioning: {lead}measure progress against {peers}; and close the shortfalls in {shortfalls}."
    position_ahead: "Positioning: {lead}measure progress against {peers}; and keep the lead that it has."
    lead: "build on what leads ({sector}); "
    tasks: "Main tasks: {tasks}."
    no_tasks: keep to the present policies, and go on monitoring
  finding:
    shortfalls: "The largest shortfalls of {county} are: {metrics}."
    no_shortfall: "{county} is in the upper half of the counties on every indicator that was compared."
    goal: >-
      The {year} target for {metric} is {target}, which takes growth of {growth}% a year. The forecast is {forecast}:
      the target is {verdict}.
    assumed: Targets that nobody gave follow from assumed growth rates, and are for the county's leaders to settle.
  report:
    title: A plan for {county}
    baseline: Baseline
    strengths: Relative strengths
    none: None, among the indicators that were compared.
    shortfalls: Main shortfalls
    standing: "{metric} {value}, ranking {rank} of {count}; the median is {median}."
    peers: Beside its peers
    position: Positioning
    targets: Targets
    target_in: "{year} target"
    growth_since: Growth a year since {base}
    forecast_in: "{year} forecast"
    tasks: Tasks
    task: ". {measure}. Lead: {lead}, {deadline}.{basis}"
    basis: " Basis: {document}."
    no_tasks: No indicator meets an expert rule, so the present policies stand.
    investment: Investment and projects
    safeguards: Safeguards
    watch: Review the targets each year, and watch these indicators.
  method:
    data: >-
      Data: {file}. Each part comes from an attached report (monitoring, bottlenecks, peers, risk, policy, investment
      and forecasts), which gives its method.
    growth: >-
      The growth needed is the compound rate from the base to the target. A forecast only extends the past, and charts
      show its 95% interval. Money and growth are at current prices.
  limits:
    targets: >-
      A target that nobody gave is an assumption, and no recommendation. The forecasts leave out any effect of this
      plan.
    tasks: >-
      The position and tasks follow from statistics and general rules. They ignore location, resources, land-use plans
      and higher plans, and need fieldwork.
    no_industries: The plan names no industries to attract. Output or sales by industry would add them.
    no_projects: The plan names no projects. A list with each one's outlay, yearly cash flow and life would add them.

model_analysis:
  name: Statistical model analysis
  description: >-
    Picks a model family from the question, checks that the data suffices, estimates, and drafts a report for review.
  prompt: "Explain this result to someone who asked: {question}"
  steps:
    finding: Interpret the result
  report:
    title: "{family} report"
    take_care: "Take care:"
    estimates: Estimates
    diagnostics: Diagnostics
    test: Test
    outcome: Outcome
    measured: Measured
    passed: passed
    failed: failed
    untested: not tested
    no_limits: The family's spec lists none.
  method:
    data:
      one: "Data: {used} of the {rows} rows of {file}, from {count} county{span}."
      other: "Data: {used} of the {rows} rows of {file}, from {count} counties{span}."
    span: ", {span}"
    dropped: "Rows left out because {reason}: {rows}."
    method: "Method: {name}. {description}"
    reason: "{reason}."
    policy_time: "The start of the policy is taken from the data: {period}"
    setting: "Setting for {label}: {value}"

data_governance:
  name: Data governance
  description: >-
    Finds gaps, duplicates, jumps, unit slips and sums that do not add up, each with its cell. It changes nothing.
  prompt: "Say whether this table is fit to use, and what to put right first, for someone who asked: {question}"
  no_rows: the table has no rows, or none for the county and the period asked about
  no_cell: no such cell
  fault: Fault
  off_by: Off by
  steps:
    readable: Check that a table was read
    completeness: Measure completeness
    gaps: List the gaps
    unreadable: List conflicts and unreadable cells
    set_aside: List what was set aside
    suspects: Find jumps and unit slips
    sums: Check the sums
    tally: Count the faults
  tables:
    completeness: Completeness
    gaps: Gaps
    unreadable: Conflicts
    set_aside: Set aside
    suspects: Jumps and slips
    sums: Sums
  columns:
    name: County
    period: Period
    value_count: Values
    gap_count: Gaps
    filled: Complete
    place: Cell
    cell: Cell
    code: Kind
    kind: Kind
    message: Cell and cause
    text: Text
    reason: Reason
    median: Median
    growth: Growth
    sectors: The sectors do not add up to GDP
    taxes: Tax exceeds budget revenue
  kind:
    slip: Unit slip
    jump: Jump
  faults:
    gap:
      one: "{count} missing value"
      other: "{count} missing values"
    repeat:
      one: "{count} repeated row"
      other: "{count} repeated rows"
    problem:
      one: "{count} conflicting or unreadable cell"
      other: "{count} conflicting or unreadable cells"
    slip:
      one: "{count} likely unit slip"
      other: "{count} likely unit slips"
    jump:
      one: "{count} sudden change"
      other: "{count} sudden changes"
    sum:
      one: "{count} wrong sum"
      other: "{count} wrong sums"
  finding:
    size: The table has {counties} counties and {metrics} metrics, in {rows} rows.
    part: "Only this part of the table was checked: {part}."
    all_repeats: Repeated rows are counted over the whole table.
    faults: It has {faults}.
    clean: No gaps, duplicates, jumps, unit slips or wrong sums were found.
    conflicts: Conflicting and unreadable cells stop any analysis that uses them, so put those right first.
    suspect: "The most doubtful value is {metric} for {county}{during}: {value}, {why} ({cell})."
    median: against a median of {median}
    rose: up {growth}%
    fell: down {growth}%
  report:
    title: "Data quality: {file}"
    faults: Faults
    none: No check found anything.
    listed: Up to thirty of each kind are listed here. The annex has more.
    unreadable: Conflicts and unreadable cells
    suspects: Jumps and likely unit slips
    sums: Sums that do not add up
    absent_periods: "No data at all for: {periods}"
    set_aside: Repeated rows, and others set aside
  method:
    unchanged: >-
      The data was not changed, and no gap was filled. Anything that was done in reading it is at the end of this
      list.
    jump: >-
      A jump is growth over {points} points from that of the median county, and over {times} times the metric's usual
      difference.
    slip: A likely unit slip is {own} times above or below the county's own median, or {all} times that of all counties.
    sums: "Sums: the three sectors against GDP, and tax against budget revenue."
    no_sectors: The data lacks the three sectors, so they were not summed against GDP.
    mixed_units: Some columns have units and others none, so sums could not be checked.
  limits:
    jumps: >-
      A jump may be real, or come from a boundary change or a census revision. Check it against the source. Finding
      nothing does not make the data right.
    scope: >-
      Metrics that are often zero or negative are not checked for jumps or slips. A county whose code changed shows as
      two with gaps, and is not merged.

peer_benchmarking:
  lacks_named: only {count} of the named peers have figures in that period, and a county cannot be its own peer
  name_the_leaders: peers are not picked by how high they stand. Ask which counties those are, and then name them
  none_nearby: the data does not say which counties share its parent; add a column of parents, or name the peers
  name: Peer benchmarking
  description: Finds the counties nearest in size and structure, the gaps to them, and the time to catch up.
  prompt: "Say how this county stands beside its peers, for someone who asked: {question}"
  too_few: "{count} other counties have every matching metric in this period, and 3 are needed"
  steps:
    peers: Choose the peers
    enough: Check that there are enough peers
    levels: Take levels and growth
    gaps: Compute the gaps
  tables:
    peers: Peers
    levels: Levels
    gaps: Gaps
  columns:
    distance: Distance
    most_alike: Most alike in
    least_alike: Least alike in
    features: Matched on
    peer_median: Peer median
    gap: Gap to the median
    leader: Best peer
    leader_gap: Gap to the best
    peer_median_growth: Peers' median growth
    catch_up: Years to catch up
  verdict:
    ahead: Level or ahead
    closing: Closing
    trailing: Not closing
    behind: Behind
    faster: Growing at least as fast
    slower: Growing more slowly
    heavier: Higher, where less is better
    lighter: No higher, where less is better
  finding:
    named: "{county} is compared with {peers}, as asked."
    nearby: "{county} is compared with the other counties of its parent: {peers}."
    peers: The counties most like {county} are {peers}.
    below: "{metric} in {county} is {value}, or {gap}% below the peer median.{outlook}"
    closing: " At recent rates it would catch up in {years} years."
    trailing: " It is growing no faster than theirs, so the gap is not closing."
    heavier: "{metric} in {county} is {value}, or {gap}% above the peer median, and less is better."
    lighter: "{metric} in {county} is {value}, or {gap}% below the peer median, and less is better."
    leads: "{county} leads most on {metric}, at {gap}% above the peer median."
    above: "{county} is furthest above its peers on {metric}, at {gap}% above the peer median."
  report:
    title: "{county} beside its peers"
    chosen: "The question chose them. The first is the most alike in: {metrics}."
    matched: "The first is the most alike. They were matched on: {metrics}."
    catching_up: Catching up
    no_base: The data has no earlier year of these months, so neither growth nor the time to catch up could be computed.
    no_gaps: On the metrics compared, the county does not differ from its peers, or has no data.
  method:
    distance: >-
      Data: {file}. The distance is Euclidean, on standardised metrics; one that spans a wide range is logged first. A
      county that lacks any of them is no peer.
    gap: A gap is the percentage by which the county is above or below its peers.
    growth: >-
      Growth is the compound rate a year from {base} to {period}. It is the published one where the table has that, and
      otherwise computed, with money at current prices. There is a time to catch up only where the county is behind and growing faster.
  limits:
    catch_up: >-
      The time to catch up assumes that both rates hold. It is arithmetic and no forecast, and is fragile where the
      rates are close.
    matching: >-
      Matching ignores location, resources and administrative rank, and is not kept to neighbours. Gaps are naturally
      small on the metrics that it used.
    direction: For a metric whose better direction is not declared, gaps and catching up take more to be better.

risk_warning:
  name: Risk warning
  description: >-
    Holds the finances and population of one county, or of all, against thresholds. Missing data is "not assessed".
  prompt: "Say where the risks lie, and what could not be assessed, for someone who asked: {question}"
  nothing_assessed: "no risk indicator can be computed: {reasons}"
  no_bands: no metric of the field that was asked about has warning lines. Give one `bands` in the catalogue
  steps:
    warnings: Hold each indicator against its thresholds
    indicators: Count by indicator
    counties: Find the counties with a warning
    tally: Count the counties
    assessable: Check that something could be assessed
    worst: List the worst warnings
  tables:
    warnings: Every warning
    indicators: By indicator
  columns:
    change: Change
    trend: Trend
    red_count: Red
    orange_count: Orange
    yellow_count: Yellow
    green_count: Green
    unassessed_count: Not assessed
    county_count: Counties
    assessed_count: Assessed
    flagged_count: With a warning
    serious_count: Orange or red
    watched_count: To be watched
    incomplete_count: With indicators missing
  trend:
    worse: worsening
    better: improving
    same: steady
  finding:
    overall: Of {counties} counties, {warned} had a warning{during}; for {serious} it is orange or red.
    watched: Another {count} reached only a yellow line, and are to be watched.
    only: Only {metric} was assessed. Its yellow line is {line}.
    warned: "{county} has these warnings{during}."
    to_watch: "{county} has no warning{during}, but this needs watching."
    clear: "{county} crossed no threshold that could be assessed{during}."
    crossed: "{metric} in {county} is {value}, which has crossed the {crossed} of {line}. That is {colour}{trend}."
    trend: ", and {trend}"
    unassessed: "For want of data, these were not assessed: {metrics}. That does not make them safe."
    unassessed_somewhere: >-
      For want of data, these were not assessed in some or all counties: {metrics}. That does not make them safe.
  report:
    title: "Risk warnings: {county}"
    warnings: Warnings
    listed: >-
      Counties with a warning: {count}. The worst come first, up to thirty. The annex has every indicator of every
      county.
    none: On the indicators that were assessed, no county has a warning.
    chart: The highest debt ratios (%)
    thresholds: Thresholds
    counts: The columns of colours count counties.
    advice: What to do
    advice_for: " ({counties}): {advice}"
  method:
    colours: A colour starts at its line. An indicator without data is "not assessed", and never green.
    warning: A county has a warning if an indicator is orange or red, or if {count} or more are yellow.
    change: Changes are since {base}, and those of ratios are in percentage points.
  limits:
    thresholds: The thresholds are starting points, which the responsible office should confirm.
    scope: Debt off the books and maturities are not covered. A warning is a reason to look, and no forecast of default.
  lines: {yellow: yellow line, orange: orange line, red: red line}
  advice:
    debt_ratio: List each debt that falls due and what will repay it, plan it down by year, and defer projects with no return.
    self_sufficiency: Secure basic services and wages first, and work out the gap that lower transfers would leave.
    tax_share: Separate the one-off part of other revenue, and fund no recurring spending from it.
    land_dependence: Plan spending and repayments for the case that land sales fall.
    population_growth: Find out whether people are leaving or births are few, and plan schools and hospitals to match.
    other: Ask the responsible office to verify the figure, explain it and propose a remedy.
    none: Nothing needs special action now. Review each period, and above all what is worsening.
    unassessed: "Supply the data for these, and assess again: {metrics}."

data_question:
  name: Direct question
  description: Answers a question that asks for figures, with the formula and the cells of each.
  suggested:
    ranking: "Rank the counties by {metric} in {period}"
    series: "{metric} of {entity} over the years"
    fastest: "Which county's {metric} grew fastest in {period}?"
    gap: "How much higher was the {metric} of {entity} than {other_entity} in {period}?"
    level: "What is the {metric} of {entity}?"
  steps:
    proposed: Have a model read the question
    finding: Write the answer
  # Each may use {during}, {entity}, {what}, {value}, {scope} and {listed}.
  finding:
    one: "For {entity}{during}, {what} was {value}."
    each: "{what}{during}: {listed}."
    series: "For {entity}, {what} was: {listed}."
    highest: "Of {scope}, {what}{during} was highest for {listed}."
    lowest: "Of {scope}, {what}{during} was lowest for {listed}."
    nth_highest: "Of {scope}, number {rank} by {what}{during} was {listed}."
    nth_lowest: "Of {scope}, number {rank} from the bottom by {what}{during} was {listed}."
    highest_first: "Of {scope}, by {what}{during}, highest first: {listed}."
    lowest_first: "Of {scope}, by {what}{during}, lowest first: {listed}."
    meeting: "Of {scope}, {what}{during} was {conditions} for {listed}."
    count: "For {count} of {scope}, {what}{during} was {conditions}: {listed}."
    none: "For none of {scope} was {what}{during} {conditions}."
    sum: "Over {scope}{only}, {what}{during} adds up to {value}."
    mean: "Over {scope}{only}, the simple mean of {what}{during} is {value}."
    median: "Over {scope}{only}, the median of {what}{during} is {value}."
    rank: "By {what}{during}, {entity} ranked {rank} of {scope}, with {own}. Rank 1 is the highest."
    rank_from_lowest: "By {what}{during}, {entity} ranked {rank} from the bottom of {scope}, with {own}."
    rank_up: "By {what}{during}, {entity} ranked {rank} of {scope}: up {value} from {earlier} in {base}."
    rank_down: "By {what}{during}, {entity} ranked {rank} of {scope}: down {value} from {earlier} in {base}."
    rank_same: "By {what}{during}, {entity} ranked {rank} of {scope}, as it did in {base}."
    above: "For {entity}{during}, {what} was {own}, which is {value} above {other}."
    below: "For {entity}{during}, {what} was {own}, which is {value} below {other}."
    level: "For {entity}{during}, {what} was {own}, which equals {other}."
    times: "For {entity}{during}, {what} was {own}, which is {value} times {other}."
    share: "For {entity}{during}, {what} was {own}, which is {value} of {other}."
  measures:
    level: "{metric}"
    growth: the growth of {metric}{against}
    mean_growth: the compound growth a year of {metric}{against}
    change: the change in {metric}{against}
    mean_change: the mean change a year in {metric}{against}
    growth_change: the change in the growth of {metric}{against}
    target: the annual target for {metric}
    progress: the progress of {metric} towards its annual target
    remaining: what {metric} still lacks of its annual target
    needed_growth: the growth that {metric} needs in the rest of the year to reach its target
  scopes:
    all: the {count} counties
    named: the {count} that were named
    within: the {count} counties of {parent}
    parents: the {count} parents
    periods: the {count} periods of {entity} from {first} to {last}
  tests:
    above: above {other}
    at_least: at least {other}
    below: below {other}
    at_most: at most {other}
  compared:
    amount: "{value}"
    named: that of {name} ({value})
    metric: "{name} ({value})"
    mean: the simple mean ({value})
    median: the median ({value})
    sum: the sum ({value})
    schedule: the schedule ({value})
    own_named: that of the place that each is compared with
    own_metric: "{name}"
    own_amount: the amount
    own_mean: the mean of its parent's counties
    own_median: the median of its parent's counties
    own_schedule: the schedule
  notes:
    latest: This is the latest period that has the figures.
    published: The growth is the published one.
    nominal: The growth is computed from amounts at current prices, so it is nominal.
    from_levels: The growth is computed from the levels.
    summed: "The table has no own row for {about}, so the figures are sums over counties."
    lacking: "Left out for want of a figure: {about}."
    together: Together they make up {about}.
    tied: Because of a tie, nobody is number {about}.
    no_growth: "Left out for want of a figure, or of a positive base: {about}."
    in_all: "In every one of these periods: {about}."
    in_all_none: It holds for none in every one of these periods.
    rose: "The question asks about a fall, but this is a rise ({about})."
    some_rose: "The question asks about a fall. Each positive figure is a rise ({about})."
    model: A language model read the question, and code computed the figures.
  words:
    per_head: "{metric} per head"
    per_heads: "{metric} per {count} people"
    size: "the size, up or down, of {what}"
    share: "{metric} as a share of {whole}"
    against: " (from {base})"
    item: "{name} at {value}"
    comma: "; "
    only: " where it is {conditions}"
    more: "; and {count} more"
    more_parts: "{count} more results are in the rows of the answer."
    more_rows: "{count} more rows are in the run's output `answer`."
  columns:
    position: Rank
    entity: Place
    period: Period
    value: Value
    formula: Formula
    cells: Cells

report_check:
  name: Check a draft
  description: Holds each figure of a Word, PDF, Markdown or text file against the tables, and corrects the wrong ones.
  steps:
    finding: Write the conclusion
  finding:
    mistakes: "Claims of {name} that the data contradicts: {count}. Claims that it supports: {supported}."
    clean: "The data contradicts no claim of {name}. Claims that it supports: {supported}."
    unchecked: "Claims that these tables cannot check, and that somebody must: {count}."
    unread: "Not checked: the file's {parts}."
  report:
    title: Check of {name}
    contradicted: Contradicted
    unchecked: Unchecked
    context: Passage
    words: Claim
    reason: Why
  method:
    precision: Figures are compared at the precision written. Where a table publishes a growth, that is the one that counts.
    scope: Figures, ranks and directions are checked. Causes and judgements are not.
