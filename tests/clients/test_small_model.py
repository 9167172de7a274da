"""Sending words back by comment to a real language model: SmolLM2 with 135 million parameters, served by Ollama."""

import os
import socket
import subprocess
import time

import pytest
from conftest import press, reaches
from huggingface_hub import snapshot_download
from playwright.sync_api import expect

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CHAT = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
WORKFLOW = """
workflow_id: memo
roles: [writer]
outputs: [words, memo_path]
human_review_policy: always
steps:
  - {id: words, node: role, with: {role: writer}}
  - {id: memo, node: render, with: {artifact: memo_path}}
"""


@pytest.fixture
def model(desk):
    """The address of its API."""
    weights = snapshot_download(
        MODEL, allow_patterns=["*.json", "model.safetensors"], local_dir=desk.folder / "weights"
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    place = {"env": os.environ | {"OLLAMA_HOST": host, "HOME": str(desk.folder)}, "cwd": desk.folder}
    desk.servers.append(
        subprocess.Popen(["ollama", "serve"], stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL, **place)
    )
    while subprocess.run(["ollama", "list"], capture_output=True, check=False, **place).returncode:
        assert desk.servers[-1].poll() is None
        time.sleep(0.2)
    desk.write(
        "Modelfile", f'FROM {weights}\nTEMPLATE """{CHAT}"""\nPARAMETER stop <|im_end|>\nPARAMETER num_thread 1\n'
    )
    subprocess.run(["ollama", "create", "small"], check=True, capture_output=True, **place)
    return f"http://{host}/v1"


def test_a_comment_has_the_model_write_again(desk, model, page):
    desk.env |= {"LLM_BASE_URL": model, "LLM_MODEL_ID": "small"}
    desk.write("lockgate.yaml", "")
    desk.write("workflows/memo.yaml", WORKFLOW)
    desk.write("roles/writer.md", "---\nrole_id: writer\ntemperature: 0\nmax_tokens: 200\n---\nAnswer in one sentence.")
    desk.write("artifacts/memo_path.md", "---\nartifact_id: memo_path\nformal: false\n---\n# Memo\n\n{{ words }}")
    run = desk.json("run", "What is the capital of France?")
    assert "Paris" in run["outputs"]["words"] and "Rome" not in run["outputs"]["words"], run

    page.goto(f"{desk.serve()}/runs/{run['run_id']}")
    report = page.frame_locator("#report > iframe")
    report.locator(".edit > summary").click()
    report.get_by_label("Or tell the role what to change").fill("Wrong country. What is the capital of Italy?")
    page.locator("#review").get_by_label("Your name").fill("Reviewer")
    press(page, "Send back")
    expect(page.locator("#changes ins").first).to_contain_text("Rome")
    press(page, "Approve")
    reaches(page, "succeeded")
    expect(report.locator("main")).to_contain_text("Rome")
    assert desk.json("replay", run["run_id"])["same"]
