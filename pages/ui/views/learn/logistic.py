"""The pictures of the Logistic path."""

import streamlit as st

from core import OneVsAll
from core.common.wording import count, number, quote, sentences
from core.teaching.lessons import Readings, classes
from core.teaching.pictures import classification
from core.teaching.pictures.picture import Picture
from core.teaching.pictures.scene import Axis

from ...analysis import Analysis
from ...charts import Mark, Scale, fit_chart, line_chart
from ...charts.colours import CLASS_COLOURS, DESCENT, EXACT, MANY_CLASS_COLOURS, OWN, WRONG
from .visit import Visit

HEIGHT = 300
CHANCES = (0.01, *(k / 20 for k in range(1, 20)), 0.99)
NO_BEST_FIT = "These classes can be parted perfectly, so steeper is always better: no fit is best."


def _remark(analysis: Analysis, *first: str) -> None:
    parted = NO_BEST_FIT if analysis.exact.status == "separated" else ""
    if remarks := sentences(*first, parted, analysis.scene.note):
        st.caption(remarks)


def _pick_value(visit: Visit, axis: Axis) -> float:
    stops = classes.stops_along(axis)
    return visit.slider(quote(axis.title), stops, stops[2 * len(stops) // 3])


def line_on_classes(visit: Visit) -> Readings:
    distance = visit.slider("How far out the added row is (0 for none)", range(31), 0)
    analysis = visit.analysis()
    scene, target, axis = analysis.scene, analysis.examples.target, analysis.scene.axes[0]
    found = analysis.result(classification.line_and_sigmoid, axis, analysis.examples, distance, 0.5)
    marks = [Mark(y=0.5, label="threshold")]
    if found.far is not None:
        marks.append(Mark(found.far, 1.0, "added", WRONG))
    line_chart(
        {"line": found.line, "sigmoid": found.sigmoid},
        Scale(f"x: {axis.title}"),
        Scale(f"y: 1 if {target.name} = {target.positive}", (-0.3, 1.3)),
        [WRONG, EXACT],
        HEIGHT + 30,
        marks=marks,
        points=Picture(scene, axis).points,
    ).show("A line and a sigmoid through the 0s and 1s.")
    st.caption(sentences(found.finding, scene.note))
    return {}


def sigmoid(visit: Visit) -> Readings:
    analysis = visit.analysis()
    x, picture = _pick_value(visit, analysis.scene.axes[0]), analysis.picture
    readings = classes.squashed(analysis.exact.solution.coefficients, x)
    z, p = readings["z"], readings["p"]
    left, right = st.columns(2)
    with left:
        line_chart(
            {"sigmoid": classes.sigmoid_curve(z)},
            Scale("score z"),
            Scale("g(z)", (-0.12, 1.12)),
            EXACT,
            HEIGHT,
            marks=[Mark(x=0), Mark(y=0.5), Mark(z, p, number(p, 2), OWN)],
        ).show("The sigmoid, with this score marked.")
    with right:
        marks = [Mark(x, p, "", OWN)]
        fit_chart(picture, picture.shape(analysis.exact), height=HEIGHT, marks=marks).show(
            "The probability along the feature, with the rows."
        )
    _remark(analysis)
    return readings


def _show_boundary(analysis: Analysis) -> int:
    """Returns the number of rows that it gets wrong."""
    scene, model, picture = analysis.scene, analysis.exact, analysis.picture
    across, up = picture.axes
    shades, shape = scene.probabilities(model, across, up), picture.shape(model)
    with st.container(width=2 * HEIGHT):
        fit_chart(
            picture,
            shape,
            height=HEIGHT + 60,
            mistakes=picture.mistakes(model),
            probabilities=shades,
        ).show(f"{picture.description}, with the mistakes ringed.")
    found = analysis.result(classification.confusion, analysis.problem, picture.threshold)
    label = quote(analysis.examples.target.positive)
    mistakes = (
        f"It wrongly says {label} in {count(found.false_positives, 'row')}, and fails to say it "
        f"in {found.false_negatives:,}."
    )
    _remark(analysis, mistakes, picture.why_unseen(shape))
    return found.wrong


def threshold(visit: Visit) -> Readings:
    visit.sandbox.settings.setdefault("threshold", 0.5)
    visit.setting("threshold", "Threshold", CHANCES[1:-1])
    analysis = visit.analysis()
    _show_boundary(analysis)
    return dict(zip(("b", "w1", "w2"), analysis.exact.coefficients, strict=True))


def curved_boundary(visit: Visit) -> Readings:
    degree = visit.setting("degree", "Degree", range(1, 9))
    return {"degree": degree, "wrong": _show_boundary(visit.analysis())}


def log_loss(visit: Visit) -> Readings:
    analysis = visit.analysis()
    prediction = f"{analysis.notation.model}(x)"
    p = visit.slider(f"Prediction {prediction}", CHANCES, 0.8)
    readings = classes.both_losses(p)
    losses = [readings["if_0"], readings["if_1"]]
    line_chart(
        {f"if y = {y}": classification.loss_curve(y) for y in (0, 1)},
        Scale(f"{prediction}: the probability that y = 1", (0, 1)),
        Scale("loss of one row", from_zero=True),
        CLASS_COLOURS,
        HEIGHT + 30,
        marks=[Mark(p, loss, number(loss, 3), CLASS_COLOURS[y]) for y, loss in enumerate(losses)],
    ).show("Log loss is near 0 when sure and right, and soars when sure and wrong.")
    _remark(
        analysis, analysis.result(classification.loss_finding, analysis.problem, analysis.scene)
    )
    return readings | {"J": analysis.exact.cost}


def two_costs(visit: Visit) -> Readings:
    analysis = visit.analysis()
    weight = analysis.parameters[1]
    w = visit.slider(f"Weight {weight}", list(classes.WEIGHTS), 0)
    both = analysis.result(classes.two_costs, analysis.problem)
    titles = ("Squared error on the sigmoid", "Log loss")
    for column, title, cost in zip(st.columns(2), titles, both, strict=True):
        J, slope = cost.at(w)
        with column:
            st.markdown(f"**{title}:** the slope is {number(slope, 2)}")
            line_chart(
                {"cost": cost.curve, "tangent": cost.tangent(w)},
                Scale(f"weight {weight}", (classes.WEIGHTS[0], classes.WEIGHTS[-1]), roomy=True),
                Scale("cost J", (0, cost.costs.max()), roomy=True),
                [EXACT, OWN],
                HEIGHT,
                marks=[Mark(w, J, "", OWN)],
            ).show(f"{title} against the weight, with its tangent.")
    st.caption("The feature is scaled to z-scores, and the intercept is held at 0.")
    return {}


def one_against_all(visit: Visit) -> Readings:
    analysis = visit.analysis()
    scene, fit = analysis.scene, analysis.fit
    assert isinstance(fit, OneVsAll)
    with st.container(horizontal=True, gap="large"):
        x, held = (_pick_value(visit, axis) for axis in scene.axes)
    winner, p = classes.winner_at(fit, scene, x, held)
    line_chart(
        classes.class_curves(fit, scene, held),
        Scale(scene.axes[0].title, scene.axes[0].ends),
        Scale("probability of that class", (0, 1.15)),
        MANY_CLASS_COLOURS,
        HEIGHT + 50,
        marks=[Mark(x=x), Mark(x, p, winner, OWN)],
    ).show("Each class's probability along the first feature.")
    st.caption("The diamond is on the highest curve. Each model has a small penalty, λ = 1.")
    return {"winner": quote(winner), "p": p}


def solvers(visit: Visit) -> Readings:
    with st.container(horizontal=True, gap="large"):
        m = visit.slider("Rows m", [10**power for power in range(2, 8)], 100_000)
        steps = visit.slider("Steps of descent k", [10**power for power in range(1, 6)], 10_000)
    even, (descent, exact) = classes.break_even(m, steps), classes.multiplications(m, steps)
    line_chart(
        {"gradient descent": descent, "normal equation": exact},
        Scale.of_decades("features n"),
        Scale("multiplications", kind="log", ticks=[10.0**power for power in range(0, 22, 3)]),
        [DESCENT, EXACT],
        HEIGHT + 30,
        marks=[Mark(x=even, label="level here")],
    ).show("The work of each solver, against the number of features. Lower is quicker.")
    st.caption("The lower line is the quicker. 1e+9 is short for a 1 with nine zeros.")
    return {"even": even, "n": len(visit.analysis().examples.encoder.names)}
