# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: project_investment
name: {zh: 项目招商, en: Projects and investment}
description:
  zh: 给出一个县的招商方向；给了项目清单（--data projects=文件）时，再作筛选并计算净现值、内部收益率和回收期。
  en: Names a county's target industries. With a project list (--data projects=FILE), it screens them and gives NPV, IRR and payback.
business_chain: 项目招商链
trigger_phrases: [招商, 招商引资, 引资, 引进, 招引, 项目筛选, 项目评估, 项目评审, 项目清单, 项目排序, 项目可行, 哪个项目, 哪些项目, 这个项目, 这些项目, 目标企业, 目标产业,
                  净现值, 内部收益率, 回收期, 值不值得投, 亩均,
                  attract, investor, investment promotion, inward investment, target industry, proposed project, project list, these projects,
                  this project, which project, project appraisal, appraise, screen projects, net present value, NPV, internal rate of return, IRR, payback]
optional_inputs: [county_code, period, feature_metrics, discount_rate]
roles: [investment_adviser]
outputs: [finding, investment_report_path, investment_result_path]
exports: [targets, appraisal]
human_review_policy: required_before_policy_circulation
steps:
  - id: settings
    node: set
    with:
      value:
        # Starting points, and no official standard. In 万元 for each 亩, and tonnes of coal equivalent for each 万元 invested.
        limits: [{least_investment_per_mu: 200, least_tax_per_mu: 10, most_energy: 0.5}]
        restricted: [电镀, 制革, 水泥, 焦化, electroplating, tanning, cement, coking]
        # By the verdict of the industry diagnosis.
        approaches:
          - {kind: leading, order: 1, approach: {zh: 优先招引：围绕现有企业补齐上下游, en: "First choice: suppliers and customers of the firms already here"}}
          - {kind: specialised, order: 1, approach: {zh: 优先招引：围绕现有企业补齐上下游, en: "First choice: suppliers and customers of the firms already here"}}
          - {kind: emerging, order: 2, approach: {zh: 重点培育：引进能带动配套的骨干企业, en: "Build it: an anchor firm that brings its suppliers"}}
          - {kind: slipping, order: 3, approach: {zh: 以改造为主：只引进能提升现有产能的企业, en: "Upgrade it: only firms that improve what is here"}}
          - {kind: weak, order: 4, approach: {zh: 审慎选择：先确认本地有需求或资源, en: "Be selective: first confirm local demand or resources"}}
          - {kind: minor, order: 4, approach: {zh: 审慎选择：先确认本地有需求或资源, en: "Be selective: first confirm local demand or resources"}}
        firms:
          - {metric: primary_output, firms: {zh: 农产品精深加工、冷链物流和良种企业, en: "food processors, cold chains and seed firms"}}
          - {metric: secondary_output, firms: {zh: 零部件配套、装备制造和技术改造服务企业, en: "parts suppliers, equipment makers and firms that renovate plant"}}
          - {metric: tertiary_output, firms: {zh: 商贸物流、文旅和生产性服务企业, en: "trade and logistics, tourism and business services"}}

  - id: projects
    node: load_table
    with:
      table: projects
      optional: true
      columns:
        project: {type: text, label: {zh: 项目, en: Project}, aliases: [项目名称, 名称, name, project name]}
        outlay: {type: number, unit: 万元, label: {zh: 总投资, en: Outlay}, aliases: [投资额, 投资, investment, total investment]}
        cash_flow: {type: number, unit: 万元, label: {zh: 年净现金流, en: Yearly cash flow}, aliases: [净现金流, 年现金流, cash flow, annual cash flow], optional: true}
        years: {type: number, label: {zh: 运营年限, en: Years}, aliases: [年限, 经营期, life], optional: true}
        industry: {type: text, label: {zh: 行业, en: Industry}, aliases: [所属行业, 产业, sector], optional: true}
        land: {type: number, unit: 亩, label: {zh: 用地, en: Land}, aliases: [用地面积, 占地], optional: true}
        tax: {type: number, unit: 万元, label: {zh: 年税收, en: Yearly tax}, aliases: [税收, annual tax], optional: true}
        energy: {type: number, label: {zh: 年能耗, en: Energy}, aliases: [能耗, 综合能耗], optional: true}
        jobs: {type: number, label: {zh: 就业岗位, en: Jobs}, aliases: [就业, 就业人数], optional: true}

  - id: has_subject
    name: {zh: 确认有县或项目清单, en: Check for a county or a project list}
    node: gate
    with:
      require:
        - that: input.county_code is not none or projects.row_count > 0
          message:
            zh: 请指明一个县，或用 --data projects=文件 给出项目清单（项目、总投资、年净现金流、运营年限）
            en: name a county, or give a project list with --data projects=FILE (project, outlay, cash flow, years)
        - that: input.discount_rate > 0
          message: {zh: 折现率必须大于零，例如 8 表示 8%, en: "the discount rate must be above zero; 8 means 8%"}
        - that: input.discount_rate >= 1
          otherwise: review
          message: {zh: "折现率只有 {{ input.discount_rate }}%；8% 应写作 8", en: "the discount rate is only {{ input.discount_rate }}%; write 8% as 8"}

  - id: industry
    name: {zh: 诊断产业, en: Diagnose the industries}
    node: workflow
    when: input.county_code is not none
    with:
      workflow: industry_diagnosis
      inputs: {county_code: "{{ input.county_code }}", period: "{{ input.period }}", feature_metrics: "{{ input.feature_metrics }}"}

  - id: targets
    name: {zh: 确定招商方向, en: Order the target industries}
    node: query
    with:
      from: "{{ industry.sectors | default([]) }}"
      tables: {approaches: "{{ settings.approaches }}", examples: "{{ settings.firms }}"}
      operations:
        - join: {table: approaches, on: [kind]}
        - join: {table: examples, on: [metric]}
        - sort: [order, -location_quotient]
        - select: [county_name, period, metric, label, unit, share, location_quotient, competitive, verdict, approach, firms]
      labels: {approach: {zh: 招商策略, en: Approach}, firms: {zh: 可对接的企业, en: Firms to approach}}
      title: {zh: 招商方向, en: Target industries}

  - id: limits
    name: {zh: 列出准入门槛, en: List the limits}
    node: query
    with: {from: "{{ settings.limits }}", facts: {"*": {measure: threshold}}}

  - id: appraisal
    name: {zh: 筛选和测算项目, en: Screen and appraise the projects}
    node: query
    with:
      from: "{{ projects }}"
      values:
        rate: "{{ input.discount_rate / 100 }}"
        least_investment: "{{ limits.first.least_investment_per_mu }}"
        least_tax: "{{ limits.first.least_tax_per_mu }}"
        most_energy: "{{ limits.first.most_energy }}"
        restricted: "{{ settings.restricted }}"
        advance: {zh: 建议推进, en: Advance}
        decline: {zh: 不建议, en: Decline}
        incomplete: {zh: 资料不全, en: Incomplete}
      operations:
        - derive:
            npv: cash_flow * ((1 - (1 + rate) ** (0 - plain(years))) / rate) - outlay if outlay > 0 and years > 0
            irr: irr(outlay, cash_flow, years)
            payback: outlay / cash_flow if cash_flow > 0 and outlay > 0
            investment_per_mu: plain(outlay) / plain(land)
            tax_per_mu: plain(tax) / plain(land)
            pays: npv >= 0
            uses_land_well: investment_per_mu >= least_investment and tax_per_mu >= least_tax
            saves_energy: plain(energy) / plain(outlay) <= most_energy
            is_allowed: not (fold(industry) in restricted or industry in restricted)
            passes: pays and uses_land_well and saves_energy and is_allowed
            standing: first_of(2 if passes else 0, 1)
            verdict: advance if standing == 2 else incomplete if standing == 1 else decline
        - sort: [-standing, -npv]
        - select: [project, industry, outlay, npv, irr, payback, investment_per_mu, tax_per_mu, jobs, pays, uses_land_well, saves_energy, is_allowed, passes, verdict]
      labels:
        npv: {zh: 净现值, en: NPV}
        irr: {zh: 内部收益率, en: IRR}
        payback: {zh: 回收期, en: Payback}
        investment_per_mu: {zh: 亩均投资, en: Outlay per mu}
        tax_per_mu: {zh: 亩均税收, en: Tax per mu}
        pays: {zh: 收益, en: Return}
        uses_land_well: {zh: 用地, en: Land use}
        saves_energy: {zh: 能耗, en: Energy use}
        is_allowed: {zh: 行业准入, en: Industry allowed}
        passes: {zh: 全部通过, en: Passes all}
        verdict: {zh: 意见, en: Verdict}
      facts: {payback: {unit: '{{ say("年", "years") }}'}}
      title: {zh: 项目测算, en: Appraisal}

  - id: finding
    name: {zh: 撰写建议, en: Write the advice}
    node: role
    with:
      role: investment_adviser
      prompt: "Advise on which industries and projects to pursue, for someone who asked: {{ question }}"
      evidence: ["{{ appraisal }}", "{{ targets }}", "{{ limits }}", {metric: discount rate, label: 折现率, value: "{{ input.discount_rate }}", unit: "%"}]
      fallback:
        zh: |-
          {% if appraisal.rows %}
          {% set good = appraisal.rows | selectattr("passes") | list %}
          {{ "建议推进的项目：" ~ good | map(attribute="project") | join("、") if good else "没有项目通过全部筛选" }}。
          {% for one in appraisal.rows[:3] if one.npv is not none %}
          {{ one.project }}的净现值为 {{ amount(one.npv, "万元") }}{{ "，内部收益率 " ~ one.irr | number(1) ~ "%，回收期 " ~ one.payback | number(1) ~ " 年" if one.irr is not none }}：{{ one.verdict }}。
          {% endfor %}
          {% endif %}
          {% for one in targets.rows[:2] %}
          {{ one.county_name }}招商{{ "首先" if loop.first else "其次" }}看{{ one.label | replace("增加值", "") }}（区位商 {{ one.location_quotient | number(2) }}，{{ one.verdict | default("—") }}）{{ "，可对接" ~ one.firms if one.firms }}。{{ one.approach | default("") }}。
          {% endfor %}
          {% if not appraisal.rows %}
          没有提供项目清单，因此没有评价任何具体项目。
          {% endif %}
        en: |-
          {% if appraisal.rows %}
          {% set good = appraisal.rows | selectattr("passes") | list %}
          {{ "These projects should advance: " ~ good | map(attribute="project") | join(", ") if good else "No project passes every screen" }}.
          {% for one in appraisal.rows[:3] if one.npv is not none %}
          {{ one.project }} has an NPV of {{ amount(one.npv, "10,000 yuan") }}{{ ", an IRR of " ~ one.irr | number(1) ~ "% and a payback of " ~ one.payback | number(1) ~ " years" if one.irr is not none }}. Verdict: {{ one.verdict | lower }}.
          {% endfor %}
          {% endif %}
          {% for one in targets.rows[:2] %}
          {{ one.county_name }} should look {{ "first" if loop.first else "next" }} to {{ one.label | replace(" output", "") }} (location quotient {{ one.location_quotient | number(2) }}, {{ one.verdict | default("—") | lower }}){{ ", such as " ~ one.firms if one.firms }}. {{ one.approach | default("") }}.
          {% endfor %}
          {% if not appraisal.rows %}
          No project list was given, so no project was appraised.
          {% endif %}

  - {id: report, name: {zh: 生成报告, en: Write the report}, node: render, with: {artifact: investment_report_path}}
  - {id: result_file, name: {zh: 保存全部数字, en: Save every figure}, node: render, with: {artifact: investment_result_path}}
