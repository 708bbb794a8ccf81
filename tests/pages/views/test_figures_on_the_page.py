"""The page's figures against scikit-learn's, and its buttons against their own words."""

import re

import numpy as np
import pandas as pd
import pytest
from driving import (
    REGRESSIONS,
    assert_sound,
    checked,
    compared,
    control,
    every_view,
    fixes,
    open_page,
    open_tab,
    press,
    set_control,
    text,
    upload,
    verdict,
)
from sklearn import datasets
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, log_loss, recall_score, root_mean_squared_error
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import core
from core.common.wording import number
from core.validation import splits

NUMBER = r"([−\d][\d,.]*\d(?:e[−+]\d+)?|\d)"


def show(app, page, tab, view=None):
    open_tab(app, page, tab)
    return checked(app.pills[0].set_value(view).run()) if view else app


def said(app, pattern):
    return re.search(pattern.replace("#", NUMBER), text(app)).group(1)


def value(words):
    return float(words.replace(",", "").replace("−", "-"))


def page_score(app, page):
    return said(open_tab(app, page, "Side by side"), r"\*\*#\*\* on unseen rows and")


def folds(frame, kind):
    return splits(core.prepare(frame[["x"]], frame["y"], kind))


def test_the_score_of_200_000_rows_under_a_large_penalty_is_scikit_learns(random):
    x = random.normal(size=200_000).round(4)
    frame = pd.DataFrame({"x": x, "y": (10 * x + random.normal(size=len(x))).round(4)})
    app = set_control(upload(open_page("polynomial"), frame), "slider", "Degree", 1)
    for l2 in (1_000, 30_000):
        model = make_pipeline(StandardScaler(), Ridge(l2))
        unseen = cross_val_predict(model, frame[["x"]], frame["y"], cv=folds(frame, "linear"))
        set_control(app, "text_input", "Penalty", str(l2))
        assert page_score(app, "polynomial") == number(root_mean_squared_error(frame["y"], unseen))


def test_the_score_for_a_rare_class_is_scikit_learns(random):
    x = random.normal(size=20_000).round(4)
    rare = np.argsort(x + random.gumbel(size=len(x)))[-38:]
    frame = pd.DataFrame({"x": x, "y": np.isin(np.arange(len(x)), rare).astype(int)})
    model, cv = LogisticRegression(C=np.inf, tol=1e-12), folds(frame, "logistic")
    unseen = cross_val_predict(model, frame[["x"]], frame["y"], cv=cv, method="predict_proba")
    app = upload(open_page("logistic"), frame)
    assert page_score(app, "logistic") == number(log_loss(frame["y"], unseen))


def test_a_model_has_one_training_error_and_one_score_in_every_view():
    app = open_page("polynomial", degree="12")
    training, unseen = compared(app, "RMSE")[1], page_score(app, "polynomial")
    set_control(
        show(app, "polynomial", "Improve", "Degree and λ"), "radio", "Show", "Under and over"
    )
    assert f"{training} on training rows, **{unseen}** on unseen rows." in text(app)
    show(app, "polynomial", "Improve", "More rows")
    assert f"{training} on them and {unseen} on unseen" in text(app)


def test_no_penalty_can_be_the_best(random):
    x = random.uniform(0, 9, 30)
    app = upload(open_page("polynomial"), pd.DataFrame({"x": x, "y": x * x}))
    show(set_control(app, "text_input", "Penalty", "3"), "polynomial", "Improve", "Degree and λ")
    checked(app.button("tuning.use").click().run())
    assert control(app, "text_input", "Penalty").value == "0"


def test_the_exact_sides_time_is_that_of_its_work_even_when_it_is_remembered():
    app = open_page("multivariate")
    before = compared(app, "Time")[1]
    set_control(app, "selectbox", "Feature scaling", "max")
    assert compared(app, "Time")[1] == before


def test_every_figure_follows_the_threshold(houses):
    X, y = houses[["size", "age"]], houses["sold"] == "yes"
    yes = LogisticRegression(C=np.inf, tol=1e-12).fit(X, y).predict_proba(X)[:, 1] >= 0.1
    app = upload(open_page("logistic"), houses[["size", "age", "sold"]])
    set_control(show(app, "logistic", "Improve", "Threshold"), "slider", "Predict", 0.1)
    assert f"finds {recall_score(y, yes):.1%}" in text(app)
    open_tab(app, "logistic", "Side by side")
    assert compared(app, "Accuracy") == [f"{accuracy_score(y, yes):.1%}"] * 2


@pytest.mark.parametrize("page", ["linear", "logistic"])
def test_the_code_view_says_which_code_ran(page, random):
    app = open_page(page, tab="Learn", view="The code")
    assert "did not run" not in text(app)
    assert "errors = f - y" in app.code[1].value or "f = sigmoid(z)" in app.code[1].value
    long = pd.DataFrame({"x": random.normal(size=9_000), "y": random.integers(2, size=9_000)})
    assert text(open_page(page, upload(app, long), view="The code")).count("did not run") == 2


def test_the_code_view_shows_the_descent_that_ran():
    app = open_page("linear", solver="momentum", tab="Learn", view="The code")
    assert app.code[0].value.startswith("def momentum_descent")


def real(name):
    """Tables that come with scikit-learn."""
    if name == "diabetes":
        return datasets.load_diabetes(as_frame=True, scaled=False).frame
    if name == "cancer":
        return datasets.load_breast_cancer(as_frame=True).frame.iloc[:, [0, 1, 4, 8, -1]]
    return getattr(datasets, f"load_{name}")(as_frame=True).frame


TABLES = [
    ("polynomial", "engel"),
    ("polynomial", "cars"),
    ("polynomial", "diabetes"),
    ("logistic", "cancer"),
    ("logistic", "tumours"),
]


def opened(page, table):
    if table in ("diabetes", "cancer", "iris", "wine"):
        return upload(open_page(page), real(table))
    return open_page(page, data=table)


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize(("page", "table"), TABLES)
def test_using_the_advice_gives_the_score_that_it_promised(page, table, degree):
    app = set_control(opened(page, table), "text_input", "Penalty", "77")
    app = set_control(app, "slider", "Degree", degree)
    before = value(page_score(app, page))
    promised = value(said(show(app, page, "Improve", "Degree and λ"), r"best\. Its .*? is #"))
    checked(app.button("tuning.use").click().run())
    assert "That is your model." in text(app)
    assert value(page_score(app, page)) == pytest.approx(promised, rel=1e-3)
    assert promised <= before * 1.001


@pytest.mark.parametrize("table", ["houses", "cars", "diabetes"])
def test_adding_and_removing_a_built_feature_gives_the_scores_that_were_shown(table):
    app = show(opened("multivariate", table), "multivariate", "Improve", "Features")
    set_control(app, "radio", "Show", "Build a feature")
    without, with_it = value(said(app, "from # to")), value(said(app, r"from \S+ to #"))
    for label, promised in (("Add it", with_it), ("Remove it", without)):
        press(show(app, "multivariate", "Improve", "Features"), label)
        assert value(page_score(app, "multivariate")) == pytest.approx(promised, rel=1e-3)


def rare_label():
    frame = real("cancer").iloc[:, [1, -1]].assign(ward=["a", "b", "b"] * 189 + ["a", "b"])
    frame.loc[[0, 1], "ward"] = "z"
    return frame[["mean texture", "ward", "target"]]


TROUBLES = {
    "too large an α": lambda: set_control(opened("multivariate", "cars"), "text_input", "Lea", "9"),
    "too small an α": lambda: set_control(opened("linear", "engel"), "text_input", "Lea", "1e-4"),
    "few steps": lambda: set_control(opened("logistic", "cancer"), "text_input", "Iter", "5"),
    "no scaling": lambda: open_page("multivariate", data="cars", scaling="none"),
    "a redundant column": lambda: opened("multivariate", "ice_cream"),
    "classes apart": lambda: opened("logistic", "wine"),
    "a rare label": lambda: upload(open_page("logistic"), rare_label()),
}
# What the headline must no longer say, or must now say, once a fix of this name is pressed.
PROMISES = {
    "Run": "agree",
    "Use a": "(?!Diverged)",
    "Use momentum": "agree",
    "Turn on scaling": "agree",
    "Add λ": "(?!No best fit|Many)",
    "Drop": "agree",
    "Merge": "agree",
    "Leave out": "agree",
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_every_offered_fix_does_what_it_says(trouble):
    app = TROUBLES[trouble]()
    labels = fixes(app)
    assert labels and "agree to" not in verdict(app).split("**")[1]
    for label in labels:
        app = press(TROUBLES[trouble](), label)
        [promise] = [words for start, words in PROMISES.items() if label.startswith(start)]
        assert re.match(promise.replace("agree", "Both methods agree"), verdict(app)[2:]), label


@pytest.mark.parametrize(("label", "rows"), [("Merge", 569), ("Leave out", 567)])
def test_a_merged_or_dropped_label_is_declared_and_can_be_restored(label, rows):
    app = press(upload(open_page("logistic"), rare_label()), label)
    assert f"on {rows} rows" in text(app) and re.search(r"counted `z`|2 rows of `ward", text(app))
    assert "`ward = z`" in verdict(press(app, "Restore the labels"))


AWKWARD = {
    "two rows": {"x": [1.5, 4], "y": [0, 1]},
    "flat": {"x": [1.5, 2.5, 3.5, 4.5] * 6, "y": [1, 0, 0, 1] * 6},
    "apart": {"x": np.arange(20) + 0.5, "y": [0] * 10 + [1] * 10},
    "one of a class": {"x": np.arange(20) + 0.5, "y": [0] * 9 + [1] + [0] * 10},
    "huge": {"x": np.arange(1, 21) * 1e120, "y": [0, 0, 1, 0, 1] * 4},
    "tiny": {"x": np.arange(1, 21) * 1e-120, "y": [0, 0, 1, 0, 1] * 4},
}


@pytest.mark.parametrize("table", AWKWARD)
@pytest.mark.parametrize("page", REGRESSIONS)
def test_every_view_of_an_awkward_table_is_sound(page, table):
    app = upload(open_page(page), pd.DataFrame(AWKWARD[table]))
    for view in every_view(app, page):
        assert_sound(app, view)
