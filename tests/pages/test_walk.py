"""A seeded walk: every control through its extremes, on bundled and awkward data."""

import os

import numpy as np
import pandas as pd
import pytest
from driving import (
    REGRESSIONS,
    assert_sound,
    checked,
    control,
    every_view,
    fixes,
    gesture,
    open_page,
    open_tab,
    stage,
    upload,
    verdict,
)

import core
from core.verdict import judge

SEED = int(os.environ.get("WALK_SEED", "0"))
TYPED = ["0", "1e-300", "1e-9", "1", "2", "700", "1e12", "1e300", "auto", "-1", "x"]


def awkward(name):
    random = np.random.default_rng(SEED)
    a, b = random.uniform(1, 9, (2, 30))
    frame = pd.DataFrame(
        {"a": a, "b": b, "kind": random.choice(list("pq"), 30), "y": a - b + random.normal(size=30)}
    )
    frame["class"] = np.where(a + random.normal(0, 2, 30) > 5, "yes", "no")
    numbers = ["a", "b", "y"]
    return {
        "two rows": pd.DataFrame({"a": [1.5, 2], "y": [300, 500], "class": ["no", "yes"]}),
        "constant target": frame.assign(y=4.0, **{"class": "no"}),
        "huge": frame.assign(**{k: frame[k] * 1e150 for k in numbers}),
        "tiny": frame.assign(**{k: frame[k] * 1e-150 for k in numbers}),
        "one rare class": frame.assign(**{"class": ["yes"] + ["no"] * 29}),
        "all blanks": frame.assign(
            a=frame["a"].where(frame.index % 2 == 0),
            b=frame["b"].where(frame.index % 2 == 1),
            c=np.nan,
        ),
        "perfect fit": frame.assign(b=2 * a, y=3 * a, same=1.0),
        "labels and dates": frame[["kind", "y", "class"]].assign(
            day=pd.date_range("2020-01-01", periods=30, freq="37h")
        ),
        "labels only": frame[["kind", "y", "class"]],
        "many classes and labels, and a long tail": frame.assign(
            kind=[f"k{max(i, 7)}" for i in range(30)],
            y=np.exp(frame["y"]),
            **{"class": ["lone", *np.where(b > 7, "apart", frame["class"])[1:]]},
        ),
    }[name]


AWKWARD = [
    "two rows",
    "constant target",
    "huge",
    "tiny",
    "one rare class",
    "all blanks",
    "perfect fit",
    "labels and dates",
    "labels only",
    "many classes and labels, and a long tail",
]


def unquoted(widget):
    return [option.strip("`") for option in widget.options]


def gestures_on(app, pick):
    """One of each thing that the stage offers, at the edges of its pictures and sliders."""
    drawing = stage(app)
    data, dial = drawing["data"], pick(drawing["dials"])
    row, place = pick(data["dots"]["rows"]), [pick(data[k]["ends"]) for k in "xy"]
    stops = [stop for stop in dial["stops"] if dial["name"] != "iterations" or stop < 1e4]
    yield from ({"dial": dial["name"], "value": pick(stops)}, {"remove": row}, {"undo": True})
    yield {"dial": dial["name"], "typed": pick(TYPED)}
    yield {"look": {pick(["scaled", "bowl", "own_line", "all_terms"]): pick([True, False])}}
    yield {"look": {"along": pick(data["ways"])[0]}}
    yield from ({"add": label, "at": place} for label in data["additions"])
    yield from ({"fix": label} for label in fixes(app) if not label.startswith("Run "))
    if any(data["moves"]):
        yield {"move": row, "to": place}
    if "handles" in data:
        yield {"line": data["y"]["ends"]}
    if terrain := drawing.get("map"):
        yield {"start": [pick(terrain[k]["ends"]) for k in "xy"]}
        yield {"look": {"pair": [pick(terrain["parameters"])[0] for _ in "xy"]}}


def move_something(app, page, random):
    def pick(options):
        return options[random.integers(len(options))]

    if stage(app) and random.random() < 0.6:
        return gesture(app, **pick(list(gestures_on(app, pick))))
    kinds = [
        "selectbox",
        "multiselect",
        "slider",
        "select_slider",
        "text_input",
        "toggle",
        "radio",
        "pills",
        "segmented_control",
        "button",
        "number_input",
    ]
    leaving = ("Data", "What do you want to predict?")
    widgets = [
        (kind, w)
        for kind in kinds
        for w in app.get(kind)
        if not w.disabled and w.label not in leaving
    ]
    kind, widget = pick(widgets + [("tab", tab) for tab in app.tabs] or [("tab", None)])
    if kind == "tab":
        return open_tab(app, page, widget.label) if widget else app
    if kind == "button":
        # A million steps are allowed, but would make this a slow test.
        if not widget.label.startswith("Run "):
            widget.click()
    elif kind == "selectbox":
        widget.select_index(random.integers(len(widget.options)))
    elif kind == "multiselect":
        widget.set_value([option for option in widget.options[:6] if random.random() < 0.6])
    elif kind == "slider":
        widget.set_value(
            type(widget.value)(pick([widget.min, widget.max, widget.min + widget.step]))
        )
    elif kind == "select_slider":
        widget.set_value(
            pick([o for o in widget.options if "Iter" not in widget.label or len(o) < 5])
        )
    elif kind == "number_input":
        value = np.clip(pick([0, -1e300, 1e300, 3]), widget.min, widget.max)
        widget.set_value(int(value) if isinstance(widget.value, int) else float(value))
    elif kind == "segmented_control":  # Its options are as shown, and its values are not.
        widget.set_value(pick(["wb", "theta"] if widget.label == "Notation" else unquoted(widget)))
    elif kind == "radio" and widget.label.startswith("Rows with"):
        widget.set_value(not widget.value)
    else:
        widget.set_value(
            pick({"text_input": TYPED, "toggle": [True, False]}.get(kind) or widget.options)
        )
    return checked(app.run())


@pytest.mark.parametrize("data", ["bundled", *AWKWARD])
@pytest.mark.parametrize("page", ["data", *REGRESSIONS])
def test_no_walk_breaks_a_page(page, data):
    random = np.random.default_rng([SEED, *f"{page} on {data}".encode()])
    app = open_page(page)
    app.session_state["more settings"] = True
    if data != "bundled":
        upload(app, awkward(data))
        for view in every_view(app, page):
            assert_sound(app, view)
    for step in range(60 if data == "bundled" else 20):
        assert_sound(move_something(app, page, random), step)
        assert page == "data" or app.error or app.info or verdict(app)


@pytest.mark.parametrize("data", ["two rows", "huge", "tiny", AWKWARD[-1]])
@pytest.mark.parametrize("page", REGRESSIONS)
def test_no_walk_breaks_a_log_target_or_many_classes(page, data):
    random, frame = np.random.default_rng([SEED, len(page), len(data)]), awkward(data)
    frame["y"] = frame["y"].abs()
    frame.loc[0, "class"] = "lone"
    app = upload(open_page(page), frame)
    target = 1 + list(frame).index("class" if page == "logistic" else "y")
    link = {"target": str(target), "log_target": "on", "all_classes": "on", "solver": "momentum"}
    open_page(page, app, table=app.query_params["table"], **link)
    assert page == "logistic" or control(app, "toggle", "Fit the log").value
    app.session_state["more settings"] = True
    for view in every_view(app, page):
        assert_sound(app, view)
    for step in range(15):
        assert_sound(move_something(app, page, random), step)


@pytest.mark.parametrize("seed", range(60))
def test_the_verdict_agrees_with_an_oracle(seed):
    random = np.random.default_rng([SEED, seed])
    m, n = random.integers(2, 25), random.integers(1, 4)
    X = random.normal(random.choice([0, 5]), 1, (m, n)) * random.choice([1, 30], n)
    y, scaling = random.normal(size=m), random.choice(["none", "zscore"])
    problem = core.Problem(core.Design(core.prepare(X, y)), scaling)
    A = np.column_stack([np.ones(m), X if scaling == "none" else (X - X.mean(0)) / X.std(0)])
    share, steps = random.choice([1e-3, 0.5, 0.9, 1.1, 50]), random.choice([1, 30, 2_000])
    alpha, theta = share * 2 / np.linalg.eigvalsh(A.T @ A / m)[-1], np.zeros(n + 1)
    kind = judge(problem, problem.descend(alpha, steps)).kind
    if share > 1 or m <= n:
        assert kind == ("diverged" if share > 1 else "many")
        return
    for _ in range(steps):
        theta = theta - alpha * A.T @ (A @ theta - y) / m
    best = np.linalg.lstsq(A, y)[0]
    gap = np.abs(theta - best).max() / np.abs(best).max()
    assert gap < 1e-5 if kind == "agree" else kind == "unfinished" and gap > 1e-9
