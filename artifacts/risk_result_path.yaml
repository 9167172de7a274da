# yaml-language-server: $schema=../schemas/artifact.json
artifact_id: risk_result_path
name: {zh: 风险预警数据, en: Risk figures}
kind: json_dataset
value:
  period: "{{ checked.period }}"
  counties: "{{ tally.first }}"
  indicators: "{{ indicators.rows }}"
  warnings: "{{ warnings.rows }}"
  cells: "{{ warnings.cells }}"
