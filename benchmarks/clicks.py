"""In Chromium: from a click to the painted charts, and the first visit to every view."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.datasets import FOLDER
from benchmarks.driving import ABCFT, chromium, serving, settle
from benchmarks.timing import duration, once, peak_memory, print_table, size

CLICKED = {
    "controversy": "Item",
    "scorecard": "Item",
    "clusters": "Item",
    "neighbors": "User",
    "user": "User",
}
VIEWS = """/ /controversy /controversy?view=aspect /positive_users /positive_users?view=hypothesis
/neighbors /neighbors?view=opponents /neighbors?view=pair /clusters /clusters?view=emphasis /user
/controversy?view=all /scorecard /scorecard?view=fix /?view=changes /?since=2023-01-01""".split()  # noqa: SIM905

# From the button's release to the frame after the last chart that the run redraws.
_WATCH = """() => { window.painted = new Promise(resolve => {
  const drawn = () => [...document.querySelectorAll('.js-plotly-plot')]
    .filter(plot => plot._fullData && plot.querySelector('.main-svg'))
    .map(plot => JSON.stringify(plot.data.map(trace => [trace.x, trace.hovertext]))).join();
  const app = document.querySelector('[data-testid=stApp]');
  let seen = drawn(), start, last, changed = false;
  const frame = () => {
    const now = performance.now(), current = drawn();
    if (changed) last = now;
    changed = current !== seen;
    seen = current;
    const idle = app.dataset.testScriptState === 'notRunning';
    if (!changed && idle && last && now - last > 400) resolve(last - start);
    else if (now - start > 120000) resolve(NaN);
    else requestAnimationFrame(frame);
  };
  addEventListener('pointerup', () => { start = performance.now(); requestAnimationFrame(frame); },
    {capture: true, once: true});
})}"""


def pick(page: Page, label: str, position: int, watch: bool = False) -> None:
    """Choose the option at some position of a list."""
    page.get_by_test_id("stSelectbox").filter(has_text=label).get_by_role("combobox").first.click()
    option = page.get_by_role("option").nth(position)
    option.hover()
    if watch:
        page.wait_for_timeout(200)
        page.evaluate(_WATCH)
    option.click()


def run(name: str, path: Path, clicks: int) -> None:
    trivial = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(Path(__file__).with_name("trivial_page.py")),
    ]
    private = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    with (
        chromium() as browser,
        serving([*trivial, *private], FOLDER) as yardstick,
        serving([*ABCFT, "serve", path], FOLDER) as server,
    ):

        def rows() -> Iterator[list[object]]:
            for view, label in CLICKED.items():
                demo, charts = _click(browser, f"{server.url}/{view}?data=demo", label, clicks)
                large, _ = _click(browser, f"{server.url}/{view}", label, clicks)
                least, _ = _click(browser, f"{yardstick.url}/?charts={charts}", "Item", clicks)
                times = map(duration, (least, demo, large))
                yield [view, charts, *times, f"{demo / least:.2f}x", f"{large / demo:.2f}x"]

        header = [
            "Page",
            "Charts",
            "Trivial page",
            "Demo",
            name,
            "Demo / trivial",
            f"{name} / demo",
        ]
        print_table("From choosing a new item or user to the painted charts", header, rows())


def first_visits(name: str, path: Path) -> None:
    """Every view once on a fresh server, with the server's peak memory so far."""
    with (
        chromium() as browser,
        serving([*ABCFT, "serve", path], FOLDER) as server,
        peak_memory(server.process.pid) as peak,
    ):
        page = browser.new_page()

        def rows() -> Iterator[list[str]]:
            for view in VIEWS:
                seconds = once(partial(_open, page, server.url + view))
                yield [view, duration(seconds), size(peak.bytes)]

        print_table(
            f"{name}: first visits", ["View", "Loaded and idle", "Peak since import"], rows()
        )


def _open(page: Page, url: str) -> None:
    page.goto(url)
    settle(page, 900)
    if page.get_by_test_id("stException").count():
        raise AssertionError(f"{url} failed")


def _click(browser: Browser, url: str, label: str, clicks: int) -> tuple[float, int]:
    """The median time over subjects never shown before, and the page's number of charts."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        _open(page, url)
        page.wait_for_selector(".js-plotly-plot")
        start = page.get_by_test_id("stSelectbox").filter(has_text=label).get_by_role("combobox")
        first, times = start.first.input_value(), []
        start.first.click()
        options = page.get_by_role("option").all_inner_texts()
        page.keyboard.press("Escape")
        for position in [k for k, text in enumerate(options) if text.split() != first.split()][
            :clicks
        ]:
            pick(page, label, position, watch=True)
            times.append(page.evaluate("window.painted") / 1000)
        return median(times), page.locator(".js-plotly-plot").count()
