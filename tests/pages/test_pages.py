import re

import numpy as np
import pandas as pd
import pytest
from driving import (
    REGRESSIONS,
    assert_sound,
    checked,
    control,
    every_view,
    open_page,
    open_tab,
    press,
    refusal,
    set_control,
    setting,
    stage,
    text,
    upload,
    verdict,
    workspace,
)

from datasets import CATALOGUE


@pytest.mark.parametrize("page", ["home", "data", *REGRESSIONS, "solvers"])
def test_every_page_opens_on_a_working_example(page):
    app = open_page(page)
    assert app.get("vega_lite_chart") or stage(app)
    assert page not in REGRESSIONS or "agree" in verdict(app)
    for view in every_view(app, page):
        assert_sound(app, view)
        assert not app.info and not app.error, view


@pytest.mark.parametrize(("key", "page"), [(k, p) for k, d in CATALOGUE.items() for p in d.pages])
def test_every_bundled_set_fits_as_catalogued(key, page):
    app = open_page(page, data=key)
    assert control(app, "selectbox", "Target").value == CATALOGUE[key].pages[page]["target"]
    assert ("Many solutions" if key == "ice_cream" else "agree") in verdict(app)


def test_an_upload_is_fitted_at_once_and_follows_the_visitor(houses):
    app = upload(
        open_page("multivariate"), houses.drop(columns="sold").rename_axis("id").reset_index()
    )
    assert control(app, "multiselect", "Features").value == ["size", "age", "town"]
    set_control(app, "text_input", "Learning rate", "0,25")

    open_page("linear", app)
    assert f"{np.polyfit(houses['size'], houses['price'], 1)[0]:.5f}" in text(app)
    open_page("multivariate", app)
    assert control(app, "selectbox", "Data").options[0] == "Yours: mine.csv"
    assert setting(app, "Learning rate") == 0.25
    assert app.query_params == {"table": workspace(app).current, "alpha": "0.25"}


def test_a_chosen_target_carries_over_to_the_other_pages(houses):
    app = set_control(upload(open_page("linear"), houses), "selectbox", "Target", "age")
    assert control(open_page("polynomial", app), "selectbox", "Target").value == "age"


def test_a_cost_function_can_be_checked_on_its_own():
    app = open_page("linear", tab="Practise", view="Check my numbers")
    control(app, "text_input", "Your parameters").set_value("0, 0")
    control(app, "text_input", "Your cost").set_value("49799.3")
    assert "cost function is right" in text(press(app, "Check my numbers"))


def test_an_exercise_is_marked_and_counted():
    app = set_control(open_page("linear", tab="Practise"), "radio", "Exercise", "quick")
    assert "Not yet" in text(press(app, "Check"))
    set_control(app, "selectbox", "Feature scaling", "zscore")
    assert "Correct" in text(press(set_control(app, "text_input", "Learning", "1"), "Check"))
    assert "Solved 1 of 4" in text(app)


def test_an_unsuitable_upload_says_why_and_offers_the_example(houses):
    app = upload(open_page("logistic"), houses[["size", "price"]])
    assert "no column with a few repeated labels" in app.info[0].value
    assert "agree" in verdict(press(app, "Use this page's example"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"%PDF-1.7\n\x00\x01", "PDF"), (b"x,y\n1,2\n", "one row")],
)
def test_a_failed_upload_keeps_the_earlier_data(houses, content, cause):
    app = upload(upload(open_page("linear"), houses), content, "bad.csv")
    assert cause in app.error[0].value
    assert "on 80 rows" in text(press(app, "Remove `"))


def test_a_failure_is_fixed_in_one_click():
    app = set_control(open_page("linear"), "text_input", "Learning rate", "1")
    assert "α must be below 0.966" in verdict(app)
    assert "agree" in verdict(press(app, "Use a safe α"))
    assert "agree" in verdict(press(open_page("multivariate", data="ice_cream"), "Drop `temp_f`"))


@pytest.mark.parametrize(
    ("label", "typed"),
    [("Learning", "-1"), ("Learning", "fast"), ("Iterations", "2.5"), ("Penalty", "nan")],
)
@pytest.mark.parametrize("tab", ["Side by side", "Predict"])
def test_a_bad_setting_gets_a_sentence_and_changes_nothing(label, typed, tab):
    app = set_control(open_page("polynomial", tab=tab), "text_input", label, typed)
    assert app.sidebar.error or refusal(app)
    assert "agree" in verdict(app)


def test_too_many_terms_is_refused_with_a_way_out(random):
    wide = pd.DataFrame(random.normal(size=(50, 30))).add_prefix("c").assign(y=[0, 1] * 25)
    app = set_control(upload(open_page("logistic"), wide), "slider", "Degree", 12)
    assert "Lower the degree" in refusal(app) and setting(app, "Degree") == 1
    set_control(open_tab(app, "logistic", "Predict"), "slider", "Degree", 12)
    assert "Lower the degree" in app.error[0].value
    assert control(app, "slider", "Degree").value == 12
    assert "separate" in verdict(press(app, "Go back"))


def test_a_link_is_a_lesson():
    app = open_page("multivariate", tab="Explore", view="Build a feature")
    set_control(press(app, "Add it"), "text_input", "Iterations", "7")
    reopened = open_page("multivariate", **app.query_params)
    assert "frontage (m) × depth (m)" in control(reopened, "multiselect", "Features").value
    assert text(reopened) == text(app)
    assert control(reopened, "text_input", "Iterations").value == "7"


def test_a_mangled_link_falls_back_to_the_defaults():
    junk = dict.fromkeys(
        ["data", "target", "scaling", "tab", "view", "positive", "fill", "notation"], "../x"
    )
    junk |= {
        "features": "log|,power|x|z,a|b",
        "degree": "99",
        "alpha": "nan",
        "l2": "-1",
        "iterations": "inf",
        "start": "1,nan",
    }
    for page in REGRESSIONS:
        assert verdict(open_page(page, **junk)) == verdict(open_page(page))


def test_one_switch_changes_the_notation_everywhere():
    app = set_control(open_page("home"), "segmented_control", "Notation", "theta")
    assert "h(x) = 65.8" in text(open_page("linear", app))
    assert r"\theta_1" in text(open_tab(open_page("polynomial", app), "polynomial", "Learn"))


def test_an_ambiguous_file_names_its_assumption_with_a_switch():
    def slope():
        return float(re.search(r"f\(x\) = \S+ \+ ([\d.]+)·x", text(app))[1])

    # Three days in a row, or the first days of three months.
    app = upload(open_page("linear"), b"day,y\n01/01/2024,1\n02/01/2024,3\n03/01/2024,5\n")
    assert "was read as month first" in app.warning[0].value
    assert slope() == pytest.approx(np.polyfit([0, 31, 60], [1, 3, 5], 1)[0], rel=1e-4)
    press(app, "Read as day first")
    assert slope() == pytest.approx(2)


def test_the_data_page_overrides_pastes_and_follows_a_row():
    app = open_tab(open_page("data"), "data", "Paste or edit")
    app.text_area[0].set_value("x\ty\n1\t2\n2\t5\n\t6\n5\t7")
    assert "4 rows and 2 columns" in text(press(app, "Use this table"))

    set_control(open_tab(app, "data", "Follow a row"), "number_input", "Row", 3)
    assert "left out" in app.info[0].value
    assert "x (filled)  2.6667" in text(set_control(app, "radio", "Rows with blanks", True))

    set_control(open_tab(app, "data", "How it was read"), "selectbox", "Header row", 0)
    assert "column 1" in control(app, "selectbox", "Change the type").options


def test_new_rows_are_read_as_the_training_table_was():
    days = "".join(
        f"{month}/{day}/2024,{day + 31 * (month - 1)}\n"
        for month, day in [(1, 13), (1, 20), (2, 5)]
    )
    app = open_tab(upload(open_page("linear"), f"day,y\n{days}".encode()), "linear", "Predict")
    checked(app.pills[0].set_value("Many rows").run())
    app.main.file_uploader[0].upload("new.csv", b"Day,who\n02/01/2024,Al\nsoon,Bo\n01/02/2024,Cy\n")
    rows = [
        re.findall("<td>(.*?)</td>", row)
        for row in checked(app.run()).main.html[-1].value.split("<tr>")[2:]
    ]
    assert [(cells[0], cells[-1]) for cells in rows] == [("32", "Al"), ("", "Bo"), ("2", "Cy")]


def test_a_prediction_outside_the_data_is_flagged():
    app = set_control(open_page("linear", tab="Predict"), "number_input", "`size", 10.0)
    assert [metric.value for metric in app.metric] == ["2,412.71"] * 2
    assert "outside the range" in app.warning[0].value
