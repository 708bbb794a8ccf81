"""What a step's task can see."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from ..practice.exercise import Desk
from ..practice.notation import parameter_names

Option = TypeVar("Option")
# What a step's picture shows now, by name. Its formula prints these, and its task may judge them.
Readings = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Board(Desk):
    readings: Readings

    def in_turn(self, *options: Option) -> Option:
        return options[self.turn % len(options)]

    def names(self, size: int) -> Sequence[str]:
        """The intercept's name, then the weights'."""
        return parameter_names(self.notation, size)
