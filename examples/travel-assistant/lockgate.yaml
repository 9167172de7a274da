name: Travel assistant
language: en
models:
  demo: {provider: script, file: script.yaml}
# LLM_BASE_URL and LLM_MODEL_ID put a real model in its place.
role_defaults: {model: demo, temperature: 0.2, max_steps: 5}
budget: {calls: 10}
