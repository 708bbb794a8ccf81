"""Serve the app on this machine, and drive it in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "--server.fileWatcherType=none")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
IDLE = """() => document.querySelector('[data-test-script-state="notRunning"]')
    && document.querySelector('h1')
    && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"], [data-busy]')
    && [...document.querySelectorAll('[data-testid="stVegaLiteChart"]')]
        .every(chart => chart.querySelector('.marks'))"""


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


@contextmanager
def serve(
    command: Sequence[str] = (*STREAMLIT, "streamlit_app.py"), folder: Path = ROOT
) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    process = subprocess.Popen([*command, *flags], cwd=folder, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 60
        while not _is_listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The server did not start.")
            time.sleep(0.02)
        yield Server(port, process.pid)
    finally:
        process.kill()
        process.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)


def settle(page: Page, seconds: float = 60) -> None:
    """Wait until the script has run and every chart is drawn."""
    for _ in range(2):
        page.wait_for_timeout(200)
        page.wait_for_function(IDLE, timeout=seconds * 1_000)


def visit(page: Page, url: str) -> None:
    page.goto(url)
    settle(page)


def upload(page: Page, name: str, content: bytes, within: str = "stSidebar") -> None:
    """Upload a file, and wait until the app has taken it and offers a fresh uploader."""
    field = page.get_by_test_id(within).locator("input[type=file]").element_handle()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        field.set_input_files(path)
        page.wait_for_function("field => !field.isConnected", arg=field, timeout=120_000)
    settle(page)


def click(page: Page, role: str, name: str) -> None:
    page.get_by_role(role, name=name, exact=True).first.click()  # type: ignore[arg-type]
    settle(page)


def choose(page: Page, label: str, option: str) -> None:
    page.get_by_role("combobox", name=label, exact=True).click()
    click(page, "option", option)


def open_view(page: Page, name: str) -> None:
    page.get_by_role("radiogroup", name="View").get_by_text(name, exact=True).click()
    settle(page)


def each_view(page: Page) -> Iterator[str]:
    """Open each view of the current tab in turn. A tab with only one yields an empty name."""
    buttons = page.get_by_role("radiogroup", name="View").locator("button")
    for i, name in enumerate(buttons.all_inner_texts() or [""]):
        if i:
            buttons.nth(i).click()
            settle(page)
        yield name


Pixel = tuple[float, float]


def middle(element: Locator) -> Pixel:
    box = element.bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def first_dot(page: Page) -> Pixel:
    """Where on the screen the stage draws the first row (of the first class)."""
    where = """dots => {
        const { x, y } = dots.getPointAtLength(0).matrixTransform(dots.getScreenCTM());
        return [x, y] }"""
    x, y = page.locator(".stage .rows").first.evaluate(where)
    return x, y


def along_slider(page: Page, label: str, share: float) -> Pixel:
    box = page.locator(".stage").get_by_role("slider", name=label, exact=True).bounding_box()
    assert box
    return box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2
