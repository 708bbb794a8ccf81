"""The server under strain: its memory, a cap on that, and twenty visitors at once."""

import re
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, Page

from core.export import safe_csv
from pages.ui.server.limit import MB, SETTING
from pages.ui.topics import TOPICS
from tools.browser import STREAMLIT, Server, chromium, click, each_view, serve, settle, upload

from .pages import redraw, wide_page
from .timing import heading, milliseconds, row

VISITORS, CAP, MILLION = 20, 690, 1_000_000
PAGES = ["Data", *(topic.name for topic in TOPICS.values()), "Solvers"]
APP = (*STREAMLIT, "streamlit_app.py", "--server.disconnectedSessionTTL=2")
REFUSAL = "There is not enough memory"


def sales_csv(rows: int = MILLION, numbers: int = 7) -> bytes:
    """A label, a date, some numbers, a class and a quantity."""
    random = np.random.default_rng()
    X = random.normal(5, 2, (rows, numbers))
    frame = pd.DataFrame(X.round(5)).add_prefix("x")
    frame.insert(0, "region", random.choice(["North", "South", "East", "West"], rows))
    frame.insert(1, "sold", np.datetime64("2015-01-01") + random.integers(0, 3_650, rows))
    frame["class"] = (X[:, 0] - X[:, 1] + random.logistic(size=rows) > 0).astype(int)
    frame["y"] = (X @ random.normal(size=numbers) + random.normal(size=rows)).round(5)
    return safe_csv(frame).replace(b'"', b"")


def megabytes(server: Server) -> float:
    return float(psutil.Process(server.pid).memory_info().rss) / MB


def kernels_peak(server: Server) -> str:
    """Linux's own record, which no brief peak can slip past."""
    with suppress(OSError):
        status = Path(f"/proc/{server.pid}/status").read_text()
        return f"{int(status.split('VmHWM:')[1].split()[0]) * 1_024 / MB:,.0f}"
    return "not known"


@contextmanager
def watched(server: Server, cap: float = np.inf) -> Iterator[list[float]]:
    """Readings of its memory. Past the `cap` it is killed, as a host would."""
    readings, done = [megabytes(server)], threading.Event()

    def watch() -> None:
        while not done.wait(0.002):
            readings.append(megabytes(server))
            if readings[-1] > cap:
                psutil.Process(server.pid).kill()
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield readings
    finally:
        done.set()
        assert max(readings) <= cap, f"The server was killed at {max(readings):,.0f} MB."


@contextmanager
def measured(server: Server, what: str) -> Iterator[None]:
    started = time.perf_counter()
    with watched(server) as readings:
        yield
    seconds = time.perf_counter() - started
    row(what, f"{max(readings):,.0f}", f"{megabytes(server):,.0f}", f"{seconds:,.0f}")


def tour(page: Page, name: str) -> None:
    """Every tab and view of one page."""
    click(page, "link", name)
    for tab in page.get_by_role("tab").all_inner_texts():
        click(page, "tab", tab)
        for view in each_view(page):
            assert not page.get_by_test_id("stException").count(), (name, tab, view)
            assert not refusal(page), (name, tab, view, refusal(page))


def refusal(page: Page) -> str:
    return " ".join(page.locator("p").filter(has_text=REFUSAL).all_inner_texts())


def memory(browser: Browser) -> None:
    heading("Server memory", "Peak, MB", "After, MB", "Seconds")
    with serve(APP) as server:
        with measured(server, "First page"):
            page = wide_page(browser, f"{server.url}/multivariate")
        with measured(server, "100 changes of a control"):
            for text in islice(cycle(range(11, 90)), 100):
                page.get_by_label("Iterations, typed").fill(str(text))
                page.keyboard.press("Enter")
                page.wait_for_url(re.compile(f"iterations={text}"))
        content = sales_csv()
        with measured(server, f"Upload of 1,000,000 × 11 ({len(content) / MB:.0f} MB)"):
            upload(page, "big.csv", content)
        for name in PAGES:
            with measured(server, f"Then every view of {name}"):
                tour(page, name)
        row("All that, by the kernel's count", kernels_peak(server), "", "")
        click(page, "link", "Multivariate")
        with measured(server, "Then 10 more uploads, of 100,000 rows"):
            for _ in range(10):
                upload(page, "same.csv", sales_csv(100_000))
        with measured(server, "The visitor leaves"):
            page.close()
            time.sleep(6)


def capped(browser: Browser) -> None:
    with serve(("env", f"{SETTING}={CAP}", *APP)) as server, watched(server, CAP):
        try_the_cap(browser, server.url)
        row("Peak by the kernel's count, MB", kernels_peak(server))


def try_the_cap(browser: Browser, url: str) -> None:
    heading(f"Under a cap of {CAP} MB", "Result")
    small, *large = (wide_page(browser, f"{url}/logistic") for _ in range(3))
    upload(small, "small.csv", sales_csv(200))
    its_fit = small.locator(".stage").last.inner_text()

    content = sales_csv(1_940_000, 9)
    upload(large[0], "huge.csv", content)
    row(f"A file of {len(content) / MB:.0f} MB", said := refusal(large[0]))
    named = int(re.findall(r"about (\d+) MB would fit", said)[0])
    upload(large[0], "cut.csv", content[: content.rindex(b"\n", 0, named * MB)])
    click(large[0], "tab", "Improve")
    row(f"Its first {named} MB", outcome(large[0]))

    with tempfile.TemporaryDirectory() as folder:
        for i in range(2):
            Path(folder, f"{i}.csv").write_bytes(sales_csv())
        fields = [page.locator("input[type=file]").element_handle() for page in large]
        for i, field in enumerate(fields):
            field.set_input_files(Path(folder, f"{i}.csv"))
        for page, field in zip(large, fields, strict=True):
            page.wait_for_function("field => !field.isConnected", arg=field, timeout=120_000)
    row("Two visitors upload a million rows each, at once", "; ".join(map(outcome, large)))
    for page in large:
        page.get_by_role("link", name="Multivariate", exact=True).click()
    row("Both open another page, at once", "; ".join(map(outcome, large)))

    click(small, "tab", "Predict")
    click(small, "tab", "Side by side")
    assert equations(small.locator(".stage").last.inner_text()) == equations(its_fit)
    row("A third visitor, with a small table", "still has the same fit")


def equations(text: str) -> list[str]:
    found = re.findall(r"^.* = .*$", text, re.MULTILINE)
    assert found
    return found


def outcome(page: Page) -> str:
    settle(page)
    if said := refusal(page):
        return said
    page.get_by_text(re.compile("on unseen rows|agree", re.IGNORECASE)).first.wait_for()
    return "fitted"


def visitors(browser: Browser) -> None:
    with serve() as server:
        pages = [wide_page(browser, f"{server.url}/linear") for _ in range(VISITORS)]
        for i, page in enumerate(pages):
            content = "x,y\n" + "".join(f"{x},{(101 + i) * x + 7}\n" for x in (2, 3, 5, 8))
            file = {"name": "data.csv", "mimeType": "text/csv", "buffer": content.encode()}
            page.locator("input[type=file]").set_input_files(file)  # type: ignore[arg-type]
        for i, page in enumerate(pages):
            page.get_by_text(f"f(x) = 7 + {101 + i}·x").nth(1).wait_for(timeout=60_000)
        in_use, (heavy, light, *others) = megabytes(server), pages
        for page in others:
            page.close()

        click(light, "tab", "Predict")  # Where the sliders are in the sidebar.
        alone = redraw(light)
        click(heavy, "link", "Logistic")
        upload(heavy, "data.csv", sales_csv())
        click(heavy, "tab", "Predict")
        heavy.get_by_label("Iterations, typed").fill("1000000")
        heavy.keyboard.press("Enter")
        heavy.get_by_text("Gradient descent is running").wait_for()
        beside = redraw(light)
    heading("Visitors", "Result")
    row(
        f"{VISITORS} at once, each with their own data.csv",
        f"each saw only their own fit, in {in_use:,.0f} MB",
    )
    row("Slider to redraw, alone", f"{milliseconds(alone)} ms")
    row("Beside a million-row logistic descent", f"{milliseconds(beside)} ms")


def main() -> None:
    for part in (memory, capped, visitors):
        with chromium() as browser:
            part(browser)
