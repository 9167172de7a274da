workflow_id: outing
name: Suggest a sight to suit the weather
roles: [guide]
tools: [get_weather, find_sights]
outputs: [finding]
steps:
  - {id: finding, node: role, with: {role: guide}}
