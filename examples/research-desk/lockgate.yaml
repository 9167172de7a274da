name: Research desk
language: en
models:
  demo: {provider: script, file: script.yaml}
# LLM_BASE_URL and LLM_MODEL_ID put a real model in its place.
role_defaults: {model: demo, temperature: 0.2}
budget: {calls: 20, tokens: 100000}
inputs:
  online: {type: boolean, default: false, label: whether to search the web through Tavily}
