"""Columns for a chart, and the cells and contour lines of a surface on a grid."""

from collections.abc import Iterable

import numpy as np
from contourpy import contour_generator

from ...common.arrays import Matrix, Vector

# Columns of equal length, ready for a chart.
Columns = dict[str, np.ndarray]


def stack(parts: Iterable[Columns], *fields: str) -> Columns:
    """Several sets of columns as one. A single value is repeated down its part."""
    whole = [np.broadcast_arrays(*(part[field] for field in fields)) for part in parts]
    if not whole:
        return {field: np.zeros(0) for field in fields}
    return {field: np.concatenate([w[i].ravel() for w in whole]) for i, field in enumerate(fields)}


def contour_lines(x: Matrix, y: Matrix, height: Matrix, levels: Iterable[float]) -> Columns:
    """The points (x, y) of each `line`, in drawing `order`."""
    # Tracing works near the unit square, whatever the size of the numbers.
    wide, tall = np.abs(x).max() or 1.0, np.abs(y).max() or 1.0
    tracer = contour_generator(x / wide, y / tall, np.ma.masked_invalid(height))
    lines = [np.asarray(line) for level in levels for line in tracer.lines(level)]
    return stack(
        (
            {
                "x": p[:, 0] * wide,
                "y": p[:, 1] * tall,
                "line": np.array(i),
                "order": np.r_[: len(p)],
            }
            for i, p in enumerate(lines)
        ),
        *("x", "y", "line", "order"),
    )


def grid_cells(x_edges: Vector, y_edges: Vector) -> Columns:
    left, bottom = (a.ravel() for a in np.meshgrid(x_edges[:-1], y_edges[:-1]))
    right, top = (a.ravel() for a in np.meshgrid(x_edges[1:], y_edges[1:]))
    middles = {"mid_x": (left + right) / 2, "mid_y": (bottom + top) / 2}
    return {"x": left, "x2": right, "y": bottom, "y2": top} | middles
