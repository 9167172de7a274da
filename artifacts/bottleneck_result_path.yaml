# yaml-language-server: $schema=../schemas/artifact.json
artifact_id: bottleneck_result_path
name: {zh: 瓶颈归因数据, en: Bottleneck figures}
kind: json_dataset
value:
  county_code: "{{ input.county_code }}"
  period: "{{ checked.period }}"
  base_period: "{{ base }}"
  obstacles: "{{ obstacles.rows }}"
  facts: "{{ obstacles.facts }}"
