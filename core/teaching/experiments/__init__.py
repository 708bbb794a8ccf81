"""The textbook's table of descent against the normal equation, as experiments to run."""

from .accuracy import Accuracy, digits_by_conditioning
from .crossover import Crossover
from .descents import Variants, variants
from .timing import Timings, time_by_features, time_by_rows

__all__ = [
    "Accuracy",
    "Crossover",
    "Timings",
    "Variants",
    "digits_by_conditioning",
    "time_by_features",
    "time_by_rows",
    "variants",
]
