"""One way to look at a model against its data."""

from dataclasses import dataclass, replace

import numpy as np

from ...common.lazy import lazy
from ...solving.model import Model
from .contours import Columns
from .scene import Axis, Scene, padded


@dataclass(frozen=True, eq=False)
class Picture:
    """Two axes give a decision boundary, one a curve, and none predicted against actual."""

    scene: Scene
    across: Axis | None = None
    up: Axis | None = None
    threshold: float = 0.5

    @classmethod
    def of(cls, scene: Scene, threshold: float = 0.5) -> "Picture":
        """The most telling one."""
        if scene.examples.target.labels:
            across, up, *_ = [*scene.axes, None, None]
            return cls(scene, across, up, threshold)
        return cls(scene, scene.axes[0] if scene.is_whole(1) else None)

    @property
    def axes(self) -> list[Axis]:
        return [axis for axis in (self.across, self.up) if axis]

    @property
    def description(self) -> str:
        target = self.scene.examples.target.name
        if self.across and self.up:
            return f"Decision boundary over {self.across.name} and {self.up.name}"
        if self.across:
            return f"Fit of {target} against {self.across.name}"
        return f"Predicted against actual {target}"

    @lazy
    def points(self) -> Columns:
        scene, target = self.scene, self.scene.examples.target
        x, y, *_ = [*(axis.values[scene.rows] for axis in self.axes), scene.y, scene.y]
        points = {"x": x, "y": y, "tip": scene.tips(*(axis.name for axis in self.axes))}
        if target.labels:
            points["name"] = np.where(scene.y == 1, target.positive, target.negative)
        return points

    def shape(self, model: Model, points: int = 120) -> Columns:
        """What a model adds to the picture."""
        if self.across and self.up:
            return self.scene.boundary(model, self.across, self.up, self.threshold)
        if self.across:
            x, cases = self.scene.along(self.across, points)
            return {"x": x, "y": self.scene.outputs(model, cases), "line": 0 * x, "order": x}
        return self.points | {"y": self.scene.outputs(model, self.scene.values)}

    def why_unseen(self, shape: Columns) -> str:
        """Why a model's shape cannot be seen. Empty if it can."""
        if self.up:
            return "" if len(shape["x"]) else "No decision boundary crosses this picture."
        low, high = padded(self.scene.y, 0.12)
        inside = (low < shape["y"]) & (shape["y"] < high)
        if inside.sum() > 0.03 * len(inside):
            return ""
        return "The predictions are so far from the data that nearly all are off the chart."

    def mistakes(self, model: Model) -> Columns:
        said = self.scene.outputs(model, self.scene.values) >= self.threshold
        return {field: column[said != (self.scene.y == 1)] for field, column in self.points.items()}

    def widened_to(self, x: float, y: float) -> "Picture | None":
        """A curve that reaches this point, or None if the data would shrink to a speck."""
        across = self.axes[0]
        (left, right), (low, high) = padded(np.array(across.ends), 10), padded(self.scene.y, 50)
        if left <= x <= right and low <= y <= high:
            return replace(self, across=replace(across, beyond=(x,)))
        return None
