"""The part of a plane that a panel shows, and the layers that are drawn in it."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ...common.wording import number

# Places are whole numbers from 0 to this, left to right and bottom to top.
SPAN = 10_000
# In windows. Anything farther off is drawn at this distance.
FARTHEST = 30
# A window grows to follow a descent only this far, or what it showed would shrink to a speck.
MOST_WIDENING = 8
TICKS = 5

Ends = tuple[float, float]
# Plain values, ready to be sent as JSON.
Drawing = dict[str, Any]
# The pieces of a line or an area, or one run of dots. Each is x, y, x, y, …
Shape = list[list[int]]
Kind = Literal["line", "area", "dots", "sticks"]


@dataclass(frozen=True)
class Window:
    x: Ends
    y: Ends

    @property
    def corner(self) -> np.ndarray:
        return np.array([self.x[0], self.y[0]])

    @property
    def size(self) -> np.ndarray:
        return np.array([self.x[1], self.y[1]]) - self.corner

    def holds(self, point: np.ndarray) -> bool:
        return bool(((self.corner <= point) & (point <= self.corner + self.size)).all())

    def widened(self, points: np.ndarray, most: float = math.inf) -> "Window":
        """With room for those of the points that are at most this many windows away."""
        with np.errstate(all="ignore"):
            near = points[(np.abs((points - self.corner) / self.size - 0.5) < most).all(axis=1)]
        if not len(near):
            return self
        low = np.minimum(self.corner, near.min(axis=0))
        high = np.maximum(self.corner + self.size, near.max(axis=0))
        margin = 0.04 * (high - low)
        low, high = (
            np.minimum(low, near.min(axis=0) - margin),
            np.maximum(high, near.max(axis=0) + margin),
        )
        return Window((low[0], high[0]), (low[1], high[1]))

    def place(self, x: ArrayLike, y: ArrayLike) -> list[Any]:
        """x, y, x, y, … along the last axis."""
        with np.errstate(all="ignore"):
            shares = (np.stack(np.broadcast_arrays(x, y), axis=-1) - self.corner) / self.size
        places = np.rint(SPAN * np.clip(np.nan_to_num(shares), -FARTHEST, FARTHEST)).astype(int)
        return places.reshape(*places.shape[:-2], -1).tolist()

    def axes(self, x_title: str, y_title: str) -> Drawing:
        return {"x": axis(x_title, self.x), "y": axis(y_title, self.y)}


def axis(title: str, ends: Ends, ticks: dict[float, str] | None = None) -> Drawing:
    low, high = ends
    labelled = round_ticks(ends) if ticks is None else ticks
    placed = [[round(SPAN * (at - low) / (high - low)), text] for at, text in labelled.items()]
    return {"title": title, "ends": [float(low), float(high)], "ticks": placed}


def round_ticks(ends: Ends) -> dict[float, str]:
    low, high = ends
    rough = (high - low) / TICKS
    unit = 10.0 ** math.floor(math.log10(rough))
    gap = unit * next(times for times in (1, 2, 5, 10) if 1.3 * times * unit >= rough)
    digits = 2 + max(0, math.ceil(math.log10(max(abs(low), abs(high)) / gap)))
    values = [gap * k for k in range(math.ceil(low / gap), math.floor(high / gap) + 1)]
    return {value: brief(value, digits, gap) for value in values}


def brief(value: float, digits: int, gap: float) -> str:
    """A tick's label: 250k where the ticks are far apart, and 1990 with no comma."""
    for unit, suffix, least_gap in ((1e9, "B", 5e8), (1e6, "M", 5e5), (1e3, "k", 5e3)):
        if abs(value) >= unit and least_gap <= gap < 1e12:
            return number(value / unit, digits) + suffix
    return number(value, digits).replace(",", "")


def layer(kind: Kind, role: str, shape: Shape) -> Drawing:
    """`role` says what it stands for, and so how it is coloured."""
    return {"kind": kind, "role": role, "shape": shape}


def moving_layer(kind: Kind, role: str, frames: list[Shape]) -> Drawing:
    """A layer with a shape for each stop of the reel."""
    return {"kind": kind, "role": role, "frames": frames}
