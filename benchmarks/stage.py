"""The stage in Chromium: refits during a drag, beside an empty app's redraw, and playback."""

import math
import statistics
import time
from collections.abc import Callable
from itertools import pairwise

from playwright.sync_api import Page

from tools.browser import (
    STREAMLIT,
    Pixel,
    along_slider,
    chromium,
    click,
    first_dot,
    middle,
    serve,
    settle,
    upload,
)

from .pages import big_csv, redraw, wide_page
from .timing import heading, milliseconds, row

SECONDS = 3
RECORD_REFITS = """() => { window.refits = [];
    document.onrefit ??= () => refits.push(performance.now() / 1000);
    addEventListener('stage-refit', document.onrefit) }"""
RECORD_FRAMES = """() => new Promise(done => { const times = [];
    const tick = now => times.push(now / 1000) < 120 ? requestAnimationFrame(tick) : done(times);
    requestAnimationFrame(tick) })"""

# Where the pointer is, as a number swings between 0 and 1.
Track = Callable[[float], Pixel]


def track(page: Page, what: str) -> Track:
    if what in ("a dot", "the start"):
        x, y = first_dot(page) if what == "a dot" else middle(page.locator(".handle.start"))
        return lambda swing: (x + 40 * swing, y - 70 * swing)
    (left, y), (right, _) = (along_slider(page, what, share) for share in (0, 0.8))
    return lambda swing: (left + swing * (right - left), y)


def seconds_a_refit(page: Page, what: str, seconds: float = SECONDS) -> float:
    """The median time between refits, while the pointer goes to and fro without a pause."""
    at = track(page, what)
    page.mouse.move(*at(0))
    page.mouse.down()
    page.evaluate(RECORD_REFITS)
    # The degree has so few stops that the pointer must hurry to outrun the fits.
    started, pace = time.perf_counter(), 4 if what == "Degree" else 1.5
    while (elapsed := time.perf_counter() - started) < seconds:
        page.mouse.move(*at(abs(math.remainder(pace * elapsed, 2))))
    refits = page.evaluate("refits")
    page.mouse.up()
    settle(page)
    return statistics.median(later - earlier for earlier, later in pairwise(refits))


def frames_a_second(page: Page) -> float:
    page.get_by_role("slider", name="Step", exact=True).fill("0")
    page.get_by_role("button", name="Play").click()
    times = page.evaluate(RECORD_FRAMES)
    return (len(times) - 1) / (times[-1] - times[0])


def main() -> None:
    dragged = ["Learning rate α", "the start", "a dot", "Penalty λ", "Degree"]
    empty_app = (*STREAMLIT, "benchmarks/peers/empty_app.py")
    with chromium() as browser, serve() as ours, serve(empty_app) as peer:
        empty = wide_page(browser, peer.url)
        heading("A refit while dragging", "Empty app", *dragged, "Playback", "In 3D")
        for path in ("linear", "multivariate", "polynomial", "logistic", "logistic?data=ring"):
            base, cells = redraw(empty, turns=11), []
            for what in dragged if path.startswith(("poly", "log")) else dragged[:3]:
                page = wide_page(browser, f"{ours.url}/{path}")
                refit = seconds_a_refit(page, what)
                cells.append(f"{milliseconds(refit)} ms, {refit / base:.1f}×")
                page.close()
            page = wide_page(browser, f"{ours.url}/{path}")
            flat = frames_a_second(page)
            click(page, "button", "3D")
            rates = [f"{rate:.0f} a second" for rate in (flat, frames_a_second(page))]
            blanks = ["" for _ in dragged[len(cells) :]]
            row(f"/{path}", f"{milliseconds(base)} ms", *cells, *blanks, *rates)
            page.close()

        page = wide_page(browser, f"{ours.url}/multivariate")
        upload(page, "big.csv", big_csv())
        heading("A million rows", *dragged[:3])
        times = [seconds_a_refit(page, what, 2 * SECONDS) for what in dragged[:3]]
        row("A refit, ms", *map(milliseconds, times))
