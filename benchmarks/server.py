"""The server under strain: its memory, and twenty visitors at once."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice

import psutil
from playwright.sync_api import Browser, Page

from pages.ui.topics import TOPICS
from tools.browser import STREAMLIT, Server, chromium, click, each_view, serve, upload

from .pages import big_csv, redraw, wide_page
from .timing import heading, milliseconds, row

VISITORS = 20
PAGES = ["Data", *(topic.name for topic in TOPICS.values()), "Solvers"]
HALVES = ("1 to 250", "251 to 500")


def megabytes(server: Server) -> float:
    return float(psutil.Process(server.pid).memory_info().rss) / 1e6


@contextmanager
def measured(server: Server, what: str) -> Iterator[None]:
    readings, done, started = [megabytes(server)], threading.Event(), time.perf_counter()

    def watch() -> None:
        while not done.wait(0.005):
            readings.append(megabytes(server))

    threading.Thread(target=watch, daemon=True).start()
    yield
    done.set()
    seconds = time.perf_counter() - started
    row(what, f"{max(readings):,.0f}", f"{megabytes(server):,.0f}", f"{seconds:,.0f}")


def tour(page: Page, name: str) -> None:
    """Every tab and view of one page."""
    click(page, "link", name)
    for tab in page.get_by_role("tab").all_inner_texts():
        click(page, "tab", tab)
        for view in each_view(page):
            assert not page.get_by_test_id("stException").count(), (name, tab, view)


def memory(browser: Browser) -> None:
    heading("Server memory", "Peak, MB", "After, MB", "Seconds")
    with serve((*STREAMLIT, "streamlit_app.py", "--server.disconnectedSessionTTL=2")) as server:
        with measured(server, "First page"):
            page = wide_page(browser, f"{server.url}/multivariate")
        for half in HALVES:
            with measured(server, f"Control changes {half}"):
                for text in islice(cycle(range(11, 90)), 250):
                    page.get_by_label("Iterations, typed").fill(str(text))
                    page.keyboard.press("Enter")
                    page.wait_for_url(re.compile(f"iterations={text}"))
        for half in ("1 to 10", "11 to 20"):
            with measured(server, f"Uploads {half}, of 100,000 rows"):
                for _ in range(10):
                    upload(page, "same.csv", big_csv(100_000))
        content = big_csv()
        with measured(server, f"Upload of 1,000,000 × 11 ({len(content) / 1e6:.0f} MB)"):
            upload(page, "big.csv", content)
        for name in PAGES:
            with measured(server, f"Then every view of {name}"):
                tour(page, name)
        with measured(server, "The visitor leaves"):
            page.close()
            time.sleep(8)


def visitors(browser: Browser) -> None:
    with serve() as server:
        pages = [wide_page(browser, f"{server.url}/linear") for _ in range(VISITORS)]
        for i, page in enumerate(pages):
            content = "x,y\n" + "".join(f"{x},{(101 + i) * x + 7}\n" for x in (2, 3, 5, 8))
            file = {"name": "data.csv", "mimeType": "text/csv", "buffer": content.encode()}
            page.locator("input[type=file]").set_input_files(file)  # type: ignore[arg-type]
        for i, page in enumerate(pages):
            page.get_by_text(f"f(x) = 7 + {101 + i}·x").nth(1).wait_for(timeout=60_000)
        heavy, light, *others = pages
        for page in others:
            page.close()

        click(light, "tab", "Predict")  # Where the sliders are in the sidebar.
        alone = redraw(light)
        click(heavy, "link", "Logistic")
        upload(heavy, "data.csv", big_csv())
        click(heavy, "tab", "Predict")
        heavy.get_by_label("Iterations, typed").fill("1000000")
        heavy.keyboard.press("Enter")
        heavy.get_by_text("Gradient descent is running").wait_for()
        beside = redraw(light)
    heading("Visitors", "Result")
    row(f"{VISITORS} at once, each with their own data.csv", "each saw only their own fit")
    row("Slider to redraw, alone", f"{milliseconds(alone)} ms")
    row("Beside a million-row logistic descent", f"{milliseconds(beside)} ms")


def main() -> None:
    with chromium() as browser:
        memory(browser)
        visitors(browser)
