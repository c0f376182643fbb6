"""Headless Chromium, where it is installed."""

import shutil
from urllib.parse import urlsplit

import pytest


# Playwright holds the thread's event loop, which later tests may need.
@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        # A request that a test is about to fail on still goes nowhere.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[offline])


@pytest.fixture
def page(chromium):
    """A tab. `hosts()` gives those it asked for, but for what its own policy blocked."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    page = chromium.new_page(viewport={"width": 1400, "height": 900})
    page.set_default_timeout(90_000)
    requests, sockets = [], []
    page.context.on("request", lambda request: requests.append(request))
    page.on("websocket", lambda socket: sockets.append(socket))

    def hosts():
        sent = [request for request in requests if "csp" not in (request.failure or "").lower()]
        return {urlsplit(asked.url).hostname for asked in [*sent, *sockets]} - {None}

    page.hosts = hosts
    yield page
    page.close()


@pytest.fixture
def calls(workspace, vector_file, tmp_path):
    """Mine dated calls among `a` to `e`, and a lone `f`. Return each one's speaker id."""
    pairs = ["ab", "ab", "ab", "ac", "bc", "cd", "de", "de", "f", "f"]
    rows = [(f"{who}{day}", day) for day, pair in enumerate(pairs, 1) for who in pair]
    table = tmp_path / "calls.csv"
    lines = [f"{id},call{day},2026-03-{day:02} 12:00" for id, day in rows]
    table.write_text("\n".join(["utterance,recording,started_at", *lines]))
    workspace.mine(vector_file([id for id, _ in rows]), metadata=table)
    found = workspace.utterances()
    return dict(zip(found["utterance"].str[0], found["speaker"], strict=True))
