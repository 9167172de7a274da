# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: policy_decision
name: {zh: 政策决策, en: Policy decision}
description:
  zh: 把一个县的短板对照专家规则和政策文件，给出附有证据和政策依据的行动矩阵。
  en: Holds a county's shortfalls against expert rules and policy documents, and gives an action matrix with evidence and basis.
business_chain: 政策决策链
trigger_phrases: [政策建议, 政策措施, 政策决策, 政策选项, 政策工具, 政策组合, 政策依据, 扶持政策, 支持政策, 哪些政策, 什么政策, 出台, 对策, 举措, 哪些措施, 什么措施,
                  工作建议, 提出建议, 行动清单, 施策, 该怎么办,
                  policy advice, policy recommendation, policy option, policy measure, policy action, policy proposal, policy response, policy package,
                  policy decision, what policy, which policy, what measure, which measure, recommend, recommendation, action matrix, policies to,
                  should the government do, should the county do]
required_inputs: [county_code]
optional_inputs: [period]
roles: [policy_planner]
tools: [query_expert_rules, search_policy]
outputs: [finding, policy_report_path, policy_result_path]
exports: [findings, actions, bases]
human_review_policy: required_before_policy_circulation
steps:
  - id: findings
    name: {zh: 查找短板, en: Find the shortfalls}
    node: workflow
    with: {workflow: bottleneck_attribution, inputs: {county_code: "{{ input.county_code }}", period: "{{ input.period }}"}}

  - id: enough
    name: {zh: 确认证据足够, en: Check that there is enough to advise on}
    node: gate
    with:
      require:
        - that: findings.obstacles.row_count >= 4
          message:
            zh: 只算得出 {{ findings.obstacles.row_count }} 项指标，提出政策建议至少需要 4 项；请补充财政、投资、收入或分产业的数据
            en: only {{ findings.obstacles.row_count }} indicators can be computed, and advice needs 4; add data on finances, investment, income or sectors

  - {id: matched, node: tool, with: {tool: query_expert_rules, arguments: {findings: "{{ findings.obstacles.rows }}"}}}
  - id: actions
    name: {zh: 整理行动矩阵, en: Lay out the actions}
    node: query
    with:
      from: "{{ matched }}"
      operations:
        - derive: {threshold: 'first_of(above, below) if field == "value"'}
        - select: [rule_id, metric, label, unit, threshold, problem, measure, alternative, inaction, lead, deadline, funding, risk, keyword_zh, keyword_en]
      facts: {threshold: {entity: "", unit: unit}}
      title: {zh: 行动矩阵, en: Action matrix}

  - id: bases
    name: {zh: 检索政策依据, en: Look for a policy basis}
    for_each:
      in: actions.rows
      as: action
      steps:
        - {id: passages, node: tool, with: {tool: search_policy, arguments: {query: "{{ action.keyword_zh }} {{ action.keyword_en }}", limit: 10}}}
        # A search gives its best match however poor. Only a passage that holds the key words is a basis.
        - id: relevant
          node: query
          with:
            from: "{{ passages }}"
            values: {own: "{{ say(action.keyword_zh, action.keyword_en) }}", other: "{{ say(action.keyword_en, action.keyword_zh) }}"}
            operations:
              - derive: {is_own: "contains(fold(text), fold(own))"}
              - filter: is_own or contains(fold(text), fold(other))
              - sort: [-is_own]
              - select: [title, source, text]
        - {id: basis, node: set, with: {value: "{{ relevant.first }}"}}

  - id: finding
    name: {zh: 撰写建议, en: Write the advice}
    node: role
    with:
      role: policy_planner
      prompt: "Advise on this, from the actions that the expert rules gave: {{ question }}"
      evidence: ["{{ actions.rows }}", "{{ bases | select | list }}", "{{ actions }}", "{{ findings.obstacles }}"]
      fallback:
        zh: |-
          {% set by_metric = findings.obstacles.rows | keyed("metric") %}
          {% if actions.rows %}
          政策需求：{{ findings.obstacles.first.county_name }}需要着力解决的问题，按障碍度依次是{{ actions.rows | map(attribute="problem") | join("、") }}。
          行动建议：优先办好以下几件事。
          {% for one in actions.rows[:3] %}
          {{ one.label }}为 {{ amount(by_metric[one.metric].value, one.unit) }}，排第 {{ by_metric[one.metric].rank }} 位。建议由{{ one.lead }}牵头，{{ one.measure }}。
          {% endfor %}
          {% else %}
          政策需求：{{ findings.obstacles.first.county_name }}的各项指标都没有触发专家规则。
          行动建议：维持现有政策，继续监测。
          {% endif %}
        en: |-
          {% set by_metric = findings.obstacles.rows | keyed("metric") %}
          {% if actions.rows %}
          Policy needs: {{ findings.obstacles.first.county_name }} faces these problems, largest obstacle first: {{ actions.rows | map(attribute="problem") | join("; ") | lower }}.
          Recommended actions: start with these.
          {% for one in actions.rows[:3] %}
          {{ one.label }} is {{ amount(by_metric[one.metric].value, one.unit) }}, and ranks {{ by_metric[one.metric].rank }} of {{ by_metric[one.metric].count }}. {{ one.measure }}. The {{ one.lead | lower }} should lead.
          {% endfor %}
          {% else %}
          Policy needs: no indicator of {{ findings.obstacles.first.county_name }} meets an expert rule.
          Recommended actions: keep to the present policies, and go on monitoring.
          {% endif %}

  - {id: report, name: {zh: 生成报告, en: Write the report}, node: render, with: {artifact: policy_report_path}}
  - {id: result_file, name: {zh: 保存全部数字, en: Save every figure}, node: render, with: {artifact: policy_result_path}}
