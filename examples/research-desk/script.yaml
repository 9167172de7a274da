rules:
  - role: researcher
    when: heat-pumps.md
    reply: Efficiency falls as the air gets colder, and the coil needs defrosting (heat-pumps.md).
  - role: researcher
    when: heat pump
    tool_calls: [{name: search_library, arguments: {query: heat pump cold}}]
  - {role: web_researcher, when: '"results"', reply: The search found pages on heat pumps in the cold.}
  - {role: web_researcher, when: "Error:", reply: "The web could not be searched, so I found nothing."}
  - {role: web_researcher, tool_calls: [{name: web_search, arguments: {query: heat pumps in cold weather}}]}
  - role: editor
    when: heat-pumps.md
    reply: &brief Yes, but less efficiently as the air gets colder, and with pauses to defrost (heat-pumps.md).
  - {role: editor, reply: The sources do not settle the question.}
  - {role: note_taker, when: '"saved"', reply: Filed under “Heat pumps”.}
  - role: note_taker
    when: heat-pumps.md
    tool_calls: [{name: save_note, arguments: {title: Heat pumps, text: *brief}}]
  - {role: note_taker, reply: There is nothing worth filing.}
