# yaml-language-server: $schema=../schemas/workflow.json
workflow_id: hello
description: Takes every question that no other workflow claims.
outputs: [finding]
steps:
  - {id: finding, node: set, with: {value: "No workflow claims “{{ question }}”. Try asking for an approval."}}
