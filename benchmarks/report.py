"""Time the report's page on a large made-up network: writing it, and using it in Chromium.

python -m benchmarks.report FOLDER [--speakers 5000] [--calls 50000]
"""

import argparse
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from graphmine.report.document import write_document
from graphmine.report.network import build_network

# Resolves once the browser has painted what is due.
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def made_up(count: int, calls: int) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Speakers in circles of uneven size. Calls recur within 3 pairs a speaker, 5% across."""
    rng = np.random.default_rng(0)
    circle = np.sort((rng.random(count) ** 1.5 * max(count // 100, 2)).astype(int))
    first = rng.integers(count, size=3 * count)
    low, high = (np.searchsorted(circle, circle[first], side) for side in ("left", "right"))
    near = low + ((high - low) * rng.random(len(first)) ** 2).astype(int)
    second = np.where(rng.random(len(first)) < 0.05, rng.integers(count, size=len(first)), near)
    pairs = rng.choice(np.sort([first, second], axis=0).T[first != second], calls)
    ids = np.array([f"S{number + 1}" for number in range(count)])
    speakers = pd.DataFrame({"speaker": ids, "name": ids, "community": [f"C{c}" for c in circle]})
    contacts = pd.DataFrame(ids[np.unique(pairs, axis=0)], columns=["speaker", "contact"])
    unused = dict.fromkeys(["recordings", "seconds", "first_at", "last_at", "confidence"])
    appearances = pd.DataFrame(
        {
            "utterance": [f"call{n // 2}.wav#{n % 2 + 1}" for n in range(2 * calls)],
            "speaker": ids[pairs.ravel()],
            "confidence": rng.beta(20, 1, 2 * calls),
            "recording": [f"call{n // 2}.wav" for n in range(2 * calls)],
            "started_at": np.repeat(rng.uniform(1.767e12, 1.798e12, calls).round(-3), 2),
            "channel": np.tile([1, 2], calls),
        }
    ).assign(seconds=30.0, start=1.0, end=5.0)
    return speakers, contacts.assign(**unused), appearances


@contextmanager
def timed(what: str, cpu: Callable[[], float]) -> Iterator[None]:
    start, used = time.perf_counter(), cpu()
    yield
    print(f"{what:<20}{time.perf_counter() - start:6.2f} s{cpu() - used:7.2f} s of CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the page and screenshots go")
    parser.add_argument("--speakers", type=int, default=5000)
    parser.add_argument("--calls", type=int, default=50_000)
    arguments = parser.parse_args()
    speakers, contacts, appearances = made_up(arguments.speakers, arguments.calls)
    path = arguments.folder.resolve() / "large.html"
    with timed("lay out and write", time.process_time):
        network = build_network(speakers, contacts)
        write_document(path, "made up", network, appearances, pd.DataFrame(), {})
    print(f"{len(contacts):,} contacts, {path.stat().st_size / 1e6:.1f} MB")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1500, "height": 900})
        page.set_default_timeout(120_000)
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable")

        def page_cpu() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")

        page.mouse.move(900, 400)
        steps = {
            "open": (lambda: page.goto(path.as_uri()), "#shown:has-text('speakers')"),
            "filter": (lambda: page.fill("#confidence", "80"), "#least:has-text('80%')"),
            "zoom": (lambda: page.mouse.wheel(0, -200), "#shown"),
            "search": (
                lambda: page.fill("#search", "S123"),
                "#found a:first-child .name:text-is('S123')",
            ),
            "show a speaker": (lambda: page.dispatch_event("#found a", "click"), ".timeline svg"),
        }
        for what, (act, result) in steps.items():
            with timed(what, page_cpu):
                act()
                page.wait_for_selector(result)
                page.evaluate(PAINTED)
            page.screenshot(path=path.with_name(f"{what.replace(' ', '-')}.png"))


if __name__ == "__main__":
    main()
