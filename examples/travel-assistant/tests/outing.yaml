cases:
  - name: sun leads outdoors
    run:
      question: What should I see in Xiamen today?
      tools: {get_weather: [{arguments: {city: Xiamen}, result: {now: Sunny}}]}
    contains: {outputs.finding: Gulangyu}

  - name: rain leads indoors
    run:
      question: What should I see in Xiamen today?
      tools: {get_weather: [{result: {now: Light rain}}]}
    contains: {outputs.finding: Xiamen Museum}

  - name: a weather service that is down does not fail the run
    run:
      question: What should I see in Xiamen today?
      tools: {get_weather: [{error: no reply}]}
    expect: {status: succeeded}
    contains: {notices: scripted}
