# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: data_question
business_chain: 运行监测链
trigger_phrases: [
  多少, 第几, 几个县, 哪个县, 哪些县, 哪一年, 哪年, 排名, 最高, 最低, 最快, 最慢, 合计, 中位数, 比重,
  how much, how many, which county, which year, rank, highest, lowest, fastest, slowest, median]
# Any other workflow's phrase wins. Those with `direct_questions` send back what asks only for figures.
priority: -2
suggested_questions: [
  data_question.suggested.ranking, data_question.suggested.series, data_question.suggested.fastest,
  data_question.suggested.gap, data_question.suggested.level]
optional_inputs: [figures_asked, county_code, period, metrics, word_styles]
roles: [question_reader]
outputs: [finding, answer, answer_report_path, answer_result_path]
steps:
  - {id: panel, node: load_dataset}
  - id: proposed
    when: input.figures_asked is not none and input.figures_asked.named is defined
    node: role
    with:
      role: question_reader
      prompt: "{{ {'question': question, 'named': input.figures_asked.named, 'metrics': panel.metrics} | tojson }}"
      output_schema: {type: object, required: [asks], properties: {asks: {type: array}}}
      fallback: {asks: []}

  - id: answer
    node: answer
    with:
      dataset: "{{ panel }}"
      request: "{{ input.figures_asked }}"
      proposed: "{{ proposed | default(none) }}"

  - {id: finding, node: set, with: {value: "{% include 'answer_finding' %}"}}
  - {id: report, node: render, with: {artifact: answer_report_path, styles: "{{ input.word_styles }}"}}
  - {id: result_file, node: render, with: {artifact: answer_result_path}}
