"""The main path once more, in the other engine."""

import os
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tools.browser import serve
from tools.firefox import find_firefox, firefox, until

pytestmark = pytest.mark.skipif(
    not find_firefox() and not os.environ.get("CI"),
    reason="Firefox is not installed. Install it, or set FIREFOX to its path.",
)
FIRST_DOT = """(dots => {
    const [x, y] = dots.getAttribute('d').match(/[\\d.]+/g).map(Number);
    return new DOMPoint(x, y).matrixTransform(dots.getScreenCTM());
})(document.querySelector('.stage .rows'))"""


@pytest.fixture
def tab(tmp_path):
    with serve() as server, firefox(tmp_path) as tab:
        tab.visit(f"{server.url}/linear?iterations=20")
        yield tab
        assert not tab.errors


def text(selector):
    return f"document.querySelector('{selector}')?.textContent"


def sees(tab, words, within=".stMain"):
    tab.wait_for(f"{text(within)}?.includes({words!r})")
    tab.settle()


def test_from_playing_with_the_stage_to_a_download_of_your_own_fit(tab, tmp_path, houses):
    sees(tab, "Step 20 of 20", ".step")
    tab.press(tab.middle("[aria-label='Step back']"))
    sees(tab, "Step 19 of 20", ".step")
    tab.press(tab.middle("[aria-label=Play]"))
    sees(tab, "Step 20 of 20", ".step")

    exact = text(".written td:last-child")
    before, dot = tab.value(exact), tab.value(FIRST_DOT)
    tab.press((dot["x"], dot["y"]), (dot["x"], dot["y"] + 30), (dot["x"], dot["y"] + 60))
    sees(tab, "Undo", ".stage")
    tab.wait_for(f"{exact} !== {before!r}")

    x, y = tab.middle(".alpha [type=range]")
    tab.press((x, y), (x + 50, y), (x + 300, y))
    sees(tab, "Diverged", ".verdict")
    until(lambda: "alpha" in parse_qs(urlsplit(tab.value("location.href")).query), "the link")

    houses[["size", "price"]].to_csv(tmp_path / "mine.csv", index=False)
    slope, intercept = np.polyfit(houses["size"], houses["price"], 1)
    tab.upload(tmp_path / "mine.csv")
    for reloaded in (False, True):
        if reloaded:
            tab.do("browsingContext.reload", wait="complete")
        sees(tab, f"{slope:.5g}·x", ".written")
        sees(tab, "Both methods agree", ".verdict")
        sees(tab, "on unseen rows")

    tab.press(tab.middle("[role=tab]", "Export"))
    tab.press(tab.middle(".stDownloadButton button", "Coefficients"))
    saved = tmp_path / "coefficients.csv"
    until(lambda: saved.exists() and saved.stat().st_size, "the download")
    assert_allclose(pd.read_csv(saved).iloc[:, -1], [intercept, slope])
