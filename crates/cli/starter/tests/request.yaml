# yaml-language-server: $schema=../schemas/test.json
cases:
  - route: Please approve my purchase
    expect: {workflow_id: request}
  - run: {question: Good morning}
    expect: {workflow_id: hello, status: succeeded}
  - name: a small amount is granted
    run: {workflow: request, inputs: {amount: 200}}
    contains: {outputs.decision_path: The request for 200 is granted}
  - name: a large amount waits for a person
    run: {workflow: request, inputs: {amount: 5000}}
    expect: {status: needs_human_review}
  - name: no amount, no decision
    run: {workflow: request, inputs: {amount: 0}}
    expect: {status: needs_data}
