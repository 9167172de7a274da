# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: model_analysis
business_chain: 模型分析链
trigger_phrases: [
  模型分析, 计量模型, 计量分析, 统计模型, 实证分析, 实证检验, 建模, 建个模型, econometric, statistical model,
  model analysis, empirical analysis, fit a model]
# The terms of every family in model_specs/ lead here too.
understands: [发展质量, 发展水平, 系数, 指数, 权重, 参数, 残差, p值, t值, 均值, 贡献率, 效率, 生产率]
optional_inputs: [county_code, period, horizon, model_family_id, model_method, word_styles, with_scripts]
roles: [model_analyst]
outputs: [finding, model_analysis_result_path, model_analysis_report_path, replication_path]
exports: [result]
human_review_policy: always
steps:
  - {id: panel, node: load_dataset}
  - {id: family, node: route_model_family}
  - id: checked
    node: quality_gate
    with: {dataset: "{{ panel }}", family: "{{ family }}", entity: "{{ input.county_code }}"}
  - {id: result, node: run_model, with: {gate: "{{ checked }}"}}
  - id: finding
    node: role
    with:
      role: model_analyst
      prompt: "{{ say('model_analysis.prompt', question=question) }}"
      evidence: "{{ result.facts }}"
      fallback: "{{ result.summary }}"
  - {id: result_file, node: render, with: {artifact: model_analysis_result_path}}
  - {id: report, node: render, with: {artifact: model_analysis_report_path, styles: "{{ input.word_styles }}"}}
  - id: replication_path
    switch:
      cases:
        # A regression may have dozens of columns, and its rows would then be most of what the run stores.
        - when: >-
            result.model_family_id == 'causal_inference'
            or result.model_family_id == 'regression' and input.with_scripts | default(false)
          steps:
            - id: replication
              node: export_model
              with:
                gate: "{{ checked }}"
                scripts: {R: "{% include 'script_r' %}", do: "{% include 'script_stata' %}"}
