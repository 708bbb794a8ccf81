"""Error on rows that the model has not seen. Everything is learned inside each training part."""

from .folds import FOLDS, deal, hold_out, split_by_labels, split_off, splits
from .footprint import bytes_needed
from .marking import ROUNDING
from .refitting import learning_curve, refits
from .scoring import Difference, Score, compare, compare_features, cross_validate, score
from .selection import Ranking, Search, forward_search, rank_features
from .sweeping import Errors, affordable_degrees, affordable_rows, check_refittable, sampled, sweep
from .testing import Fit, Marks, exact_fit, mark

__all__ = [
    "FOLDS",
    "ROUNDING",
    "Difference",
    "Errors",
    "Fit",
    "Marks",
    "Ranking",
    "Score",
    "Search",
    "affordable_degrees",
    "affordable_rows",
    "bytes_needed",
    "check_refittable",
    "compare",
    "compare_features",
    "cross_validate",
    "deal",
    "exact_fit",
    "forward_search",
    "hold_out",
    "learning_curve",
    "mark",
    "rank_features",
    "refits",
    "sampled",
    "score",
    "split_by_labels",
    "split_off",
    "splits",
    "sweep",
]
