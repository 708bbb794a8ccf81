"""The two charts that move in the browser with no rerun: the replay, and fitting by hand."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from core import Descent
from core.common.wording import number
from core.teaching.pictures.contours import stack
from core.teaching.pictures.landscape import Landscape
from core.teaching.pictures.paths import frames
from core.teaching.pictures.picture import Picture
from core.teaching.pictures.worked import hand_fit

from .colours import DASHED, DESCENT, EXACT, TEAL
from .cost import contour_layers, contour_parts, cost_scale
from .figure import Data, Figure, Plane, Scale, blank, named
from .fit import data_layers, model_layers, over_data
from .marks import lines, mark_data, mark_layers

# Written as plain Vega: Altair has no way to say that a parameter moves itself.
Parameter = dict[str, Any]

MILLISECONDS_PER_FRAME = 160
NOW, SO_FAR = "datum.frame == frame", "datum.frame <= frame"
GUESS = "b + w * datum.u"
# The cost of all the rows, from the bowl's lowest point and its curvature.
HAND_COST = (
    "datum.J + pow(datum.r11 * (b - datum.b) + datum.r12 * (w - datum.w), 2) / 2"
    " + pow(datum.r22 * (w - datum.w), 2) / 2"
)


def _panels(figures: Sequence[Figure], width: int, parameters: list[Parameter]) -> Figure:
    """Charts that share controls. They sit in a row, and wrap on a narrow screen."""
    spec = {
        # Without this name (which is never fetched) the browser takes a `concat` for plain Vega.
        "$schema": alt.SCHEMA_URL,
        "concat": [{**figure.spec, "width": width} for figure in figures],
        "columns": {"signal": f"max(1, floor(containerSize()[0] / {width + 62}))"},
        "spacing": 16,
        "autosize": {"type": "pad"},
        "resolve": {"scale": {"color": "independent", "shape": "independent"}},
        "params": parameters,
    }
    return Figure(spec, {name: columns for f in figures for name, columns in f.data.items()})


def _readout(data: str, colour: str) -> alt.Chart:
    """A line of `text` above the chart's top left corner."""
    text = named(data).mark_text(color=colour, align="left", x=0, y=-10, size=14, fontWeight=600)
    return text.encode(text="text:N")


def _with_start(picture: Picture) -> list[float]:
    """Room for the flat line at θ = 0, unless that would squash the data."""
    y = picture.scene.y
    return [0.0] if np.abs(y).max() < 10 * np.ptp(y) else []


def _replayed_fit(plane: Plane) -> list[alt.Chart]:
    goal = lines(plane, "goal").mark_line(color=EXACT, strokeDash=DASHED, size=1.5, clip=True)
    moving = [layer.transform_filter(NOW) for layer in model_layers(plane)]
    return [*data_layers(plane), goal, *moving]


def _replayed_path(plane: Plane) -> list[alt.Chart]:
    trail = plane.at("trail").transform_filter(SO_FAR)
    return [
        trail.mark_line(color=DESCENT, strokeWidth=2, clip=True).encode(order="frame:Q"),
        trail.mark_circle(color=DESCENT, size=22, opacity=1, clip=True),
        trail.transform_filter(NOW).mark_circle(color=DESCENT, size=120, opacity=1, clip=True),
        *contour_layers(plane),
    ]


def _replayed_cost(plane: Plane) -> list[alt.Chart]:
    return [
        plane.at("costs").mark_line(color=DESCENT, strokeWidth=2.5),
        *mark_layers(plane),
        plane.at("costs").transform_filter(NOW).mark_circle(color=DESCENT, size=120, opacity=1),
        _readout("costs", DESCENT).transform_filter(NOW),
    ]


def _player(last: int) -> list[Parameter]:
    def clicked(name: str) -> dict[str, str]:
        return {"source": "window", "type": "click", "filter": f"event.target.name == '{name}'"}

    def button(name: str, text: str) -> Parameter:
        return {"name": name, "value": text, "bind": {"input": "button", "name": text}}

    tick = {"type": "timer", "throttle": MILLISECONDS_PER_FRAME}
    play = button("play", "Play") | {
        "on": [
            {"events": clicked("play"), "update": "play == 'Play' ? 'Pause' : 'Play'"},
            {"events": [clicked("back"), clicked("forward")], "update": "'Play'"},
            {"events": tick, "update": f"frame == {last} ? 'Play' : play"},
        ]
    }
    frame = {
        "name": "frame",
        "value": 0,
        "bind": {"input": "range", "min": 0, "max": last, "step": 1, "name": "Scrub"},
        "on": [
            {"events": tick, "update": f"play == 'Pause' ? min(frame + 1, {last}) : frame"},
            {"events": clicked("play"), "update": f"frame == {last} ? 0 : frame"},
            {"events": clicked("back"), "update": "max(frame - 1, 0)"},
            {"events": clicked("forward"), "update": f"min(frame + 1, {last})"},
        ],
    }
    return [play, button("back", "Back"), button("forward", "Step"), frame]


def replay_chart(
    picture: Picture, landscape: Landscape, descent: Descent, names: Sequence[str]
) -> Figure:
    problem = landscape.problem
    steps, thetas, models = frames(descent)
    costs, index = descent.run.costs[steps], np.arange(len(steps))

    shapes = [picture.shape(model, 60) | {"frame": np.array(i)} for i, model in enumerate(models)]
    film = stack(shapes, *shapes[0])
    if picture.across:
        moving = {"curve": film, "goal": picture.shape(problem.exact, 60)}
    else:  # Each row's whole tip, in every frame, would be megabytes.
        names_only = [tip.partition(" · ")[0] for tip in picture.points["tip"]]
        moving = {"predictions": film | {"tip": np.tile(names_only, len(shapes))}}
    fit = over_data(_replayed_fit, picture, moving, DESCENT, 250, _with_start(picture))

    x, y, data = contour_parts(landscape, names)
    trail = landscape.project(thetas) | {"frame": index}
    path = Figure.of(_replayed_path, x, y, {**data, "trail": trail}, 250)

    captions = [f"step {k:,}:  J = {number(J, 5)}" for k, J in zip(steps, costs, strict=True)]
    y, marks = cost_scale(costs, problem)
    data = {"costs": {"x": steps, "y": costs, "frame": index, "text": captions}, **mark_data(marks)}
    cost = Figure.of(_replayed_cost, Scale.of_steps(steps[-1]), y, data, 250)
    return _panels([fit, path, cost], 270, _player(len(steps) - 1))


def _hand_line(plane: Plane) -> list[alt.Chart]:
    reading = (
        "datum.w_name + ' = ' + format(w, ',.5~g') + ',  ' + datum.b_name + ' = '"
        f" + format(b, ',.5~g') + ',  J = ' + format({HAND_COST}, ',.5~g')"
    )
    misses = plane.at("misses").transform_calculate(guess=GUESS).encode(y2="guess")
    line = plane.at("ends").transform_calculate(y=GUESS)
    return [
        misses.mark_rule(color=blank("colour"), opacity=0.5, clip=True),
        *data_layers(plane),
        line.mark_line(color=blank("colour"), strokeWidth=2.5, clip=True),
        _readout("bowl", TEAL).transform_calculate(text=reading),
    ]


def _hand_map(plane: Plane) -> list[alt.Chart]:
    start = alt.selection_point("start", fields=["mid_x", "mid_y"], toggle=False)
    yours = plane.at("bowl").transform_calculate(x="w", y="b")
    starts = plane.at("starts").encode(x2="x2", y2="y2").add_params(start)
    return [
        *contour_layers(plane),
        yours.mark_point(color=TEAL, shape="diamond", filled=True, size=170, opacity=1, clip=True),
        starts.mark_rect(opacity=0, cursor="crosshair"),
    ]


def _slider(name: str, label: str, ends: np.ndarray) -> Parameter:
    step = 10.0 ** np.floor(np.log10((ends[1] - ends[0]) / 150))
    least, greatest = np.ceil(ends[0] / step) * step, np.floor(ends[1] / step) * step
    bounds = {"min": float(f"{least:.6g}"), "max": float(f"{greatest:.6g}"), "step": step}
    return {"name": name, "value": 0, "bind": {"input": "range", "name": label} | bounds}


def hand_fit_chart(
    picture: Picture, landscape: Landscape, descent: Descent, names: Sequence[str]
) -> Figure:
    """Clicking its map selects a `start`, with the fields mid_x and mid_y."""
    b, w = names
    misses, ends, bowl = hand_fit(landscape.problem, picture.scene, picture.axes[0])
    line: Data = {"misses": misses, "ends": ends, "bowl": {**bowl, "b_name": b, "w_name": w}}
    fit = over_data(_hand_line, picture, line, TEAL, 280, _with_start(picture))

    x, y, data = contour_parts(landscape, names)
    path = landscape.project(frames(descent)[1])
    data = {**data, "path": path, "starts": landscape.cells(), "bowl": line["bowl"]}
    sliders = [_slider("w", w, landscape.window[0]), _slider("b", b, landscape.window[1])]
    return _panels([fit, Figure.of(_hand_map, x, y, data, 280)], 285, sliders)
