# The first rule whose text is in the last message answers.
rules:
  - when: "Xiamen Museum"
    reply: |
      Thought: The museum is indoors.
      Action: Finish[Visit Xiamen Museum. It is indoors, so the weather cannot spoil it.]
  - when: "Gulangyu"
    reply: |
      Thought: The island suits a fine day.
      Action: Finish[It is fine in Xiamen today, so take the ferry to Gulangyu and see it on foot.]
  - when: '"now":"Sunny"'
    reply: |
      Thought: It is sunny, so something outdoors.
      Action: find_sights(query="Xiamen outdoors", limit=1)
  - when: Observation from get_weather
    reply: |
      Thought: I cannot count on sun, so something indoors.
      Action: find_sights(query="Xiamen indoors", limit=1)
  - when: Xiamen
    reply: |
      Thought: I need the weather first.
      Action: get_weather[Xiamen]
