"""Each step of Learn on its example and on other tables, and the links that lead to one."""

import re
from itertools import product

import pytest
from driving import (
    REGRESSIONS,
    assert_sound,
    checked,
    control,
    open_page,
    press,
    text,
    upload,
    workspace,
)

from pages.ui.lessons import steps, written


def each_step(app, page, **link):
    for key, step in steps(page).items():
        open_page(page, app, tab="Learn", lesson=key, more="".join(step.more[:1]), **link)
        assert_sound(app, key)
        assert not re.search(r"[⟦⟧⟪⟫]|\\(weight|intercept|model)", text(app)), key
        yield key


@pytest.mark.parametrize("page", REGRESSIONS)
def test_a_path_is_a_few_short_steps_in_either_notation(page):
    assert 6 <= len(steps(page)) <= 9
    assert all(len(step.idea.split()) <= 105 for step in steps(page).values())
    app = open_page(page)
    for key in each_step(app, page, notation="theta"):
        assert "Your turn" in text(app), key
        assert not app.info and not app.warning and not app.error and not app.success, key
        assert not re.search(r"\b[wb] = |\bf\(x\)", text(app)), key
    assert not any(any(pages.values()) for pages in workspace(app).settings.values())


@pytest.mark.parametrize("page", REGRESSIONS)
def test_each_step_repeats_on_the_learners_table(page, houses):
    houses = houses.rename(columns={"size": "$size$ ⟪J⟫"})
    houses["price"] += 1_000
    app = upload(open_page(page), houses)
    for key in steps(page):
        open_page(page, app, tab="Learn", lesson=key, on="table")
        assert_sound(app, key)
        if key == "many":
            assert "three or more classes" in app.info[0].value
        else:
            assert "Data: `mine.csv`" in text(app) and "Your turn" in text(app), key


def test_a_step_says_when_it_takes_the_plain_form():
    link = {"tab": "Learn", "lesson": "descent", "on": "table"}
    said = text(open_page("linear", data="engel", log_target="on", solver="momentum", **link))
    assert "not its logarithm" in said and "no momentum" in said
    said = text(open_page("logistic", data="penguins", all_classes="on", **link))
    assert "`Chinstrap` against the rest" in said


@pytest.mark.parametrize(
    ("page", "tab", "view", "key"),
    [
        ("linear", "Learn", "One descent step", "descent"),
        ("linear", "Learn", "The exact step", "jump"),
        ("linear", "Learn", "The code", "jump"),
        ("linear", "Watch", "Race learning rates", "curve"),
        ("multivariate", "Explore", None, "valley"),
        ("multivariate", "Learn", "The code", "normal"),
        ("polynomial", "Explore", "Variance", "variance"),
        ("polynomial", "Watch", "Race learning rates", "shrink"),
        ("logistic", "Explore", None, "boundary"),
        ("logistic", "Explore", "Why not a line", "classes"),
        ("logistic", "Explore", "Log loss", "loss"),
        ("logistic", "Explore", "Why not squared error", "convex"),
    ],
)
def test_a_link_to_a_former_view_opens_its_step(page, tab, view, key):
    app = open_page(page, tab=tab, **({"view": view} if view else {}))
    assert app.header[0].value == steps(page)[key].title


def test_a_link_to_a_former_view_keeps_its_table_and_degree():
    app = open_page("polynomial", data="cars", degree="4", tab="Explore", view="Variance")
    assert "Data: `cars.csv`" in text(app) and app.select_slider[0].value == "4"


def test_practise_asks_again_with_new_numbers():
    app = open_page("linear", tab="Practise")
    assert "w = 0.5" in text(app) and "w = 0.3" in text(press(app, "New numbers"))


def test_home_counts_solved_steps_and_continues_after_the_last():
    app = open_page("polynomial", tab="Learn", lesson="powers")
    control(app, "text_input", "prediction").set_value("31")
    assert "Correct" in text(press(app, "Check"))
    home = open_page("home", app)
    assert home.progress[2].text == "1 of 7 steps"
    assert home.get("page_link")[0].label == "Continue: Other shapes"


def test_a_name_is_never_taken_for_a_mark():
    name = r"`\weight ⟪b⟫ ⟦a¦b⟧`"
    assert written(r"⟪x⟫ \weight ⟪+b⟫", "theta", {"x": name, "b": -2}) == rf"{name} \theta_1 -2"


@pytest.mark.parametrize("page", REGRESSIONS)
def test_each_slider_of_each_step_can_go_to_both_ends(page):
    app = open_page(page)
    for key in steps(page):
        open_page(page, app, tab="Learn", lesson=key)
        for i, end in product(range(len(app.select_slider)), (-1, 0)):
            slider = app.select_slider[i]
            assert_sound(checked(slider.set_value(slider.options[end]).run()), key)
            assert "Your turn" in text(app), key
