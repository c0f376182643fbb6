"""The report, used in Chromium as an analyst would."""

import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

from graphmine.decisions.review import COLUMNS
from graphmine.demo.calls import write_call
from graphmine.report.document import write_document

HOSTILE = "</script><b>Müller</b> &amp;"
RENAME = "MATCH (s:Speaker {id: $id}) SET s.name = $name"


@pytest.fixture
def visit(page):
    """Open a report, which must raise no error and ask for nothing."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield lambda path: page.goto(path.as_uri())
    assert not errors
    assert not page.hosts()


def test_search_filter_and_click(page, visit, workspace, calls, run_cypher, tmp_path):
    run_cypher(RENAME, id=calls["a"], name=HOSTILE)
    run_cypher("MATCH (s:Speaker {id: $id}) SET s.role = 'host'", id=calls["c"])
    run_cypher("MATCH (:Utterance {id: 'c6'})-[by:SPOKEN_BY]->() SET by.confidence = 0.3")
    workspace.report(tmp_path / "report.html")
    visit(tmp_path / "report.html")
    shown = page.locator("#shown")
    expect(shown).to_contain_text("6 speakers and 5 contacts")
    assert HOSTILE in page.locator("#plot .textpoint text").all_text_contents()

    page.fill("#from", "2026-03-05")
    page.fill("#to", "2026-03-07")
    expect(shown).to_contain_text("4 speakers and 3 contacts")
    page.fill("#confidence", "40")
    expect(shown).to_contain_text("4 speakers and 2 contacts")
    page.click("[type=reset]")
    page.select_option("#role", "host")
    expect(shown).to_contain_text("5 speakers and 2 contacts")
    page.click("[type=reset]")

    page.fill("#search", "muller")
    expect(page.locator("#found .name")).to_have_text([HOSTILE])
    page.click("#found a")
    expect(page.locator("#speaker h2")).to_have_text(HOSTILE)
    contacts = page.locator("#speaker tbody").first.locator("tr")
    expect(contacts).to_contain_text([f"{calls['b']}32026-03-012026-03-03", f"{calls['c']}1"])
    expect(page.locator(".timeline .point")).to_have_count(4 + 3 + 1)
    assert not page.locator("audio").count()

    place = list(workspace.speakers()["speaker"]).index(calls["d"])
    page.locator("#plot .trace").first.locator(".point").nth(place).click(force=True, delay=200)
    expect(page.locator("#speaker h2")).to_have_text(calls["d"])


def test_a_clip_plays(page, visit, workspace, command, tmp_path):
    write_call(tmp_path / "calls" / "call.wav", [0, 5], seed=0, seconds=6)
    workspace.mine(tmp_path / "calls", embedder="tv")
    command("report", "--clips", "-o", tmp_path / "report.html")
    visit(tmp_path / "report.html")
    page.click("#found a")
    player = page.locator("#speaker audio")
    player.evaluate("audio => audio.play()")
    expect(player).to_have_js_property("ended", True)
    assert 1 < player.evaluate("audio => audio.currentTime") < 4.2


def test_review_list_and_an_empty_network(page, visit, tmp_path):
    item = dict.fromkeys(COLUMNS) | {"question": HOSTILE, "probability": 0.4, "yes": "merge S1 S2"}
    nothing = pd.DataFrame(columns=["end"])
    write_document(tmp_path / "report.html", HOSTILE, nx.Graph(), nothing, pd.DataFrame([item]), {})
    visit(tmp_path / "report.html")
    expect(page.locator("h1")).to_have_text(HOSTILE)
    expect(page.locator("#found")).to_have_text("Nobody matches.")
    page.click("#to-review")
    expect(page.locator("#review li")).to_contain_text(f"{HOSTILE} Chance of yes: 40%")
    expect(page.locator("#review code").first).to_have_text("graphmine merge S1 S2")
