"""The named charts. They draw, with Altair, what `core.teaching.pictures` computes."""

from .cost import contour_chart, cost_chart, cost_scale
from .figure import Figure, Scale
from .fit import fit_chart
from .grids import confusion_chart, search_map
from .marks import Mark
from .plain import (
    bar_chart,
    error_chart,
    histogram_chart,
    interval_chart,
    line_chart,
    scatter_chart,
)
from .teaching import squares_chart, trough_chart

__all__ = [
    "Figure",
    "Mark",
    "Scale",
    "bar_chart",
    "confusion_chart",
    "contour_chart",
    "cost_chart",
    "cost_scale",
    "error_chart",
    "fit_chart",
    "histogram_chart",
    "interval_chart",
    "line_chart",
    "scatter_chart",
    "search_map",
    "squares_chart",
    "trough_chart",
]
