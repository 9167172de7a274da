# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: model_analysis
name: {zh: 统计分析与计量模型研判, en: Statistical model analysis}
description:
  zh: 按问题选择模型族，检查数据是否足够，估计模型，并起草待复核的报告。
  en: Picks a model family from the question, checks that the data suffices, estimates, and drafts a report for review.
business_chain: 模型分析链
# The terms of every family in model_specs/ lead here too.
trigger_phrases: [模型分析, 计量模型, 计量分析, 统计模型, 实证分析, 实证检验, 建模, 建个模型,
                  econometric, statistical model, model analysis, empirical analysis, fit a model]
optional_inputs: [county_code, period, horizon, model_family_id, model_method]
roles: [model_analyst]
outputs: [finding, model_analysis_result_path, model_analysis_report_path]
exports: [result]
human_review_policy: required_before_policy_circulation
steps:
  - {id: panel, node: load_dataset}
  - {id: family, node: route_model_family}
  - {id: checked, node: quality_gate, with: {dataset: "{{ panel }}", family: "{{ family }}", entity: "{{ input.county_code }}"}}
  - {id: result, node: run_model, with: {gate: "{{ checked }}"}}
  - id: finding
    name: {zh: 解读结果, en: Interpret the result}
    node: role
    with:
      role: model_analyst
      prompt: "Explain this result to someone who asked: {{ question }}"
      evidence: "{{ result.facts }}"
      fallback: "{{ result.summary }}"
  - {id: result_file, name: {zh: 保存全部数字, en: Save every figure}, node: render, with: {artifact: model_analysis_result_path}}
  - {id: report, name: {zh: 生成报告, en: Write the report}, node: render, with: {artifact: model_analysis_report_path}}
