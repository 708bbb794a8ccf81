"""From an upload to predictions and a script that runs, for many classes and a log target."""

import io
import re
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from tools.browser import click, settle, upload


def shows(page, words):
    expect(page.get_by_test_id("stMain")).to_contain_text(words, timeout=60_000)


def download(page, label):
    with page.expect_download() as file:
        page.get_by_role("button", name=re.compile(label)).click()
    return io.BytesIO(file.value.path().read_bytes())


def predictions(page, rows):
    click(page, "tab", "Predict")
    click(page, "radio", "Many rows")
    upload(page, "new.csv", rows.to_csv(index=False).encode(), within="stMain")
    return pd.read_csv(download(page, "Download .* with predictions"))


def output_of_script(page, folder):
    click(page, "tab", "Export")
    zipfile.ZipFile(download(page, "Script, notebook")).extractall(folder)
    command = [sys.executable, "regression.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def test_iris_from_upload_to_all_its_classes(open_with, tmp_path):
    iris = load_iris(as_frame=True)
    X, y = iris.data, iris.target_names[iris.target]
    page = open_with(X.assign(species=y), "logistic")
    shows(page, "For setosa, larger weights always cost less")
    click(page, "button", "Add λ = 1")
    shows(page, "Both methods agree")
    expect(page.locator(".stage .area.region")).to_have_count(3)
    click(page, "radio", "versicolor")
    page.reload()
    settle(page)
    expect(page.get_by_role("radio", name="versicolor")).to_be_checked()

    scaled = (X - X.mean()) / X.std(ddof=0)
    oracle = OneVsRestClassifier(LogisticRegression(solver="newton-cholesky", tol=1e-12))
    found = predictions(page, X)
    assert list(found["predicted species"]) == list(oracle.fit(scaled, y).predict(scaled))
    each = found[[f"P({label}) (exact)" for label in iris.target_names]].to_numpy()
    assert_allclose(each / each.sum(axis=1, keepdims=True), oracle.predict_proba(scaled), 1e-7)
    assert_allclose(found["P(versicolor) (descent)"], each[:, 1], rtol=1e-4)

    printed = output_of_script(page, tmp_path)
    assert "DIFFERENT" not in printed and "the same class for 150 of 150 rows" in printed


def test_a_log_target_answers_in_its_own_units(open_with, houses, tmp_path):
    X, price = houses[["size", "age"]], np.exp(houses["price"] / 100)
    page = open_with(X.assign(price=price))
    page.get_by_text("More settings").click()
    settle(page)
    page.get_by_text("Fit the log of the target").click()
    shows(page, "fitted to log(")

    expected = np.exp(LinearRegression().fit(X, np.log(price)).predict(X))
    assert_allclose(predictions(page, X)["predicted price (exact)"], expected, rtol=1e-9)
    assert output_of_script(page, tmp_path).count("The same as in the app") == 2
