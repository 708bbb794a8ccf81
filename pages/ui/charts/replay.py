"""The descent as a film. It plays in the browser, with no rerun."""

import numpy as np

from core import Model
from core.common.wording import number
from core.teaching.pictures.contours import stack
from core.teaching.pictures.landscape import Landscape
from core.teaching.pictures.paths import frames

from .base import DASHED, DESCENT, EXACT, Data, Spec, layer, panels, readout, where
from .cost import contour_chart, cost_chart, path_marks
from .fit import Picture

MILLISECONDS_PER_FRAME = 160
NOW, SO_FAR = "datum.frame == frame", "datum.order <= frame"


def _clicked(name: str) -> Spec:
    return {"source": "window", "type": "click", "filter": f"event.target.name == '{name}'"}


def _button(name: str, text: str) -> Spec:
    return {"name": name, "value": text, "bind": {"input": "button", "name": text}}


def _controls(last: int) -> list[Spec]:
    """Vega-Lite passes `on` handlers through to Vega, which is how a parameter moves itself."""
    tick = {"type": "timer", "throttle": MILLISECONDS_PER_FRAME}
    play = _button("play", "Play") | {
        "on": [
            {"events": _clicked("play"), "update": "play == 'Play' ? 'Pause' : 'Play'"},
            {"events": [_clicked("back"), _clicked("forward")], "update": "'Play'"},
            {"events": tick, "update": f"frame == {last} ? 'Play' : play"},
        ]
    }
    frame = {
        "name": "frame",
        "value": 0,
        "bind": {"input": "range", "min": 0, "max": last, "step": 1, "name": "Scrub"},
        "on": [
            {"events": tick, "update": f"play == 'Pause' ? min(frame + 1, {last}) : frame"},
            {"events": _clicked("play"), "update": f"frame == {last} ? 0 : frame"},
            {"events": _clicked("back"), "update": "max(frame - 1, 0)"},
            {"events": _clicked("forward"), "update": f"min(frame + 1, {last})"},
        ],
    }
    return [play, _button("back", "Back"), _button("forward", "Step"), frame]


def replay_chart(
    picture: Picture, landscape: Landscape, descent: Model, names: list[str]
) -> tuple[Spec, Data]:
    assert descent.run is not None
    problem = landscape.problem
    steps, thetas, models = frames(descent)
    costs, index = descent.run.costs[steps], np.arange(len(steps))
    shapes = [
        picture.shape(model, 60) | {"frame": np.array(i)}
        for i, model in zip(index, models, strict=True)
    ]
    captions = [f"step {k:,}:  J = {number(J, 5)}" for k, J in zip(steps, costs, strict=True)]

    goal = [picture.marks("goal", EXACT, strokeDash=DASHED, strokeWidth=1.5)] * bool(picture.across)
    fit = picture.chart(
        [*goal, where(picture.marks("fit", DESCENT), NOW)], height=250, from_zero=True
    )
    here = where(layer("path", "circle", color=DESCENT, size=120, opacity=1), NOW)
    trail = [where(marks, SO_FAR) for marks in path_marks()]
    contours, map_data = contour_chart(landscape, names, [*trail, here], height=250)
    dot = where(layer("costs", "circle", color=DESCENT, size=120, opacity=1, clip=False), NOW)
    caption = where(readout("costs", DESCENT), NOW)
    curve = {"x": steps, "y": costs, "frame": index, "text": np.array(captions)}
    cost, cost_data = cost_chart(problem, curve, [dot, caption], height=250)

    data = picture.backdrop() | map_data | cost_data
    data["fit"] = stack(shapes, *shapes[0])
    data["path"] = landscape.project(thetas) | {"frame": index}
    if goal:
        data["goal"] = picture.shape(problem.exact, 60)
    return panels([fit, contours, cost], params=_controls(len(steps) - 1)), data
