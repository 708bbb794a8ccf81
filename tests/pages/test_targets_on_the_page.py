"""A log target and many classes, through settings, links and every view."""

import numpy as np
import pytest
from driving import (
    assert_sound,
    checked,
    control,
    every_view,
    open_page,
    press,
    set_control,
    text,
    upload,
    workspace,
)
from sklearn.datasets import load_iris

from pages.ui.workspace.document import from_json, to_json


def flowers():
    iris = load_iris(as_frame=True)
    return iris.data.assign(species=iris.target_names[iris.target])


def class_chooser(app):
    return next((w for w in app.segmented_control if w.label.startswith("One against")), None)


def test_three_classes_open_as_one_against_all_and_a_penalty_is_one_click_away():
    app = upload(open_page("logistic"), flowers())
    assert "For `setosa`, larger weights always cost less" in text(app)
    checked(class_chooser(app).set_value("versicolor").run())
    press(app, "Add λ")
    assert "larger weights always cost less" not in text(app)

    saved = from_json(to_json(workspace(app))).workspace
    [pages] = saved.settings.values()
    assert pages["logistic"] == {"positive": "versicolor", "all_classes": True, "l2": 1}
    link = dict(app.query_params)
    set_control(app, "toggle", "All classes", False)
    assert class_chooser(app) is None
    assert class_chooser(open_page("logistic", app, **link)).value == "versicolor"


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        ({"positive": "Adelie"}, None),
        ({"positive": "Adelie", "all_classes": "on"}, "Adelie"),
        ({"target": "island"}, "Torgersen"),
        ({"target": "island", "all_classes": "off"}, None),
        ({"target": "sex", "all_classes": "on"}, None),
    ],
)
def test_a_class_named_alone_is_fitted_alone(link, shown):
    chooser = class_chooser(open_page("logistic", data="penguins", **link))
    assert (chooser and chooser.value) == shown


def test_a_target_with_a_zero_is_fitted_as_it_is():
    app = open_page("linear", data="flats", log_target="on")
    assert "fitted to log(" in text(app)
    frame = flowers().assign(stings=np.arange(150) % 7)
    upload(app, frame)
    table = app.query_params["table"]
    open_page("linear", app, table=table, target="6", log_target="on")
    assert "has no logarithm" in text(app) and "fitted to log(" not in text(app)
    assert not app.error


def test_a_new_target_is_not_logged():
    app = open_page("multivariate", data="houses", log_target="on")
    set_control(app, "selectbox", "Target", control(app, "selectbox", "Target").options[0])
    assert "fitted to log(" not in text(app) and "log_target" not in app.query_params


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("linear", {"data": "engel", "log_target": "on"}),
        ("multivariate", {"data": "houses", "log_target": "on"}),
        ("polynomial", {"data": "engel", "log_target": "on"}),
        ("logistic", {"data": "penguins", "all_classes": "on"}),
    ],
)
def test_every_view_is_sound(page, link):
    app = open_page(page, solver="momentum", **link)
    for view in every_view(app, page):
        assert_sound(app, view)
        assert not app.error, view
