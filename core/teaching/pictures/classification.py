"""Why classification needs the sigmoid and the log loss, shown on one feature."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Vector
from ...solving.fitting import fit
from ...solving.losses import LogLoss, SquaredLoss
from ...solving.metrics import Confusion
from ...textbook.logistic import sigmoid
from .contours import Columns, contour_lines, stack
from .landscape import grid_cells
from .scene import padded

# Enough to give separable classes a best fit, and too little to matter otherwise.
SLIGHT_PENALTY = 0.01


def loss_curves() -> Columns:
    """The loss against the predicted probability, for each true class."""
    z = np.linspace(-5, 5, 81)
    each = LogLoss().each
    curves = [{"x": sigmoid(z), "y": each(z, z * 0 + y), "class": np.array(y)} for y in (0, 1)]
    return stack(curves, "x", "y", "class")


@dataclass(frozen=True, eq=False)
class Surface:
    """A cost over (w, b), as shaded `cells` and as `lines`. `flat` is its share of plateau."""

    cells: Columns
    lines: Columns
    lowest: Columns
    flat: float


def loss_surfaces(x: Vector, y: Vector, size: int = 30) -> tuple[Surface, Surface]:
    """Squared error and log loss, for the same sigmoid on the z-scores of x."""
    model = fit(x, y, "logistic", l2=SLIGHT_PENALTY)
    rows, best = model.solution.basis.rows(x[:, None]), model.solution.theta
    edges = np.linspace(-1, 1, size + 1) * max(10, 3 * np.abs(best).max())
    cells = grid_cells(edges, edges)
    w, b = cells["mid_x"], cells["mid_y"]
    z = np.column_stack([b, w]) @ rows.T

    def surface(J: Vector) -> Surface:
        height = ((J - J.min()) / (np.ptp(J) or 1)).reshape(size, size)
        levels = np.linspace(0.1, 0.97, 10) ** 2
        lines = contour_lines(w.reshape(size, size), b.reshape(size, size), height, levels)
        slope = np.hypot(*np.gradient(height))
        flat = float(np.mean((slope < slope.max() / 10) & (height > 0.1)))
        lowest = {"x": w[[J.argmin()]], "y": b[[J.argmin()]]}
        return Surface(cells | {"p": height.ravel()}, lines, lowest, flat)

    squared, log = SquaredLoss().each(sigmoid(z), y), LogLoss().each(z, y)
    return surface(squared.mean(axis=1)), surface(log.mean(axis=1))


@dataclass(frozen=True, eq=False)
class Classifier:
    """A curve through the labels, the x at which it crosses 0.5, and its errors."""

    curve: Columns
    crossing: float
    wrong: int


def line_and_sigmoid(x: Vector, y: Vector, distance: float) -> tuple[Columns, list[Classifier]]:
    """Both models, after adding one obvious 1 that lies `distance` data-widths beyond the rest."""
    rising = x[y == 1].mean() >= x[y == 0].mean()
    far = np.array([x.max() + distance * np.ptp(x) if rising else x.min() - distance * np.ptp(x)])
    far = far[: int(distance > 0)]
    all_x, all_y = np.append(x, far), np.append(y, np.ones_like(far))
    grid = np.union1d(np.linspace(*padded(all_x, 0.04), 60), np.linspace(x.min(), x.max(), 60))
    classifiers = []
    for kind, middle in (("linear", 0.5), ("logistic", 0.0)):
        model = fit(all_x, all_y, kind)
        b, w = model.solution.coefficients
        crossing = (middle - b) / w if w else np.nan
        wrong = Confusion.of(model.predict(x), y).wrong
        classifiers.append(Classifier({"x": grid, "y": model.predict(grid)}, crossing, wrong))
    return {"x": far, "y": np.ones_like(far)}, classifiers
