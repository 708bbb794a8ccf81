"""Error on rows that the model has not seen. Everything is learned inside each training part."""

from .folds import FOLDS, deal, hold_out, splits
from .refitting import learning_curve, refits
from .scoring import Score, compare, compare_features, cross_validate, score
from .sweeping import Errors, affordable_degrees, affordable_rows, sampled, sweep

__all__ = [
    "FOLDS",
    "Errors",
    "Score",
    "affordable_degrees",
    "affordable_rows",
    "compare",
    "compare_features",
    "cross_validate",
    "deal",
    "hold_out",
    "learning_curve",
    "refits",
    "sampled",
    "score",
    "splits",
    "sweep",
]
