# yaml-language-server: $schema=../../../schemas/workflow.json
workflow_id: general_enquiry
name: Hand a ticket to a person
outputs: [finding]
steps:
  - {id: read, node: human_review, with: {message: "No workflow fits this ticket: {{ question }}"}}
  - {id: finding, node: set, with: {value: "{{ read.comment | default('Handled by ' ~ read.by) }}"}}
