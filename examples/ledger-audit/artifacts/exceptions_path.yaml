artifact_id: exceptions_path
name: Exceptions
kind: table
value:
  - {name: Summary, table: "{{ summary }}"}
  - {name: Entries, table: "{{ entries }}"}
