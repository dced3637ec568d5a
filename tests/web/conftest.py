import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from parlata.web.app import create_app

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="session")
def client():
    with TestClient(create_app(), base_url="http://127.0.0.1:8000") as client:
        yield client


@contextmanager
def serving(folder, *options):
    """`parlata serve` on a free port, with its log and its temporary files where a test can see them."""
    command = [sys.executable, "-m", "parlata", "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(folder)}, **pipes) as process:
        try:
            greeting = process.stdout.readline()
            url = re.search(r"http://127\.0\.0\.1:\d+/", greeting)
            assert url, greeting
            yield SimpleNamespace(url=url[0], folder=folder, process=process)
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def own_server(tmp_path):
    with serving(tmp_path) as server:
        yield server


@pytest.fixture
def serve(tmp_path):
    """Starts a server with some options, for a `with` block."""
    return partial(serving, tmp_path)


@pytest.fixture(scope="module")
def browser():
    """Playwright holds the thread's event loop, so it does not outlive its module."""
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET, "--disable-gpu"])


@pytest.fixture
def open_page(browser, server):
    """Opens the page. The test fails if it raises an error, breaks its policy or asks for anything from elsewhere."""
    pages, faults = [], []

    def open_page(path="", width=1280, height=800, locale="en-GB", server=server, **device):
        viewport = {"width": width, "height": height}
        page = browser.new_page(viewport=viewport, locale=locale, reduced_motion="reduce", **device)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda asked: server.url in asked.url or faults.append(asked.url))
        page.goto(server.url + path)
        pages.append(page)
        if not path:
            expect(page.locator("#tree img")).to_be_visible()
            expect(page.locator("#verdict strong")).to_be_visible()
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
