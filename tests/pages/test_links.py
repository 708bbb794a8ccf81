"""What an address carries, and what it must not."""

from dataclasses import fields
from urllib.parse import urlencode

import pytest
from driving import control, open_page, press, set_control, text, upload, workspace

from datasets import CATALOGUE
from pages.ui.links import READERS
from pages.ui.sources import bundled
from pages.ui.workspace.value import Settings


def changes(app, page, identity=None):
    return workspace(app).settings[identity or workspace(app).current][page]


def test_every_setting_has_a_place_in_the_address():
    assert set(READERS) == {field.name for field in fields(Settings)}


def test_no_example_has_a_column_that_a_link_could_not_spell():
    assert not any(set(",|") & set(name) for key in CATALOGUE for name in bundled(key).table.frame)


def test_an_examples_link_is_taken_whole_and_given_back():
    link = {"data": "penguins", "threshold": "0.3", "merged_labels": "island|a%2Cb%7Cc,sex|male"}
    app = open_page("logistic", **link)
    assert changes(app, "logistic", "penguins") == {
        "threshold": 0.3,
        "merged_labels": (("island", "a,b|c"), ("sex", "male")),
    }
    assert app.query_params == link


def test_a_link_on_ones_own_table_names_nothing_in_it_and_waits_for_the_file(houses):
    content = houses.to_csv(index=False).encode()
    identity = workspace(sender := upload(open_page("logistic"), content)).current
    link = {"table": identity, "target": "5", "features": "1,3,sqrt|2", "positive": "1"}
    open_page("logistic", sender, **link, dropped_labels="3|2", tab="Predict")
    set_control(sender, "number_input", "`size", 123.0)
    assert changes(sender, "logistic")["dropped_labels"] == (("town", "Bray"),)
    assert control(sender, "multiselect", "Features").value == ["size", "town", "√age"]
    assert sender.query_params == link | {"dropped_labels": "3|2", "tab": "Predict"}
    assert not any(word in urlencode(sender.query_params) for word in [*houses, "mine", "Bray"])

    receiver = open_page("logistic", **sender.query_params)
    assert "not in this browser" in receiver.info[0].value and not receiver.tabs
    assert receiver.query_params == sender.query_params
    upload(receiver, content, "copy.csv")
    assert changes(receiver, "logistic") == changes(sender, "logistic")
    assert receiver.query_params["tab"] == "Predict"


@pytest.mark.parametrize("way_out", ["example", "upload"])
def test_a_link_to_an_absent_table_can_be_left(houses, way_out):
    app = open_page("linear", table="0123456789-abcdef", alpha="5")
    press(app, "Use this page") if way_out == "example" else upload(app, houses)
    assert "agree" in text(app) and "alpha" not in app.query_params


def test_a_view_is_found_under_whichever_tab_has_it():
    assert open_page("polynomial", view="Variance").query_params["tab"] == "Learn"


def test_a_link_to_a_tab_alone_keeps_the_table_and_its_settings(houses):
    app = set_control(upload(open_page("linear"), houses), "text_input", "Iterations", "3")
    assert "After 3 steps" in text(open_page("linear", open_page("home", app), tab="Predict"))
