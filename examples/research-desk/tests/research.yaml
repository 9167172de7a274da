cases:
  - name: offline, the brief rests on the library and is filed
    run: {question: "Do heat pumps work in winter?"}
    expect: {status: succeeded, outputs.filed: Filed under “Heat pumps”.}
    contains: {outputs.finding: (heat-pumps.md)}

  - name: online, the web is searched instead
    run:
      question: Do heat pumps work in winter?
      inputs: {online: true}
      tools: {web_search: [{arguments: {query: heat pumps in cold weather}, result: {results: []}}]}
    expect: {steps.from_web: ok}
