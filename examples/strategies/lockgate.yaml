name: Six strategies
language: en
models:
  demo: {provider: script, file: script.yaml}
# LLM_BASE_URL and LLM_MODEL_ID put a real model in its place.
role_defaults: {model: demo, temperature: 0, max_steps: 4}
