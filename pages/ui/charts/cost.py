"""The cost: against the steps of a descent, and as a contour map."""

import numpy as np

from core import Problem
from core.teaching.pictures.contours import Columns
from core.teaching.pictures.landscape import Landscape

from .base import (
    DASHED,
    DESCENT,
    EXACT,
    GREY,
    Spec,
    axis,
    chart,
    field,
    labels,
    layer,
    lines,
    rule,
    size_axis,
    steps_axis,
)


def minimum_marks(problem: Problem, costs: np.ndarray) -> tuple[list[Spec], Columns, Spec]:
    """The exact minimum as a labelled line, and an axis that holds it and the `costs`."""
    lowest = problem.exact.cost
    shown = problem.exact.status == "converged"
    if lowest < 1e-14 * costs.max():  # A perfect fit: zero has no place on a log scale.
        lowest = 0.0
    level = {"y": np.full(int(shown), lowest), "name": np.full(int(shown), "exact minimum")}
    text = labels("minimum", color=EXACT, align="left", baseline="top", dx=4, dy=3)
    text["encoding"]["x"] = {"value": 0}
    marks = [rule("minimum", "y", color=EXACT, strokeDash=DASHED, strokeWidth=1.5), text]
    return marks, level, size_axis("cost J", np.append(costs, level["y"]))


def cost_chart(
    problem: Problem, curve: Columns, over: list[Spec] | None = None, height: int = 220
) -> tuple[Spec, dict[str, Columns]]:
    marks, level, y_axis = minimum_marks(problem, curve["y"])
    line = layer("costs", "line", color=DESCENT, strokeWidth=2.5)
    spec = chart([line, *marks, *(over or [])], steps_axis(curve["x"][-1]), y_axis, height)
    return spec, {"costs": curve, "minimum": level}


def parameter_title(problem: Problem, names: list[str], j: int) -> str:
    """A parameter with its units, as descent sees it."""
    output = problem.examples.target.name if problem.is_linear else "z"
    if j == 0:
        centred = problem.scaling in ("zscore", "mean")
        return f"{names[0]}: {output} at {'the mean x' if centred else 'x = 0'}"
    unit = {"zscore": "σ of ", "mean": "range of ", "max": "max of ", "none": ""}[problem.scaling]
    return f"{names[j]}: {output} per {unit}{problem.design.names[j - 1]}"


def contour_chart(
    landscape: Landscape, names: list[str], over: list[Spec], height: int = 280
) -> tuple[Spec, dict[str, Columns]]:
    x_axis, y_axis = (
        axis(parameter_title(landscape.problem, names, j), ends)
        for j, ends in zip(landscape.pair, landscape.window, strict=True)
    )
    layers = [
        lines("contours", color=GREY, strokeWidth=1, opacity=0.6),
        *over,
        layer("lowest", "point", color=EXACT, shape="cross", filled=True, size=130, opacity=1),
    ]
    lowest = {"x": landscape.lowest[:1], "y": landscape.lowest[1:]}
    return chart(layers, x_axis, y_axis, height), {"contours": landscape.contours, "lowest": lowest}


def path_marks(data: str = "path") -> list[Spec]:
    return [
        layer(data, "line", {"order": field("order")}, color=DESCENT, strokeWidth=2),
        layer(data, "circle", color=DESCENT, size=22, opacity=1),
    ]
