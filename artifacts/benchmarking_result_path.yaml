# yaml-language-server: $schema=../schemas/artifact.json
artifact_id: benchmarking_result_path
name: {zh: 对标数据, en: Benchmarking figures}
kind: json_dataset
value:
  county_code: "{{ input.county_code }}"
  period: "{{ checked.period }}"
  base_period: "{{ base }}"
  peers: "{{ peers.rows }}"
  gaps: "{{ gaps.rows }}"
  facts: "{{ gaps.facts + peers.facts }}"
