"""The pages in Chromium, beside bare Streamlit apps."""

import statistics
import time
from itertools import cycle, islice

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page

from core.export import safe_csv
from pages.ui.controls import ALPHAS, ITERATIONS, L2S
from pages.ui.topics import TOPICS
from tools.browser import STREAMLIT, chromium, click, each_view, serve, settle, upload, visit

from .timing import heading, milliseconds, row

# Where on its track each slider is clicked, in turn.
MOVES = {
    "Learning rate α": [ALPHAS.index(a) / (len(ALPHAS) - 1) for a in (0.1, 0.3)],
    "Penalty λ": [L2S.index(l2) / (len(L2S) - 1) for l2 in (0.3, 3)],
    "Iterations": [ITERATIONS.index(k) / (len(ITERATIONS) - 1) for k in (300, 1_000)],
}
# From the release of the mouse to the frame after the page's last change.
STOPWATCH = """() => { window.lap = new Promise(done => {
    let start, last, timer;
    addEventListener('pointerup', () => start = performance.now(), {once: true, capture: true});
    const finish = () => document.querySelector('[data-test-script-state="notRunning"]')
        ? (watcher.disconnect(), done((last - start) / 1000)) : timer = setTimeout(finish, 50);
    const watcher = new MutationObserver(() => {
        requestAnimationFrame(() => last = performance.now());
        clearTimeout(timer);
        timer = setTimeout(finish, 350);
    });
    watcher.observe(document.querySelector('[data-testid="stMain"]'),
        {subtree: true, childList: true, attributes: true, characterData: true});
}) }"""


def big_csv(m: int = 1_000_000) -> bytes:
    """Nine features, a class and a quantity."""
    random = np.random.default_rng()
    X = random.normal(5, 2, (m, 9))
    frame = pd.DataFrame(X.round(5)).add_prefix("x")
    frame["class"] = (X[:, 0] - X[:, 1] + random.logistic(size=m) > 0).astype(int)
    frame["y"] = (X @ random.normal(size=9) + random.normal(size=m)).round(5)
    return safe_csv(frame)


def move(page: Page, slider: str, share: float) -> float:
    widget = page.get_by_test_id("stSlider").filter(has_text=slider)
    box, thumb = widget.bounding_box(), widget.get_by_role("slider").bounding_box()
    assert box and thumb
    page.evaluate(STOPWATCH)
    page.mouse.click(box["x"] + 6 + share * (box["width"] - 12), thumb["y"] + thumb["height"] / 2)
    return float(page.evaluate("window.lap"))


def redraw(page: Page, slider: str = "Learning rate α", turns: int = 6) -> float:
    times = [move(page, slider, share) for share in islice(cycle(MOVES[slider]), turns)]
    return statistics.median(times[1:])


def wide_page(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1400, "height": 1100})
    visit(page, url)
    return page


def sliders(browser: Browser, url: str, empty: Page) -> None:
    """Each tab's first view, and the worst view of all. The stage has a benchmark of its own."""
    tabs = ["Improve", "Predict", "Practise", "Export"]
    heading("Slider to redraw", "Empty app", *tabs, "Slowest view")
    for key, topic in TOPICS.items():
        for slider in ["Learning rate α", "Penalty λ"] if topic.degree else ["Learning rate α"]:
            page, base = wide_page(browser, f"{url}/{key}"), redraw(empty, turns=12)
            firsts, times = [], {}
            for tab in tabs:
                click(page, "tab", tab)
                for i, view in enumerate(name or tab for name in each_view(page)):
                    times[view] = redraw(page, slider, turns=4 if i else 6) / base
                    if i == 0:
                        firsts.append(f"{times[view]:.1f}×")
            slowest = max(times, key=times.__getitem__)
            name = f"{topic.name}, {slider[-1]}"
            row(name, f"{milliseconds(base)} ms", *firsts, f"{slowest}, {times[slowest]:.1f}×")
            page.close()


def million_rows(browser: Browser, url: str) -> None:
    small, large = (wide_page(browser, f"{url}/multivariate?tab=Predict") for _ in range(2))
    upload(large, "big.csv", big_csv())
    heading("Multivariate page", "Bundled, ms", "A million rows, ms", "Ratio")
    for page in (small, large):
        page.get_by_text("More settings").click()
        settle(page)
    for slider in MOVES:
        few, many = redraw(small, slider, 10), redraw(large, slider, 10)
        row(slider, milliseconds(few), milliseconds(many), f"{many / few:.1f}×")
    small.close()
    large.close()


def cold_start(browser: Browser, script: str, path: str) -> float:
    page, started = browser.new_page(), time.perf_counter()
    with serve((*STREAMLIT, script)) as server:
        page.goto(f"{server.url}/{path}", wait_until="commit")
        page.wait_for_function("document.querySelector('.vega-embed .role-mark path, .rows')")
        elapsed = time.perf_counter() - started
    page.close()
    return elapsed


def cold_starts(browser: Browser) -> None:
    apps = [("benchmarks/peers/one_chart_app.py", "")]
    apps += [("streamlit_app.py", path) for path in ("", "linear", "logistic")]
    peer, *ours = np.median([[cold_start(browser, *app) for app in apps] for _ in range(5)], axis=0)
    heading("Cold start to first chart", "One Altair chart, ms", "Ours, ms", "Ratio")
    for (_, path), seconds in zip(apps[1:], ours, strict=True):
        row(f"/{path}", milliseconds(peer), milliseconds(seconds), f"{seconds / peer:.2f}×")


def main() -> None:
    empty_app = (*STREAMLIT, "benchmarks/peers/empty_app.py")
    with chromium() as browser:
        with serve() as ours, serve(empty_app) as peer:
            sliders(browser, ours.url, wide_page(browser, peer.url))
            million_rows(browser, ours.url)
        cold_starts(browser)
