"""The guided path: what its steps draw, and the tasks that they set.

lines, features, curves, classes   the pictures, in the order of the four pages
sums, questions, goals             tasks: work out a number, choose, or move something
"""

from .board import Board, Readings
from .tasks import TASKS

__all__ = ["TASKS", "Board", "Readings"]
