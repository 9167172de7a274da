"""Tests that need a real client: Chromium, and the official MCP library. LOCKGATE names the binary."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
BINARY = os.environ.get("LOCKGATE", str(ROOT / "target/debug/lockgate"))


class Desk:
    """An empty folder, in which the bundled catalogue is in use until another is written."""

    def __init__(self, folder):
        self.folder, self.servers = folder, []
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("LOCKGATE", "LLM_"))}

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def counties(self, count, name):
        lines = (ROOT / "data/counties.csv").read_text(encoding="utf-8").splitlines(keepends=True)
        return self.write(name, "".join(lines[: 1 + 15 * count]))

    def start(self, *words):
        return subprocess.Popen([BINARY, *words, "--json"], cwd=self.folder, env=self.env, stdout=subprocess.PIPE)

    def json(self, *words):
        return json.loads(self.start(*words).communicate()[0])

    def serve(self, *flags):
        self.servers.append(self.start("serve", "--port", "0", *flags))
        return json.loads(self.servers[-1].stdout.readline())["url"]


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path)
    yield desk
    for server in desk.servers:
        server.terminate()
        server.communicate()


@pytest.fixture
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """It fails its test if a script throws, the policy blocks anything, or another host is asked."""
    page, faults = browser.new_page(locale="en-GB"), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog.message))
    page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "file:")) or faults.append(sent.url))
    yield page
    assert faults == []
