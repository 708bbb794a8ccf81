"""Tooltips, the threshold and typed cases, in a real browser."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tools.browser import (
    click,
    each_view,
    first_dot,
    open_view,
    settle,
)

CHART = "[data-testid=stVegaLiteChart]"


def shows(page, words):
    expect(page.get_by_test_id("stMain")).to_contain_text(words, timeout=60_000)


def test_the_threshold_outlasts_its_view_and_decides_the_predicted_class(open_with):
    # Two in five are "yes" at every dose, so that is every probability.
    cured = ["yes", "yes", "no", "no", "no"] * 3
    page = open_with(pd.DataFrame({"dose": np.repeat([1.5, 3, 7], 5), "cured": cured}), "logistic")
    click(page, "tab", "Predict")
    shows(page, "below the threshold of 0.5, so the class is no")

    click(page, "tab", "Improve")
    open_view(page, "Threshold")
    slider = page.get_by_test_id("stMain").get_by_role("slider")
    for stop in ("0.4", "0.3"):
        slider.press("PageDown")
        shows(page, f"At {stop}, the exact fit")
        settle(page)
    click(page, "tab", "Predict")
    shows(page, "at or above the threshold of 0.3, so the class is yes")
    click(page, "tab", "Improve")
    expect(page.get_by_test_id("stMain").get_by_test_id("stSliderThumbValue")).to_have_text("0.3")


def test_a_dates_prediction_can_be_checked_against_the_equation(open_with):
    days = pd.date_range("2015-03-01", periods=90, freq="MS")
    page = open_with(pd.DataFrame({"month": days, "sales": np.arange(90) ** 1.1 + 40}), "linear")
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
    page = open_with(pd.DataFrame({name: x, "title": y}), where)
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
    click(page, "tab", "Improve")
    for view in each_view(page):
        assert not page.get_by_test_id("stMain").locator("b:text('a.b'), i:text('datum')").count()
        assert not page.get_by_test_id("stException").count(), view
