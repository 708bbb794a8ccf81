"""The real app, in a real browser."""

import re
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tools.browser import choose, click, open_view, serve, settle, upload, visit

CHART = "[data-testid=stVegaLiteChart]"


@pytest.fixture(scope="module")
def url(served):
    return served[0]


@pytest.fixture
def page(browser):
    """It fails the test if the page throws an error, or asks another machine for anything."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 1000}), []
    page.on("pageerror", lambda error: faults.append(str(error)))

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), refuse)
    yield page
    page.close()
    assert not faults


def main_text(page):
    return page.get_by_test_id("stMain").inner_text()


def type_into(page, label, text):
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")
    settle(page)


def edit_last_column(page, values):
    for row, value in values.items():
        grid = page.get_by_test_id("stDataFrame").bounding_box()
        page.mouse.dblclick(grid["x"] + grid["width"] - 60, grid["y"] + 35 * row + 17, delay=50)
        page.locator(".gdg-input").fill(value)
        page.keyboard.press("Enter")
        settle(page)


def test_a_deep_link_works_on_a_cold_server(page):
    with serve() as cold:
        visit(page, f"{cold.url}/polynomial?data=co2&degree=1")
    assert "CO₂ (ppm)" in main_text(page)
    assert "x²" not in main_text(page)
    assert page.get_by_role("link", name="Solvers").count() == 1


def test_a_headerless_upload_is_fitted_and_survives_page_switches(page, url):
    visit(page, f"{url}/linear")
    upload(page, "points.txt", b"1.5,8\n2.5,11\n4,15.5\n7,24.5\n")
    assert main_text(page).count("f(x) = 3.5 + 3·x") == 2
    type_into(page, "Iterations, typed", "2")
    click(page, "link", "Logistic")
    assert "does not suit logistic regression" in main_text(page)
    click(page, "link", "Linear")
    assert "After 2 steps" in main_text(page)
    assert re.fullmatch(rf"{url}/linear\?table=[\w-]+&iterations=2", page.url)


def test_from_a_messy_file_to_a_prediction_and_a_script(page, url, houses, tmp_path):
    houses.insert(
        0, "sold on", pd.date_range("2023-01-13", periods=80, freq="5D").strftime("%d/%m/%Y")
    )
    houses.loc[[3, 9], "age"] = np.nan
    visit(page, f"{url}/multivariate")
    upload(
        page,
        "houses.csv",
        b"My houses\n"
        + houses.drop(columns="sold").to_csv(index=False, sep=";", decimal=",").encode(),
    )
    assert "Left out 2 rows" in main_text(page)

    click(page, "tab", "Predict")
    page.get_by_role("spinbutton", name="size").fill("133")
    page.keyboard.press("Enter")
    settle(page)
    shown = float(page.get_by_test_id("stMetricValue").last.inner_text())
    click(page, "tab", "Export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Script, notebook and data").click()
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    assert "133" in (tmp_path / "regression.py").read_text("utf-8")
    printed = subprocess.check_output([sys.executable, "regression.py"], cwd=tmp_path, text=True)
    assert shown in [float(f"{float(n):.6g}") for n in re.findall(r"\d+\.\d+", printed)]


def test_an_uploaded_file_can_be_edited_again_and_again(page, url):
    visit(page, f"{url}/data")
    upload(page, "mine.csv", b"x,y\n1,300\n2,500\n3,650\n")
    click(page, "tab", "Paste or edit")
    edit_last_column(page, {3: "900", 2: "600"})
    click(page, "button", "Start a small x, y table")
    choose(page, "Data", "Yours: mine.csv")
    click(page, "link", "Linear")
    assert re.search(r"\bw\s+x\s+300\b", main_text(page))


def test_back_retraces_settings_and_pages(page, url):
    visit(page, f"{url}/linear")
    click(page, "link", "Polynomial")
    type_into(page, "Iterations, typed", "2")
    type_into(page, "Iterations, typed", "3")
    for expected in ("After 2 steps", "Both methods agree", "Linear regression"):
        page.go_back()
        expect(page.get_by_test_id("stMain")).to_contain_text(expected)
        settle(page)


def test_awkward_names_stay_text(page, url, random):
    names = ["![a](http://127.0.0.1:1/x.png)", 'a.b [c]: "d" e\\f\'', "$x$ *y* `z` <b>:smile:"]
    frame = pd.DataFrame(random.normal(size=(30, 3)), columns=names)
    visit(page, f"{url}/multivariate")
    upload(page, "__odd__.csv", frame.to_csv(index=False).encode())
    assert all(name in main_text(page) for name in names)
    assert names[1] in page.locator(".panel.map").text_content()
    assert not page.locator(".stage").locator("img, .katex, b").count()
    for tab, view in (("Improve", "How sure"), ("Predict", "One case")):
        click(page, "tab", tab)
        open_view(page, view)
        assert names[1][:12] in page.locator(CHART).first.text_content()
        assert page.locator(f"{CHART} .role-mark path").count()
        assert not page.get_by_test_id("stMain").locator("img, .katex, b").count()


@pytest.mark.parametrize(
    "path", ["data", "linear?view=Race learning rates", "logistic?tab=Explore", "solvers"]
)
def test_no_chart_is_clipped_on_a_phone(page, url, path):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, f"{url}/{path}")
    boxes = [marks.bounding_box() for marks in page.locator(f"{CHART} .marks").all()]
    assert boxes and all(box["x"] + box["width"] <= 390 and box["height"] > 100 for box in boxes)


def test_no_style_takes_a_columns_name_for_a_part_of_the_page(page, url, houses):
    visit(page, f"{url}/multivariate?tab=Predict")
    table = houses[["size", "age", "price"]].rename(columns={"age": "days with courier"})
    upload(page, "mine.csv", table.to_csv(index=False).encode())
    expect(page.get_by_role("spinbutton", name="courier")).to_be_visible(timeout=30_000)
