"""The second verdict and the Improve tab, against scikit-learn and statsmodels."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from driving import (
    assert_sound,
    checked,
    control,
    open_page,
    open_tab,
    press,
    set_control,
    text,
    upload,
    verdicts,
    workspace,
)
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, mean_squared_error, root_mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import core
from core.common.wording import number, percent
from core.validation import deal
from pages.ui import judging
from pages.ui.workspace import saved
from pages.ui.workspace.document import View, from_json, to_json


def improve(page, view="Score", frame=None, **link):
    app = open_page(page, **link)
    if frame is not None:
        upload(app, frame)
    return show(open_tab(app, page, "Improve"), view)


def show(app, view):
    return checked(app.pills[0].set_value(view).run())


def words(app):
    return " ".join(text(app).split())


def folds(y, kind="linear"):
    return deal(core.prepare(np.arange(len(y)), y, kind))


def unseen_error(X, y, fold):
    predicted = cross_val_predict(LinearRegression(), X, y, cv=PredefinedSplit(fold))
    return root_mean_squared_error(y, predicted)


def test_an_overfit_curve_is_called_that_and_mended_in_one_click():
    app = open_page("polynomial", degree="12")
    second = verdicts(app)[1]
    promised = re.search(r"falls by .*?, to ([\d.]+)\.", second).group(1)
    assert second.startswith("**Overfit")
    mended = verdicts(checked(app.button("next step").click().run()))[1]
    assert mended.startswith("**A good model") and f"**{promised}** on unseen" in mended


def test_descents_settings_and_pins_do_not_repeat_the_assessment(monkeypatch):
    made, assess = [], judging.assess
    monkeypatch.setattr(judging, "assess", lambda *given: made.append(1) or assess(*given))
    app = press(improve("polynomial"), "Pin this")
    set_control(set_control(app, "text_input", "Learning", "0.1"), "text_input", "Iter", "9")
    assert len(made) == 1
    set_control(app, "text_input", "Penalty", "2")
    assert len(made) == 2


def test_a_pin_is_compared_on_the_rows_that_both_can_use(houses):
    houses.loc[::9, "age"] = np.nan
    app = improve("multivariate", frame=houses[["size", "age", "price"]])
    press(set_control(app, "multiselect", "Features", ["size"]), "Pin this")
    set_control(app, "multiselect", "Features", ["size", "age"])
    rows = houses.dropna()
    ours, theirs = (
        number(unseen_error(rows[columns], rows["price"], folds(houses["price"])[rows.index]))
        for columns in (["size", "age"], ["size"])
    )
    assert f"**Better than pin 1.** On the {len(rows)} rows that both" in verdicts(app)[1]
    assert f"{ours} against {theirs}" in verdicts(app)[1]
    assert control(press(app, "Go back to it"), "multiselect", "Features").value == ["size"]
    assert "Pin 1" not in text(press(app, "Unpin"))


def test_a_difference_within_the_noise_is_called_that():
    app = set_control(press(improve("multivariate"), "Pin this"), "text_input", "Penalty", "0.01")
    assert re.search("About as good as pin 1.*within the noise", verdicts(app)[1])


def test_a_pin_of_another_target_is_not_compared(houses):
    app = press(improve("multivariate", frame=houses), "Pin this")
    set_control(app, "selectbox", "Target", "age")
    assert "predicts something else" in text(app) and "pin 1" not in verdicts(app)[1]
    assert control(press(app, "Go back to it"), "selectbox", "Target").value == "price"


def test_pins_are_in_a_saved_file_and_one_out_of_range_is_dropped(houses):
    work = workspace(press(improve("multivariate", frame=houses), "Pin this"))
    content = houses.to_csv(index=False).encode()
    file = saved.write(work, View("multivariate", {"tab": "Improve"}), lambda _: content)
    assert "This is your model." in text(upload(open_page("multivariate"), file, "work.rlab"))
    damaged = from_json(to_json(work).replace(b'"degree":1', b'"degree":99')).workspace
    assert damaged.pins == {work.current: {"multivariate": {}}}


def test_leaving_out_the_worst_row_is_declared_and_can_be_undone(houses):
    frame = houses[["size", "price"]].copy()
    frame.loc[16, "price"] = 5_000
    app = improve("linear", "Misses", frame)
    before, rest = verdicts(app)[1], frame.drop(16)
    assert "Row 17 is 5,000" in text(app)
    after = verdicts(press(app, "Leave out"))[1]
    error = unseen_error(rest[["size"]], rest["price"], folds(rest["price"]))
    assert f"**{number(error)}**" in after and "1 row that you left out" in after
    assert verdicts(press(app, "Undo"))[1] == before


def test_an_examples_pins_go_with_its_copy():
    app = press(show(press(improve("linear"), "Pin this"), "Misses"), "Leave out")
    assert "This is your model." in text(show(app, "Score"))


@pytest.fixture
def parted(random):
    x = random.uniform(-4, 4, 54).round(3)
    parts = ["train"] * 12 + ["val"] * 21 + ["test"] * 21
    return pd.DataFrame({"split": parts, "x": x, "y": (x * x + random.normal(size=54)).round(3)})


def half_errors(model, train, test):
    model.fit(train[["x"]], train["y"])
    errors = (mean_squared_error(rows["y"], model.predict(rows[["x"]])) for rows in (train, test))
    return " ".join(number(error / 2, 5) for error in errors)


def test_a_split_column_is_followed_unasked_and_is_no_feature(parted):
    app, train = improve("multivariate", "Test set", parted), parted[:12]
    assert control(app, "multiselect", "Features").options == ["x"]
    for label, rows in (("val", parted[12:33]), ("test", parted[33:])):
        set_control(app, "selectbox", "Test on", label)
        said = LinearRegression().fit(train[["x"]], train["y"]).predict(rows[["x"]])
        assert f"Test set 21 {number(root_mean_squared_error(rows['y'], said), 5)}" in words(app)
    assert app.query_params["split_labels"] in ("1|2,1|1", ["1|2,1|1"])
    set_control(app, "radio", "Test set", "None")
    assert "the 54 rows" in text(show(app, "Score"))


def test_the_learning_curve_and_the_penalty_curve_use_the_test_set(parted):
    app, train, val = improve("polynomial", "More rows", parted), parted[:12], parted[12:33]
    app.session_state["numbers.Rows"] = True
    set_control(app, "slider", "Degree", 1)
    for size in range(3, 13):
        assert half_errors(LinearRegression(), train[:size], val) in words(app)

    app.session_state["more settings"] = True
    set_control(app, "slider", "Degree", 8)
    app.session_state["more settings"] = True
    set_control(app, "toggle", "Centre", False)
    app.session_state["numbers.λ"] = True
    show(app, "Degree and λ")
    for l2 in (0.01, 0.3, 3, 10):
        model = make_pipeline(PolynomialFeatures(8), StandardScaler(), Ridge(l2))
        assert half_errors(model, train, val) in words(app)


def test_a_test_row_that_makes_most_of_the_error_is_named(parted):
    assert "alone does more harm" not in text(improve("linear", "Test set", parted))
    parted.loc[20, "y"] = 900
    train, others = parted[:12], parted[12:33].drop(20)
    said = LinearRegression().fit(train[["x"]], train["y"]).predict(others[["x"]])
    error = number(root_mean_squared_error(others["y"], said), 5)
    assert re.search(
        f"Row 21 alone.*It is 900.*is {error}", text(improve("linear", "Test set", parted))
    )


def test_a_test_file_without_the_target_says_so(houses):
    app = set_control(
        improve("multivariate", "Test set", houses), "radio", "Test set", "A second file"
    )
    app.main.file_uploader[0].upload("new.csv", houses.drop(columns="price").to_csv().encode())
    assert "`price`" in checked(app.run()).error[0].value
    assert "cross-validation" in text(show(app, "More rows"))


def test_the_confusion_of_many_classes_is_scikit_learns():
    frame = load_iris(as_frame=True).frame
    X, y = frame.drop(columns="target"), frame["target"]
    app = set_control(improve("logistic", "Classes", frame), "text_input", "Penalty", "1")
    model = make_pipeline(StandardScaler(), OneVsRestClassifier(LogisticRegression(tol=1e-10)))
    said = cross_val_predict(model, X, y, cv=PredefinedSplit(folds(y, "one_vs_all")))
    assert f"{np.sum(said == y)} of the 150 rows get the right class" in text(app)
    assert f"**{percent(accuracy_score(y, said))}** of unseen rows" in text(show(app, "Score"))


def test_odds_ratios_and_their_intervals_are_those_of_statsmodels(houses):
    app = improve("logistic", "Odds ratios", houses[["size", "age", "sold"]])
    fit = sm.Logit(houses["sold"] == "yes", sm.add_constant(houses[["size", "age"]])).fit(disp=0)
    for name in ("size", "age"):
        figures = np.exp([fit.params[name], *fit.conf_int().loc[name]])
        assert " ".join([name, *(number(each, 5) for each in figures)]) in words(app)


@pytest.mark.parametrize("rare", ["yes", "no"])
def test_a_rare_class_gets_the_curve_of_precision_and_recall(rare, random):
    x = random.normal(size=600).round(3)
    is_rare = x + random.logistic(size=600) > 3
    frame = pd.DataFrame({"x": x, "y": np.where(is_rare == (rare == "yes"), "yes", "no")})
    app = improve("logistic", "Threshold", frame)
    if rare == "no":
        press(app, "Look for the rare class")
    assert f"Only {percent(is_rare.mean())} of the rows are `{rare}`" in text(app)
    assert_sound(set_control(app, "slider", "Predict", 0.99))


@pytest.mark.parametrize(
    ("page", "former", "view", "saying"),
    [
        ("linear", "Residuals", "Misses", "A residual is"),
        ("multivariate", "Build a feature", "Features", "On the same"),
        ("multivariate", "How sure", "How sure", "standard error"),
        ("polynomial", None, "Degree and λ", "Good fit"),
        ("polynomial", "Best degree", "Degree and λ", "is outlined"),
        ("polynomial", "More rows", "More rows", "With all 20 rows"),
        ("polynomial", "√x and log x", "Features", "On the same"),
        ("logistic", "Threshold", "Threshold", "follows your threshold"),
        ("logistic", "Best λ", "Degree and λ", "Along λ"),
    ],
)
def test_a_link_to_the_former_explore_tab_opens_what_replaced_it(page, former, view, saying):
    app = open_page(page, tab="Explore", **({"view": former} if former else {}))
    assert app.pills[0].value == view and saying in text(app)


@pytest.mark.parametrize("view", ["Features", "Degree and λ", "Misses"])
@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("polynomial", {"data": "engel", "log_target": "on"}),
        ("logistic", {"data": "penguins", "all_classes": "on", "l2": "1"}),
        ("logistic", {"data": "ring", "hold_out": "on"}),
    ],
)
def test_every_part_of_a_view_is_sound(page, link, view):
    app = improve(page, view, **link)
    for part in next((each.options for each in app.radio if each.label == "Show"), [None]):
        assert_sound(set_control(app, "radio", "Show", part) if part else app, part)
        assert "**Notice:**" in text(app) or "Row " in text(app)


@pytest.mark.parametrize(("page", "data"), [("multivariate", "houses"), ("logistic", "tumours")])
def test_using_a_searchs_features_gives_the_score_that_it_promised(page, data):
    app = set_control(improve(page, "Features", data=data), "radio", "Show", "Forward search")
    set_control(app, "multiselect", "Features", control(app, "multiselect", "Features").options[:1])
    promised = re.search(r"falls from \S+ to ([\d.,]+\d)", text(app)).group(1)
    assert f"**{promised}** on unseen rows" in verdicts(press(app, "Use these"))[1]
