"""Logistic regression's own pictures: probabilities, thresholds and losses."""

import numpy as np
import streamlit as st

from core import DataError
from core.metrics import Confusion, roc_curve
from core.pictures import classification
from core.pictures.scene import Axis, padded
from core.wording import count, number, quote

from ..bench import Bench
from ..charts import base
from ..charts.fit import Picture
from ..widgets import facts_html, notice, percent, remembered, table_html

CANVAS = {"usermeta": {"embedOptions": {"renderer": "canvas"}}}  # Many cells draw faster so.


def _pick_axis(bench: Bench, label: str, besides: Axis | None = None) -> Axis:
    axes = {axis.name: axis for axis in bench.scene.axes if axis is not besides}
    if not axes:
        raise DataError("This picture needs a number or a date among the features. Add one.")
    if len(axes) == 1:
        return next(iter(axes.values()))
    return axes[
        st.selectbox(label, width=320, **remembered(f"{label}.{bench.choices.key}", list(axes)))
    ]


def _one_feature(bench: Bench, axis: Axis) -> tuple[np.ndarray, np.ndarray]:
    known = np.isfinite(axis.values)
    x, y = axis.values[known], bench.scene.y[known]
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        raise DataError(
            "This picture needs a feature that varies, and both classes among the plotted rows."
        )
    return x, y


def _cells(data: str, colours: list[str], title: str) -> base.Spec:
    scale = {
        "domain": np.linspace(0, 1, len(colours)).tolist(),
        "range": colours,
        "interpolate": "rgb",
    }
    legend = (
        {"title": title, "gradientLength": 120, "format": ".1f", "tickCount": 2} if title else None
    )
    fill = base.field("p", scale=scale, legend=legend)
    return base.layer(
        data, "rect", {"x2": {"field": "x2"}, "y2": {"field": "y2"}, "fill": fill}, opacity=0.35
    )


def probabilities(bench: Bench) -> None:
    scene, model, target = bench.scene, bench.exact, bench.examples.target
    stage, controls = st.container(), st.container(horizontal=True)
    with controls:
        across = _pick_axis(bench, "Across")
        up = _pick_axis(bench, "Up", across) if len(scene.axes) > 1 else None
    pictures = [Picture(scene, across), *([Picture(scene, across, up)] if up else [])]
    for column, picture in zip(stage.columns(len(pictures)), pictures, strict=True):
        rings, mistakes = picture.mistakes(model)
        data = picture.backdrop() | {"fit": picture.shape(model), "mistakes": mistakes}
        if picture.up:
            shades = [base.CLASS_COLOURS[0], "#BBBBBB", base.CLASS_COLOURS[1]]
            under, data["cells"] = (
                _cells("cells", shades, ""),
                scene.probabilities(model, across, picture.up),
            )
        else:
            under, data["half"] = (
                base.rule("half", "y", color=base.GREY, strokeDash=[2, 3]),
                {"y": np.array(0.5)},
            )
        spec = picture.chart(
            [picture.marks("fit", base.EXACT, strokeDash=base.DASHED), rings], [under], 400
        )
        with column:
            base.draw(spec | CANVAS, data, f"{picture.description}, with the mistakes ringed.")
    wrong = int(scene.misclassified(model).sum())
    with stage:
        notice(
            f"The exact fit gets {wrong:,} of these {count(len(scene.y), 'row')} wrong; they are"
            f" ringed. Where the probability of {quote(target.positive)} passes 0.5, the prediction"
            " flips."
        )
    sliced = (
        " Features that a picture does not show are held at typical values, so a row can look to be"
        " on the wrong side and still be right."
    )
    shading = " The stronger the shade, the surer the model is of that colour's class." * bool(up)
    st.caption(
        "The dashed line is the exact"
        f" fit.{shading}{sliced * pictures[0].is_slice}{bench.plot_note}"
    )


def threshold(bench: Bench) -> None:
    target, y = bench.examples.target, bench.examples.y

    def score() -> tuple[np.ndarray, dict[str, np.ndarray]]:
        z = bench.problem.scores(bench.exact)
        x, recall = roc_curve(z, y)
        return bench.exact.output(z), {"x": x, "y": recall, "order": np.arange(len(x))}

    probability, roc = bench.by_problem.keep("roc", score)
    cut = st.slider(
        f"Predict {quote(target.positive)} when its probability is at least",
        0.0,
        1.0,
        0.5,
        0.01,
        key="threshold",
    )
    c = Confusion.of(probability, y, cut)
    story = (
        f"At {cut:.2f}, the model finds {percent(c.recall)} of the {quote(target.positive)} rows,"
        f" at the price of {count(c.false_positives, 'false alarm')}. A lower threshold raises"
        " both."
    )
    left, right = st.columns(2)
    with left:
        layers = [
            base.layer("chance", "line", color=base.GREY, strokeWidth=1),
            base.layer(
                "roc",
                "line",
                {"order": base.field("order")},
                color=base.EXACT,
                strokeWidth=2.5,
                clip=False,
            ),
            base.layer("now", "circle", color=base.WRONG, size=150, opacity=1, clip=False),
        ]
        spec = base.chart(
            layers, base.axis("false alarm rate", (0, 1)), base.axis("recall", (0, 1)), 320
        )
        data = {
            "chance": {"x": [0.0, 1.0], "y": [0.0, 1.0]},
            "roc": roc,
            "now": {"x": c.false_alarm_rate, "y": c.recall},
        }
        base.draw(spec, data, "The ROC curve, with this threshold marked.")
    with right:
        rows = [
            [
                f"Really {target.positive}",
                f"{c.true_positives:,} found",
                f"{c.false_negatives:,} missed",
            ],
            [
                f"Really {target.negative}",
                count(c.false_positives, "false alarm"),
                f"{c.true_negatives:,} right",
            ],
        ]
        heads = ["Confusion matrix", f"Said {target.positive}", f"Said {target.negative}"]
        rates = {"Accuracy": c.accuracy, "Precision": c.precision, "Recall": c.recall}
        facts = {name: percent(rate) for name, rate in rates.items()} | {"F1": number(c.f1, 3)}
        st.html(table_html(heads, rows) + facts_html(facts))
    notice(story)
    st.caption(
        "The ROC curve traces every threshold, and the dot is yours. The diagonal is guessing, and "
        f"the area under the curve, the AUC, is {number(bench.metrics(bench.exact)['AUC'], 3)}."
    )


def losses(bench: Bench) -> None:
    target = bench.examples.target
    classes = [f"really {target.negative}", f"really {target.positive}"]
    curves = classification.loss_curves()
    curves["name"] = np.array(classes)[curves.pop("class")]
    line = base.layer("loss", "line", base.series(classes, base.CLASS_COLOURS), strokeWidth=2.5)
    spec = base.chart(
        [line],
        base.axis(f"predicted P({target.positive})", (0, 1)),
        base.axis("log loss of one row"),
        340,
    )
    base.draw(
        spec,
        {"loss": curves},
        "Log loss is near 0 when confidently right, and soars when confidently wrong.",
    )
    each = bench.problem.cost.loss.each(bench.exact.scores(bench.scene.values), bench.scene.y)
    notice(
        "A confident mistake costs without limit. Here the typical row costs"
        f" {number(np.median(each), 2)}, and the worst costs"
        f" {number(each.max(), 3)}.{bench.plot_note}"
    )


def surfaces(bench: Bench) -> None:
    stage, axis = st.container(), _pick_axis(bench, "Feature")
    both = bench.by_data.get(
        "surfaces", axis.name, lambda: classification.loss_surfaces(*_one_feature(bench, axis))
    )
    b, w = bench.notation.names(2)
    titles = ("Squared error on the sigmoid", "Log loss")
    for column, title, surface in zip(stage.columns(2), titles, both, strict=True):
        layers = [
            _cells("cells", ["#BBBBBB00", "#6B5BD2"], ""),
            base.lines("lines", color=base.GREY, strokeWidth=1),
            base.layer(
                "lowest", "point", color=base.EXACT, shape="cross", filled=True, size=130, opacity=1
            ),
        ]
        ends = surface.cells["x"].min(), surface.cells["x2"].max()
        spec = base.chart(
            layers,
            base.axis(f"{w}: z per σ of {axis.title}", ends),
            base.axis(f"{b}: z at the mean x", ends),
            360,
        )
        with column:
            st.markdown(f"**{title}**")
            data = {"cells": surface.cells, "lines": surface.lines, "lowest": surface.lowest}
            base.draw(
                spec | CANVAS,
                data,
                f"{title} over {w} and {b}; {percent(surface.flat)} of it is flat.",
            )
    with stage:
        notice(
            f"{percent(both[0].flat)} of the squared error surface is a nearly flat shelf, where"
            f" descent would stall. For log loss it is {percent(both[1].flat)}: one convex bowl,"
            " which slopes home."
        )
    st.caption(
        f"A sigmoid on {quote(axis.name)} alone. A deeper shade is a higher cost, and the cross is"
        f" the lowest.{bench.plot_note}"
    )


def why_not_a_line(bench: Bench) -> None:
    target = bench.examples.target
    distance = st.slider(
        f"Add one obvious {quote(target.positive)} row, this many data-widths out",
        0,
        30,
        0,
        key="far point",
    )
    stage, axis = st.container(), _pick_axis(bench, "Feature")
    x, y = _one_feature(bench, axis)
    far, (line, sigmoid) = classification.line_and_sigmoid(x, y, distance)
    near_line, near_sigmoid = classification.line_and_sigmoid(x, y, 0)[1]
    least, greatest = line.curve["y"].min(), line.curve["y"].max()
    story = (
        f"The far row moves the line's 0.5 crossing from {number(near_line.crossing)} to"
        f" {number(line.crossing)}, and its mistakes from {near_line.wrong} to {line.wrong}. The"
        f" sigmoid's goes from {number(near_sigmoid.crossing)} to {number(sigmoid.crossing)}."
        if distance
        else f"The line predicts from {number(least, 2)} to {number(greatest, 2)}"
        + (", which no probability can be." if least < 0 or greatest > 1 else " here.")
        + " Now move the slider to add one far row."
    )
    names = ["least squares line", "sigmoid"]
    curves = {k: np.append(line.curve[k], sigmoid.curve[k]) for k in "xy"} | {
        "name": np.repeat(names, len(line.curve["x"]))
    }
    layers = [
        base.rule("half", "y", color=base.GREY, strokeDash=[2, 3]),
        base.layer("points", "circle", color=base.GREY, size=34, opacity=0.6),
        base.layer(
            "far", "point", color=base.WRONG, shape="diamond", filled=True, size=170, opacity=1
        ),
        base.layer("curves", "line", base.series(names, [base.WRONG, base.EXACT]), strokeWidth=2.5),
    ]
    x_axis = base.axis(axis.title, nice=False)
    spec = base.chart(
        layers, x_axis, base.axis(f"{target.name} = {target.positive}", padded(y, 0.3)), 380
    )
    with stage:
        base.draw(
            spec,
            {"half": {"y": 0.5}, "points": {"x": x, "y": y}, "far": far, "curves": curves},
            "A least squares line and a sigmoid through the labels.",
        )
        notice(story)
    st.caption(
        f"Both use {quote(axis.name)} alone. The fewer the rows, the more one of them"
        f" matters.{bench.plot_note}"
    )
