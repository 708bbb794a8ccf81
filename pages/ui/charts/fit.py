"""A model against its data: a curve, a decision boundary, or predicted against actual."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from core.teaching.pictures.contours import Columns
from core.teaching.pictures.picture import Picture
from core.teaching.pictures.scene import padded

from .colours import CLASS_COLOURS, DASHED, EXACT, GREY, WRONG
from .figure import Data, Figure, Plane, Scale, blank
from .library import alt
from .marks import Mark, cells, lines, mark_data, mark_layers, rows


def _fit_layers(plane: Plane) -> list[alt.Chart]:
    legend, names, size = alt.Legend(columns=2), blank("classes"), blank("size")
    return [
        cells(plane, [CLASS_COLOURS[0], "#BBBBBB", CLASS_COLOURS[1]]),
        lines(plane, "refits").mark_line(color=EXACT, strokeWidth=1, opacity=0.3, clip=True),
        plane.at("diagonal").mark_line(color=GREY, strokeWidth=1, clip=True),
        rows(plane).mark_circle(color=GREY, size=size, opacity=0.75, clip=True),
        rows(plane, "classes")
        .mark_point(filled=True, size=size, opacity=0.7, clip=True)
        .encode(
            alt.Color("name:N", legend=legend).scale(domain=names, range=CLASS_COLOURS),
            alt.Shape("name:N", legend=legend).scale(domain=names, range=["circle", "triangle-up"]),
        ),
        lines(plane, "curve").mark_line(color=EXACT, strokeDash=DASHED, strokeWidth=2.5, clip=True),
        rows(plane, "predictions")
        .transform_calculate(tip="datum.tip + ' · predicted: ' + format(datum.y, ',.5~r')")
        .mark_circle(color=EXACT, size=34, opacity=0.6, clip=True),
        rows(plane, "mistakes").mark_point(color=WRONG, size=130, strokeWidth=1.2, clip=True),
        *mark_layers(plane),
    ]


def fit_chart(
    picture: Picture,
    shape: Columns,
    height: int = 280,
    *,
    marks: Sequence[Mark] = (),
    mistakes: Columns | None = None,
    probabilities: Columns | None = None,
    refits: Columns | None = None,
) -> Figure:
    """The data, with the exact fit's `shape` over it."""
    target, y = picture.scene.examples.target, picture.scene.y
    if target.labels and not picture.up:
        marks = [Mark(y=picture.threshold, label="threshold"), *marks]
    extras = {"mistakes": mistakes, "cells": probabilities, "refits": refits}
    data = {
        "curve" if picture.across else "predictions": shape,
        **{name: columns for name, columns in extras.items() if columns},
        **mark_data(marks),
    }
    heights = [mark.y for mark in marks if mark.y is not None]
    outcome = f"P({target.name} = {target.positive})" if target.labels else target.name
    outputs = padded(np.append(y, heights), 0.12)
    backdrop: Data
    if picture.across:
        across = Scale(picture.across.title, picture.across.ends)
        up = Scale(picture.up.title, picture.up.ends) if picture.up else Scale(outcome, outputs)
        backdrop = {"classes" if target.labels else "points": picture.points}
    else:
        ends = padded(y, 0.12)
        across, up = Scale(f"actual {target.name}", ends), Scale(f"predicted {outcome}", outputs)
        backdrop = {"diagonal": {"x": ends, "y": ends}}
    return Figure.of(
        _fit_layers,
        across,
        up,
        {**backdrop, **data},
        height,
        size=46 if len(y) < 150 else 24,
        classes=[target.negative, target.positive] if target.labels else None,
    )
