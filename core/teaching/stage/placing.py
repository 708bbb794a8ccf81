"""What a place in the data's picture means: cells of a row, or a line's θ."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...common.arrays import Matrix, Vector
from ...data.features import DAYS_IN, Date, Feature, Labels
from ...data.target import Target
from ..pictures.scene import Axis, Scene
from .window import Window

# A dragged value is rounded to a power of ten that is at most this share of its axis.
COARSEST = 4e-3

Cells = dict[str, float | str]


@dataclass(frozen=True, eq=False)
class Placing:
    """It holds no rows. `usual` is a typical case, and `line` the rows of X under the handles."""

    features: list[Feature]
    target: Target
    window: Window
    usual: Cells
    line: Matrix | None

    @classmethod
    def of(cls, scene: Scene, axes: list[Axis], window: Window, line: Matrix | None) -> "Placing":
        examples = scene.examples
        usual = {a.name: _cell(a.feature, a.mean, a.extent[1] - a.extent[0]) for a in scene.axes}
        for j, feature in enumerate(examples.encoder.features):
            if isinstance(feature, Labels):
                usual[feature.name] = examples.encoder.label(j, examples.typical[j])
        return cls([a.feature for a in axes], examples.target, window, usual, line)

    @property
    def additions(self) -> list[str | None]:
        """The class of each kind of dot that can be added. A score does not make a row."""
        target = self.target
        if not self.features:
            return []
        if not target.labels:
            return [None]
        return [label for label in (target.negative, target.positive) if label in target.labels]

    def cells(self, x: float, y: float) -> Cells:
        """What changes in a row whose dot is moved here. Its class never does."""
        widths = self.window.size
        places = zip(self.features, (x, y), widths, strict=False)
        cells = {feature.name: _cell(feature, value, width) for feature, value, width in places}
        return cells if self.target.labels else cells | {self.target.name: _rounded(y, widths[1])}

    def new_row(self, x: float, y: float, label: str | None) -> Cells:
        row = self.usual | self.cells(x, y)
        return row if label is None else row | {self.target.name: label}

    def line_through(self, heights: tuple[float, float]) -> Vector:
        assert self.line is not None
        return np.linalg.lstsq(self.line, np.array(heights), rcond=0)[0]


def _rounded(value: float, width: float) -> float:
    return round(float(value), -math.floor(math.log10(COARSEST * width))) if width else float(value)


def _cell(feature: Feature, value: float, width: float) -> float | str:
    if not isinstance(feature, Date):
        return _rounded(value, width)
    days = DAYS_IN[feature.unit]
    moment = feature.origin + pd.Timedelta(np.timedelta64(round(value * days * 86_400), "s"))
    return moment.round("D" if width * days > 60 else "s").isoformat()
