"""Neo4j Browser on a workspace's own server, used in Chromium."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from graphmine.store.queries import saved_queries
from graphmine.workspace import Workspace


@pytest.fixture
def workspace(run_cypher):
    """The workspace that the tests' server belongs to."""
    if os.environ.get("GRAPHMINE_TEST_CONTAINER") == "1":
        pytest.skip("A container has its own settings")
    (home,) = run_cypher("SHOW SETTINGS 'server.directories.neo4j_home' YIELD value")
    return Workspace(Path(home["value"]).parent)


def test_log_in_see_the_network_and_run_a_saved_query(page, workspace, calls, command, run_cypher):
    run_cypher("MATCH (s:Speaker {id: $id}) SET s.name = '<b>x</b>'", id=calls["a"])
    page.goto(command("browse").strip())
    page.fill("[data-testid=password]", workspace.folder.server.password)
    page.click("[data-testid=connect]")

    nodes = page.locator("g.node")
    expect(nodes).to_have_count(5)
    captions = {caption.strip() for caption in nodes.all_text_contents()}
    assert captions == {"<b>x</b>", *(calls[who] for who in "bcde")}
    expect(nodes.first.locator(".b-outline")).to_have_attribute("fill", "#2F6FB5")
    expect(page.locator("summary b")).to_have_text(list(saved_queries()))

    saved = page.locator("details", has=page.locator("b:text-is('network')"))
    saved.locator("summary").click()
    saved.locator("pre").click()
    page.click("[data-testid=editor-Run]")
    expect(nodes).to_have_count(10)
    assert page.hosts() == {"127.0.0.1"}
