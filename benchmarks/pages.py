"""The pages in Chromium, beside bare Streamlit apps."""

import compileall
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Locator, Page

from core.export import safe_csv
from pages.ui.controls import ALPHAS, ITERATIONS, L2S
from tools.browser import IDLE, ROOT, STREAMLIT, chromium, serve, settle, upload, visit

from .tables import csv_of
from .timing import heading, milliseconds, row

# Where on its track each slider is clicked, in turn. Few come twice, so few results are kept ones.
MOVES = {
    "Learning rate α": [ALPHAS.index(a) / (len(ALPHAS) - 1) for a in (0.1, 0.3)],
    "Penalty λ": [L2S.index(l2) / (len(L2S) - 1) for l2 in (0.03, 3, 0.1, 10, 0.3, 30)],
    "Iterations": [ITERATIONS.index(k) / (len(ITERATIONS) - 1) for k in (300, 1_000)],
    "Degree": [(degree - 1) / 11 for degree in (2, 4, 1, 3)],
    "Weight": [0.3, 0.7],
    "Predict": [0.3, 0.7],
}
TURNS = 5
REAL_TABLES = [
    ("multivariate", "modeldata", "ames"),
    ("multivariate", "openintro", "loans_full_schema"),
    ("logistic", "modeldata", "attrition"),
]
# From the release of the mouse, or the choice of a file, to the frame after the last change that
# follows. The stage goes on to play its descent, so there only the new drawing counts. A grid keeps
# an unseen copy inside its canvas, for screen readers. That follows 200 ms later, and is left out.
STOPWATCH = """() => { window.lap = new Promise((done, fail) => {
    setTimeout(fail, 60_000, "Nothing changed, or the page never came to rest.");
    let start, last, timer;
    const stop = new AbortController(), listening = {capture: true, signal: stop.signal};
    const finish = () => last > start && (IDLE)()
        ? (stop.abort(), watcher.disconnect(), done((last - start) / 1000))
        : timer = setTimeout(finish, 50);
    const changed = () => {
        requestAnimationFrame(() => last = performance.now());
        clearTimeout(timer);
        timer = setTimeout(finish, 250);
    };
    const uncounted = ({target}) =>
        target.nodeName === 'CANVAS' || target.parentElement?.closest('.stage, canvas');
    const watcher = new MutationObserver(changes => changes.every(uncounted) || changed());
    watcher.observe(document.querySelector('[data-testid="stMain"]'),
        {subtree: true, childList: true, attributes: true, characterData: true});
    addEventListener('stage-refit', changed, listening);
    addEventListener('pointerup', () => start = performance.now(), listening);
    addEventListener('change', () => start ??= performance.now(), listening);
}) }""".replace("IDLE", IDLE)

Act = Callable[[Page], object]


def big_csv(m: int = 1_000_000) -> bytes:
    """Nine features, a class and a quantity."""
    random = np.random.default_rng()
    X = random.normal(5, 2, (m, 9))
    frame = pd.DataFrame(X.round(5)).add_prefix("x")
    frame["class"] = (X[:, 0] - X[:, 1] + random.logistic(size=m) > 0).astype(int)
    frame["y"] = (X @ random.normal(size=9) + random.normal(size=m)).round(5)
    return safe_csv(frame)


def lap(page: Page, act: Act) -> float:
    page.evaluate(STOPWATCH)
    act(page)
    return float(page.evaluate("window.lap"))


def typical(page: Page, acts: Sequence[Act], turns: int = TURNS) -> float:
    """The first turn is not counted: it may load a script, or import a module.

    An odd number of `turns` leaves a control of two states as it was, ready to be timed again.
    """
    return statistics.median([lap(page, act) for act in islice(cycle(acts), 1 + turns)][1:])


def slides(slider: str) -> list[Act]:
    def slide(share: float, page: Page) -> None:
        widget = page.get_by_test_id("stSlider").filter(has_text=slider)
        box, thumb = widget.bounding_box(), widget.get_by_role("slider").bounding_box()
        assert box and thumb
        x = box["x"] + 6 + share * (box["width"] - 12)
        page.mouse.click(x, thumb["y"] + thumb["height"] / 2)

    return [partial(slide, share) for share in MOVES[slider]]


def _named(page: Page, name: str) -> Locator:
    return page.get_by_text(name, exact=True).filter(visible=True).first


def presses(*names: str) -> list[Act]:
    return [partial(lambda name, page: _named(page, name).click(), name) for name in names]


def picks(label: str, *options: str) -> list[Act]:
    def pick(option: str, page: Page) -> None:
        page.get_by_role("combobox", name=label).click()
        page.get_by_role("option", name=option, exact=True).click()

    return [partial(pick, option) for option in options]


def redraw(page: Page, slider: str = "Learning rate α", turns: int = TURNS) -> float:
    return typical(page, slides(slider), turns)


def wide_page(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1400, "height": 1100})
    visit(page, url)
    return page


def controls() -> Iterator[tuple[str, str, list[Act]]]:
    """Each one's name, the link that shows it, and its uses in turn."""
    alpha, penalty = slides("Learning rate α"), slides("Penalty λ")
    yield "α, on Predict", "linear?tab=Predict", alpha
    yield "α, on Practise", "multivariate?tab=Practise", alpha
    yield "α, on Export", "logistic?tab=Export", alpha
    for page in ("polynomial", "logistic"):
        yield f"λ, on Score ({page})", f"{page}?tab=Improve", penalty
        yield f"λ, on Features ({page})", f"{page}?view=Features", penalty
        yield f"The degree, on Score ({page})", f"{page}?tab=Improve", slides("Degree")
    yield "The threshold", "logistic?view=Threshold", slides("Predict")
    yield "Scaling", "multivariate", picks("Feature scaling", "divide by max", "z-score")
    yield "The feature", "linear?data=cars", picks("Feature: what", "horsepower", "year")
    yield "The table", "linear", picks("Data", "Car fuel economy", "Palmer penguins")
    yield "A toggle", "logistic?data=penguins&tab=Improve", presses("All classes")
    yield "Tabs: Improve, Export", "multivariate", presses("Improve", "Export")
    yield "Tabs: Predict, Practise", "multivariate", presses("Predict", "Practise")
    yield "Tabs: Learn, Side by side", "multivariate", presses("Learn", "Side by side")
    yield "Views: Features, Score", "multivariate?tab=Improve", presses("Features", "Score")
    yield "Views: Misses, More rows", "multivariate?tab=Improve", presses("Misses", "More rows")
    yield "Learn: a step", "linear?tab=Learn", presses("2", "3", "1")
    yield "Learn: a slider", "linear?tab=Learn", slides("Weight")
    yield "Data: tabs", "data", presses("Columns", "Overview")
    yield "Data: a column", "data?tab=Columns", picks("Column", "sex", "bill_depth_mm")


def each_control(browser: Browser, url: str, empty: Page) -> None:
    """The empty app takes a turn after each control, and all its turns are pooled."""
    times, bare = {}, []
    for name, link, acts in controls():
        with wide_page(browser, f"{url}/{link}") as page:
            times[name] = typical(page, acts)
        bare += [lap(empty, act) for act in slides("Learning rate α")]
    base = statistics.median(bare)
    heading("Control", "ms", f"Times the empty app's {milliseconds(base)} ms")
    for name, seconds in times.items():
        row(name, milliseconds(seconds), f"{seconds / base:.1f}×")


def choose_file(content: bytes, page: Page) -> None:
    field = page.get_by_test_id("stSidebar").locator("input[type=file]")
    field.set_input_files({"name": "table.csv", "mimeType": "text/csv", "buffer": content})


def uploads(browser: Browser, url: str) -> None:
    heading("Upload to both verdicts", "Upload, ms", "Bundled redraw, ms", "Ratio")
    for key, package, name in REAL_TABLES:
        content, times, redraws = csv_of(package, name), [], []
        for _ in range(3):
            page = wide_page(browser, f"{url}/{key}")
            redraws.append(typical(page, picks("Feature scaling", "divide by max", "z-score"), 1))
            times.append(lap(page, partial(choose_file, content)))
            page.close()
        ours, base = statistics.median(times), statistics.median(redraws)
        row(f"{name}, on /{key}", milliseconds(ours), milliseconds(base), f"{ours / base:.1f}×")


def million_rows(browser: Browser, url: str) -> None:
    small, large = (wide_page(browser, f"{url}/multivariate?tab=Predict") for _ in range(2))
    upload(large, "big.csv", big_csv())
    settle(small)
    heading("Multivariate page", "Bundled, ms", "A million rows, ms", "Ratio")
    for slider in ("Learning rate α", "Penalty λ", "Iterations"):
        few, many = redraw(small, slider), redraw(large, slider)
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
    """With our bytecode compiled, as the libraries' is, and as it is after any first start."""
    for package in ("core", "pages", "datasets"):
        compileall.compile_dir(ROOT / package, quiet=1)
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
            each_control(browser, ours.url, wide_page(browser, peer.url))
            uploads(browser, ours.url)
            million_rows(browser, ours.url)
        cold_starts(browser)
