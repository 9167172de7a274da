# yaml-language-server: $schema=../schemas/artifact.json
artifact_id: model_analysis_result_path
name: {zh: 模型结果, en: Model result}
kind: json_dataset
value: "{{ result }}"
