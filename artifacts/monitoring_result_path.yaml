# yaml-language-server: $schema=../schemas/artifact.json
artifact_id: monitoring_result_path
name: {zh: 监测数据, en: Monitoring figures}
kind: json_dataset
value: "{{ figures }}"
