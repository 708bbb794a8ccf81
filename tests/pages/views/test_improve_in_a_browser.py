"""From an uploaded table to a better model and a scored test file, in a real browser."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error

from core.common.wording import number
from tools.browser import click, open_view, settle, upload


def shows(page, words):
    expect(page.get_by_test_id("stMain")).to_contain_text(words, timeout=60_000)


def pick(page, option):
    page.get_by_test_id("stRadio").get_by_text(option, exact=True).click()
    settle(page)


def homes(random, m):
    """Prices follow the size and the town by factors. The twenty other columns are noise."""
    frame = pd.DataFrame(random.normal(size=(m, 20)).round(3)).add_prefix("reading ")
    frame["size"] = random.uniform(40, 240, m).round(1)
    frame["town"] = random.choice(["Aston", "Bray", "Cole"], m)
    extra = frame["town"].map({"Aston": 0, "Bray": 0.5, "Cole": -0.4})
    frame["price"] = np.exp(3 + frame["size"] / 70 + extra + random.normal(0, 0.1, m)).round(1)
    return frame


def test_from_an_upload_to_a_better_model_and_a_prediction_for_every_test_row(open_with, random):
    train, test = homes(random, 300), homes(random, 60)
    test.loc[0, "size"], test.loc[1, "town"] = np.nan, "Dale"
    page = open_with(train)
    shows(page, "What do you want to predict?")
    click(page, "button", "Yes, that one")
    click(page, "tab", "Improve")
    click(page, "button", "Pin this model")
    click(page, "button", "Use the log of the target")
    shows(page, "Better than pin 1")

    open_view(page, "Features")
    pick(page, "Forward search")
    added = page.locator("table.numbers tbody th").all_inner_texts()
    features = [re.sub(r"^\d+\. ", "", line) for line in added]
    assert features[:2] == ["size", "town"] and len(features) < 12
    click(page, "button", f"Use these {len(features)}")

    open_view(page, "Test set")
    pick(page, "A second file")
    upload(page, "test.csv", test.to_csv(index=False).encode(), "stMain")
    shows(page, "Not scored: 2 rows")
    click(page, "button", "Fill in what is unknown")
    X = pd.get_dummies(train[features], drop_first=True)
    new = pd.get_dummies(test[features]).reindex(columns=X.columns).fillna(X.mean())
    expected = np.exp(LinearRegression().fit(X, np.log(train["price"])).predict(new))
    error = number(root_mean_squared_error(test["price"], expected), 5)
    shows(page, re.compile(rf"Test set\s*60\s*{error}"))

    click(page, "button", "Get its predictions")
    shows(page, "All 60 rows have a prediction")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download 60 rows").click()
    answers = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    assert answers.filter(like="exact").iloc[:, 0].to_numpy() == pytest.approx(expected)

    page.reload()
    settle(page)
    click(page, "tab", "Improve")
    open_view(page, "Score")
    shows(page, "Better than pin 1")
    click(page, "button", "Go back to it")
    shows(page, "This is your model.")


def test_ticking_features_changes_the_model_and_leaves_the_lines_in_place(open_with, random):
    page = open_with(homes(random, 200)[["size", "town", "reading 0", "price"]])
    click(page, "tab", "Improve")
    open_view(page, "Features")
    chosen = page.get_by_test_id("stSidebar").get_by_test_id("stMultiSelect")

    def tick(line):
        page.get_by_test_id("stDataFrame").click(position={"x": 28, "y": 35 * line + 17})
        settle(page)

    tick(1)
    expect(chosen).not_to_contain_text("size")
    shows(page, "Adding size lowers")
    tick(1)
    expect(chosen).to_contain_text("size")


def test_an_answer_of_the_other_kind_leads_to_its_page(open_with, houses):
    page = open_with(houses)
    page.get_by_role("combobox", name="What do you want to predict?").click()
    click(page, "option", "town")
    shows(page, "Logistic regression")
    shows(page, "Each class has a model of its own")
