# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: project_investment
business_chain: 项目招商链
trigger_phrases: [
  招商, 招商引资, 引资, 引进, 招引, 项目筛选, 项目评估, 项目评审, 项目清单, 项目排序, 项目可行, 哪个项目, 哪些项目,
  这个项目, 这些项目, 目标企业, 目标产业, 净现值, 内部收益率, 回收期, 值不值得投, 亩均, attract, investor,
  investment promotion, inward investment, target industry, proposed project, project list, these projects,
  this project, which project, project appraisal, appraise, screen projects, net present value, NPV,
  internal rate of return, IRR, payback, 落地项目, 划不划算, 值得投, 回本, 客商, worth investing, break even,
  which firms, which companies, try to attract, industries to attract]
understands: [明年, 下一年, next year, 投资, investment, 增速, 增长率, 增幅, growth]
optional_inputs: [county_code, period, feature_metrics, discount_rate, word_styles]
roles: [investment_adviser]
outputs: [finding, investment_report_path, investment_result_path]
exports: [targets, appraisal]
human_review_policy: always
steps:
  - id: projects
    node: load_table
    with:
      table: projects
      optional: true
      columns:
        project: {type: text, aliases: [项目, 项目名称, 名称, name, project name]}
        outlay: {type: number, unit: 万元, aliases: [总投资, 投资额, 投资, investment, total investment]}
        cash_flow: {type: number, unit: 万元, optional: true,
                    aliases: [年净现金流, 净现金流, 年现金流, cash flow, yearly cash flow, annual cash flow]}
        years: {type: number, optional: true, aliases: [运营年限, 年限, 经营期, life]}
        industry: {type: text, optional: true, aliases: [行业, 所属行业, 产业, sector]}
        land: {type: number, unit: 亩, optional: true, aliases: [用地, 用地面积, 占地]}
        tax: {type: number, unit: 万元, optional: true, aliases: [年税收, 税收, yearly tax, annual tax]}
        energy: {type: number, optional: true, aliases: [年能耗, 能耗, 综合能耗]}
        jobs: {type: number, optional: true, aliases: [就业岗位, 就业, 就业人数]}

  - id: has_subject
    node: gate
    with:
      require:
        - that: input.county_code is not none or projects.row_count > 0
          message: "{{ say('project_investment.no_subject') }}"
        - {that: input.discount_rate > 0, message: "{{ say('project_investment.no_rate') }}"}
        - that: input.discount_rate >= 1
          otherwise: review
          message: "{{ say('project_investment.low_rate', rate=input.discount_rate) }}"

  - id: industry
    node: workflow
    when: input.county_code is not none
    with:
      workflow: industry_diagnosis
      inputs:
        county_code: "{{ input.county_code }}"
        period: "{{ input.period }}"
        feature_metrics: "{{ input.feature_metrics }}"

  - id: targets
    node: query
    with:
      from: "{{ industry.sectors | default([]) }}"
      tables: {order: {leading: 1, specialised: 1, emerging: 2, slipping: 3, weak: 4, minor: 4}}
      operations:
        - join: {table: order, on: [kind = key]}
        - sort: [order, -location_quotient]
        - select: [county_name, period, metric, label, unit, share, location_quotient, competitive, verdict, kind]
      words: {approach: kind, firms: metric}

  - id: limits
    node: query
    with:
      from:
        - least_investment_per_mu: "{{ setting('least_investment_per_mu') }}"
          least_tax_per_mu: "{{ setting('least_tax_per_mu') }}"
          most_energy: "{{ setting('most_energy') }}"
          discount_rate: "{{ input.discount_rate }}"
      facts: {"*": {measure: threshold}, discount_rate: {measure: level, unit: "%"}}

  - id: appraisal
    node: query
    with:
      from: "{{ projects }}"
      values: "{{ dict(limits.first, rate=input.discount_rate / 100, restricted=setting('restricted_industries')) }}"
      operations:
        - derive:
            npv: cash_flow * ((1 - (1 + rate) ** (0 - plain(years))) / rate) - outlay if outlay > 0 and years > 0
            irr: irr(outlay, cash_flow, years)
            payback: outlay / cash_flow if cash_flow > 0 and outlay > 0
            investment_per_mu: plain(outlay) / plain(land)
            tax_per_mu: plain(tax) / plain(land)
            pays: npv >= 0
            uses_land_well: investment_per_mu >= least_investment_per_mu and tax_per_mu >= least_tax_per_mu
            saves_energy: plain(energy) / plain(outlay) <= most_energy
            is_allowed: not (fold(industry) in restricted or industry in restricted)
            passes: pays and uses_land_well and saves_energy and is_allowed
            standing: first_of(2 if passes else 0, 1)
            verdict: '"advance" if standing == 2 else "incomplete" if standing == 1 else "decline"'
        - sort: [-standing, -npv]
        - select: [project, industry, outlay, npv, irr, payback, investment_per_mu, tax_per_mu, jobs,
                   pays, uses_land_well, saves_energy, is_allowed, passes, verdict]
      words: {verdict: verdict}
      facts: {payback: {unit: "{{ say('common.years') }}"}}

  - id: finding
    node: role
    with:
      role: investment_adviser
      prompt: "{{ say('project_investment.prompt', question=question) }}"
      evidence: ["{{ appraisal }}", "{{ targets }}", "{{ limits }}"]
      fallback: "{% include 'investment_finding' %}"

  - {id: report, node: render, with: {artifact: investment_report_path, styles: "{{ input.word_styles }}"}}
  - {id: result_file, node: render, with: {artifact: investment_result_path}}
