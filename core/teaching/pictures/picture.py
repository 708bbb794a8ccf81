"""One way to look at a model against its data, with each point named."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...common.arrays import Rows
from ...common.lazy import lazy
from ...common.wording import number
from ...solving.model import Model
from .contours import Columns
from .scene import Axis, Scene, padded

MOST_TIP_COLUMNS, LONGEST_TIP_TEXT = 4, 40


@dataclass(frozen=True, eq=False)
class Picture:
    """Two axes give a decision boundary, one a curve, and none predicted against actual."""

    scene: Scene
    across: Axis | None = None
    up: Axis | None = None

    @classmethod
    def of(cls, scene: Scene) -> "Picture":
        if scene.examples.target.labels:
            return cls(scene, *scene.axes[:2])
        return cls(scene, scene.axes[0]) if scene.is_whole(1) else cls(scene)

    @property
    def axes(self) -> list[Axis]:
        return [axis for axis in (self.across, self.up) if axis]

    @property
    def is_slice(self) -> bool:
        return bool(self.axes) and not self.scene.is_whole(len(self.axes))

    @property
    def description(self) -> str:
        target = self.scene.examples.target.name
        if self.across and self.up:
            return f"Decision boundary over {self.across.name} and {self.up.name}"
        if self.across:
            return f"Fit of {target} against {self.across.name}"
        return f"Predicted against actual {target}"

    @lazy
    def tips(self) -> np.ndarray:
        scene, examples = self.scene, self.scene.examples
        features = [*self.axes, *scene.axes, *examples.encoder.features]
        columns = dict.fromkeys(f.name for f in features if f.name in scene.frame)
        shown = [*list(columns)[:MOST_TIP_COLUMNS], examples.target.name]
        return row_tips(scene.frame, examples.table_rows(scene.rows), shown)

    @lazy
    def row_names(self) -> np.ndarray:
        return row_tips(self.scene.frame, self.scene.examples.table_rows(self.scene.rows), [])

    @lazy
    def points(self) -> Columns:
        """The rows that have a place on these axes. `index` says which of the scene's each is."""
        scene, target = self.scene, self.scene.examples.target
        x = self.across.values if self.across else scene.y
        y = self.up.values if self.up else scene.y
        points = {"x": x, "y": y, "tip": self.tips, "index": np.arange(len(x))}
        if target.labels:
            points["name"] = np.where(scene.y == 1, target.positive, target.negative)
        return {field: column[np.isfinite(x) & np.isfinite(y)] for field, column in points.items()}

    def shape(self, model: Model, points: int = 120) -> Columns:
        """What a model adds to the picture."""
        if self.across and self.up:
            return self.scene.boundary(model, self.across, self.up)
        if self.across:
            curve = self.scene.curve(model, self.across, points)
            return curve | {"order": curve["x"], "line": np.zeros(len(curve["x"]))}
        return self.points | {"y": self.scene.outputs(model, self.scene.values)}

    def shows(self, shape: Columns) -> bool:
        """Whether enough of a model's shape is near the data to be seen."""
        low, high = padded(self.scene.y, 0.12)
        inside = np.isfinite(shape["y"]) if self.up else (low < shape["y"]) & (shape["y"] < high)
        return bool(inside.sum() > 0.03 * len(inside))

    def mistakes(self, model: Model) -> Columns:
        wrong = self.scene.misclassified(model)[self.points["index"]]
        return {field: column[wrong] for field, column in self.points.items()}


def row_tips(frame: pd.DataFrame, rows: Rows, columns: Iterable[str]) -> np.ndarray:
    """'Row 3 · size: 1.5 · price: 300' for each row, counted from 1 as the Data page does."""
    parts = [
        [f"{_short(name)}: {_cell(value)}" for value in frame[name].iloc[rows]]
        for name in dict.fromkeys(columns)
    ]
    heads = [f"Row {row + 1:,}" for row in rows]
    return np.array([" · ".join(cells) for cells in zip(heads, *parts, strict=True)], dtype=object)


def _cell(value: object) -> str:
    if pd.isna(value):
        return "blank"
    if isinstance(value, float):
        return number(value, 7)
    return _short(str(value).removesuffix(" 00:00:00"))


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_TIP_TEXT else text[: LONGEST_TIP_TEXT - 1] + "…"
