"""Exercises made from the data on screen, and a check of the numbers from a learner's own code."""

from .catalogue import TITLES, exercises
from .checking import Diagnosis, check_numbers
from .exercise import Exercise, Feedback
from .slips import SLIPS

__all__ = [
    "SLIPS",
    "TITLES",
    "Diagnosis",
    "Exercise",
    "Feedback",
    "check_numbers",
    "exercises",
]
