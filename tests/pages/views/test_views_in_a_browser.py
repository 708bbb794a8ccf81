"""Tooltips, the threshold and typed cases, in a real browser."""

import os
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tools.browser import (
    chromium,
    click,
    each_view,
    find_chromium,
    first_dot,
    serve,
    settle,
    upload,
    visit,
)

pytestmark = pytest.mark.skipif(
    not find_chromium() and not os.environ.get("CI"),
    reason="Chromium is not installed. Install it, or set CHROMIUM to its path.",
)
CHART = "[data-testid=stVegaLiteChart]"


@pytest.fixture(scope="module")
def served():
    with serve() as server, chromium() as browser:
        yield server.url, browser


@pytest.fixture
def open_with(served):
    url, browser = served
    page, faults = browser.new_page(viewport={"width": 1400, "height": 1200}), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(str(error)))

    def open_with(where, frame):
        visit(page, f"{url}/{where}")
        upload(page, "mine.csv", frame.to_csv(index=False).encode())
        return page

    yield open_with
    page.close()
    assert not faults


def shows(page, words):
    expect(page.get_by_test_id("stMain")).to_contain_text(words, timeout=60_000)


def open_view(page, name):
    page.get_by_role("radiogroup", name="View").get_by_text(name, exact=True).click()
    settle(page)


def test_the_threshold_outlasts_its_view_and_decides_the_predicted_class(open_with):
    # Two in five are "yes" at every dose, so that is every probability.
    cured = ["yes", "yes", "no", "no", "no"] * 3
    page = open_with("logistic", pd.DataFrame({"dose": np.repeat([1.5, 3, 7], 5), "cured": cured}))
    click(page, "tab", "Predict")
    shows(page, "below the threshold of 0.5, so the class is no")

    click(page, "tab", "Explore")
    open_view(page, "Threshold")
    slider = page.get_by_test_id("stMain").get_by_role("slider")
    for stop in ("0.4", "0.3"):
        slider.press("PageDown")
        shows(page, f"At {stop}, the exact fit")
        settle(page)
    click(page, "tab", "Predict")
    shows(page, "at or above the threshold of 0.3, so the class is yes")
    click(page, "tab", "Explore")
    expect(page.get_by_test_id("stMain").get_by_test_id("stSliderThumbValue")).to_have_text("0.3")


def test_a_dates_prediction_can_be_checked_against_the_equation(open_with):
    days = pd.date_range("2015-03-01", periods=90, freq="MS")
    page = open_with("linear", pd.DataFrame({"month": days, "sales": np.arange(90) ** 1.1 + 40}))
    shows(page, "Fitted sales")
    main = page.get_by_test_id("stMain")
    b, w = map(float, re.search(r"f\(x\) = ([\d.]+) \+ ([\d.]+)·x", main.inner_text()).groups())

    click(page, "tab", "Predict")
    shows(page, "for month (years since 2015-03-01)")
    x = float(re.search(r"this case has x = ([\d.]+)", main.inner_text()).group(1))
    assert x == pytest.approx((days[45] - days[0]).days / 365.25)
    shown = float(page.get_by_test_id("stMetricValue").last.inner_text())
    assert b + w * x == pytest.approx(shown, rel=1e-4)


@pytest.mark.parametrize("where", ["linear", "logistic"])
def test_a_dot_names_its_row_and_awkward_names_stay_text(open_with, where):
    name, labels = '<b>a.b</b> [c] "d" e\\f\'', ["x_title", "<i>datum.y</i>"]
    x = np.arange(12) + 0.5
    y = x * x if where == "linear" else np.array(labels)[[0, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1]]
    page = open_with(where, pd.DataFrame({name: x, "title": y}))
    panel = page.locator(".panel.data")
    expect(panel).to_contain_text(name)
    assert where == "linear" or all(label in panel.text_content() for label in labels)

    page.mouse.move(*first_dot(page))
    cell = 0.25 if where == "linear" else labels[1]
    row = 1 if where == "linear" else 4
    expect(page.locator(".tip > *")).to_have_text(
        [f"Row {row}", f"{name}: {row - 0.5}", f"title: {cell}"]
    )
    assert not page.locator(".stage").locator("b, i:not(:empty)").count()
    click(page, "tab", "Explore")
    for view in each_view(page):
        assert page.locator(f"{CHART} .marks").count(), view
