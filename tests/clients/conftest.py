"""Tests that need a real client: Chromium, nginx, Ollama and the official MCP library. LOCKGATE names the binary."""

import json
import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
BINARY = os.environ.get("LOCKGATE", str(ROOT / "target/debug/lockgate"))


expect.set_options(timeout=60_000)


def reaches(page, status):
    expect(page.locator("#run")).to_have_attribute("data-status", status)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def saved(page, link):
    with page.expect_download() as download:
        link.click()
    return download.value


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

    def token(self, name, grants="submit,review", *flags):
        return self.json("token", "add", name, "--can", grants, *flags)["token"]

    def shown(self, page):
        """The run that a page is about."""
        return self.json("show", page.locator(".about code").inner_text())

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
def launch():
    with sync_playwright() as playwright:
        yield partial(
            playwright.chromium.launch, executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )


@pytest.fixture
def browser(launch):
    return launch()


@pytest.fixture
def page(browser):
    """It fails its test if a script throws, the policy blocks anything, or another host is asked."""
    page, faults = browser.new_context(locale="en-GB", viewport={"width": 1280, "height": 800}).new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog.message))
    page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "file:")) or faults.append(sent.url))
    yield page
    assert faults == []
