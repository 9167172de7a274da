workflow_id: research
name: Research a question, write a brief and file it
optional_inputs: [online]
roles: [researcher, web_researcher, editor, note_taker]
tools: [search_library, web_search, save_note]
outputs: [finding, filed]
steps:
  - id: sources
    switch:
      cases:
        - {when: input.online, steps: [{id: from_web, node: role, with: {role: web_researcher}}]}
      default: [{id: from_library, node: role, with: {role: researcher}}]

  - id: finding
    node: role
    with: {role: editor, prompt: "Write a brief on: {{ question }}", evidence: "{{ sources }}"}

  - {id: filed, node: role, with: {role: note_taker, prompt: "File this brief: {{ finding }}"}}
