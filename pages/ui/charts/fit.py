"""A model against its data: a curve, a decision boundary, or predicted against actual."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from core import Model
from core.teaching.pictures.contours import Columns
from core.teaching.pictures.scene import Axis, Scene, padded

from .base import CLASS_COLOURS, GREY, WRONG, Spec, axis, chart, draw, layer, lines, series


@dataclass(frozen=True)
class Picture:
    """The data's own layers stay put. `shape` gives what a model adds, and `marks` draws that."""

    scene: Scene
    across: Axis | None = None
    up: Axis | None = None

    @classmethod
    def of(cls, scene: Scene) -> "Picture":
        if scene.examples.target.labels:
            return cls(scene, *scene.axes[:2])
        return cls(scene, scene.axes[0]) if scene.is_whole(1) else cls(scene)

    @property
    def is_slice(self) -> bool:
        return self.across is not None and not self.scene.is_whole(2 if self.up else 1)

    @property
    def description(self) -> str:
        target = self.scene.examples.target.name
        if self.across and self.up:
            return f"Decision boundary over {self.across.name} and {self.up.name}"
        if self.across:
            return f"Fit of {target} against {self.across.name}"
        return f"Predicted against actual {target}"

    def backdrop(self) -> dict[str, Columns]:
        scene, target = self.scene, self.scene.examples.target
        if not self.across:
            ends = np.array(padded(scene.y, 0.1))
            return {"diagonal": {"x": ends, "y": ends}}
        points = {"x": self.across.values, "y": self.up.values if self.up else scene.y}
        if target.labels:
            points["name"] = np.where(scene.y == 1, target.positive, target.negative)
        return {"points": points}

    def shape(self, model: Model, points: int = 120) -> Columns:
        if self.across and self.up:
            return self.scene.boundary(model, self.across, self.up)
        if self.across:
            return self.scene.curve(model, self.across, points)
        return {"x": self.scene.y, "y": self.scene.outputs(model, self.scene.values)}

    def marks(self, data: str, colour: str, **style: object) -> Spec:
        if not self.across:
            return layer(data, "circle", color=colour, size=34, opacity=0.6)
        look = {"color": colour, "strokeWidth": 2.5} | style
        return lines(data, **look) if self.up else layer(data, "line", None, **look)

    def data_layer(self) -> Spec:
        target, size = self.scene.examples.target, 46 if len(self.scene.y) < 150 else 24
        if not self.across:
            return layer("diagonal", "line", color=GREY, strokeWidth=1)
        if not target.labels:
            return layer("points", "circle", color=GREY, size=size, opacity=0.75)
        classes = series([target.negative, target.positive], CLASS_COLOURS, "shape")
        return layer("points", "point", classes, filled=True, size=size, opacity=0.7)

    def chart(
        self,
        over: list[Spec],
        under: list[Spec] | None = None,
        height: int = 280,
        from_zero: bool = False,
    ) -> Spec:
        """`from_zero` makes room for the flat line at θ = 0, unless that would squash the data."""
        target, y = self.scene.examples.target, self.scene.y
        outcome = f"P({target.name} = {target.positive})" if target.labels else target.name
        if from_zero and np.abs(y).max() < 10 * np.ptp(y):
            y = np.append(y, 0)
        if not self.across:
            x_axis = axis(f"actual {target.name}", padded(self.scene.y, 0.1))
            y_axis = axis(f"predicted {outcome}", padded(y, 0.1))
        else:
            x_axis = axis(self.across.title, self.across.ends)
            y_axis = (
                axis(self.up.title, self.up.ends) if self.up else axis(outcome, padded(y, 0.12))
            )
        return chart([*(under or []), self.data_layer(), *over], x_axis, y_axis, height)

    def draw(self, model: Model, colour: str, height: int = 280, **style: object) -> None:
        spec = self.chart([self.marks("fit", colour, **style)], height=height)
        shape = self.shape(model)
        draw(spec, self.backdrop() | {"fit": shape}, f"{self.description}, by {model.method}.")
        low, high = padded(self.scene.y, 0.12)
        if not self.up and np.mean((low < shape["y"]) & (shape["y"] < high)) < 0.03:
            st.caption("The predictions are so far from the data that they are off the chart.")
        if self.up and not len(shape["x"]):
            st.caption(
                "No boundary is in view: the model predicts one class all over this picture."
            )

    def mistakes(self, model: Model) -> tuple[Spec, Columns]:
        """Rings around the misclassified points."""
        wrong, points = self.scene.misclassified(model), self.backdrop()["points"]
        rings = layer("mistakes", "point", color=WRONG, size=130, strokeWidth=1.2, opacity=0.9)
        return rings, {"x": points["x"][wrong], "y": points["y"][wrong]}
