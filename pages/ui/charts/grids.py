"""Tables as pictures: a shaded cell for each pair of labels."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from core.common.wording import count, number
from core.teaching.pictures.choosing import Grid
from core.validation import ROUNDING

from .colours import EXACT, GREY, INK, PURPLE, WRONG
from .figure import Data, Figure, Plane, Scale
from .library import alt
from .marks import rows

# An error this many times the lowest gets half of the deepest shade.
HALF_SHADED = 1.1
MOST_LETTERS_ACROSS = 32


def _grid_layers(plane: Plane) -> list[alt.Chart]:
    label = plane.at("labels").mark_text(fontSize=13, fontWeight=600, color=INK)
    shade = alt.Opacity("p:Q").scale(domain=[0, 1], range=[0.04, 0.8]).legend(None)
    colour = alt.ExprRef("datum.colour")
    return [
        rows(plane, "squares").mark_rect(color=colour, cornerRadius=2).encode(shade),
        rows(plane, "outlines").mark_rect(filled=False, stroke=INK, strokeWidth=2),
        label.encode(text="label:N", tooltip="tip:N"),
    ]


def search_map(grid: Grid, yours: tuple[int, float], error_name: str) -> Figure:
    """The deeper the shade, the lower the error. The best has a star, and `yours` an outline."""

    def cell(degree: int, l2: float) -> dict[str, str]:
        error = grid.errors.validation[grid.degrees.index(degree), grid.l2s.index(l2)]
        score = f"{error_name} {number(error)}" if np.isfinite(error) else "no minimum"
        return {"x": number(l2), "y": str(degree), "tip": f"{grid.name(degree, l2)}: {score}"}

    ranked, errors = grid.errors.ranked.ravel(), grid.errors.validation.ravel()
    lowest = errors[ranked].min() + ROUNDING * grid.errors.baseline
    excess = np.where(ranked, np.maximum(errors / lowest - 1, 0), np.inf)
    cells = [cell(degree, l2) for degree in grid.degrees for l2 in grid.l2s]
    squares = {field: [each[field] for each in cells] for field in cells[0]}
    shade = np.where(ranked, 1 / (1 + excess / (HALF_SHADED - 1)), 0.2)
    data: Data = {
        "squares": {**squares, "p": shade, "colour": np.where(ranked, PURPLE, GREY)},
        "outlines": cell(*yours),
        "labels": cell(*grid.best) | {"label": "★"},
    }
    x = Scale("λ", kind="labels", labels=[number(l2) for l2 in grid.l2s], label_angle=0)
    y = Scale("degree", kind="labels", labels=[str(degree) for degree in grid.degrees[::-1]])
    return Figure.of(_grid_layers, x, y, data, 340)


def confusion_chart(counts: np.ndarray, classes: Sequence[str]) -> Figure:
    """Each true class is a line of cells, shaded by its share that went to each class."""
    truly, said = np.indices(counts.shape).reshape(2, -1)
    names, amounts = np.array(classes), counts.ravel()
    tips = [
        f"{count(amount, 'row')} of {classes[i]} classed as {classes[j]}"
        for amount, i, j in zip(amounts, truly, said, strict=True)
    ]
    cells = {"x": names[said], "y": names[truly], "tip": np.array(tips)}
    share = amounts / np.maximum(counts.sum(axis=1), 1)[truly]
    colours = np.where(truly == said, EXACT, np.where(amounts, WRONG, GREY))
    data: Data = {
        "squares": cells | {"p": np.sqrt(share), "colour": colours},
        "labels": cells | {"label": np.array([f"{n:,}" if n else "" for n in amounts])},
    }
    level = len(classes) * max(map(len, classes)) <= MOST_LETTERS_ACROSS
    x = Scale("said", kind="labels", labels=list(classes), label_angle=0 if level else None)
    y = Scale("really", kind="labels", labels=list(classes))
    return Figure.of(_grid_layers, x, y, data, max(280, 90 + 30 * len(classes)))
