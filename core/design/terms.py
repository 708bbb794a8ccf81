"""Powers and cross terms: x₁, x₂, x₁², x₁x₂, x₂² and so on."""

import math
import sys
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from ..common.arrays import Matrix
from ..common.lazy import lazy
from ..common.wording import superscript


@dataclass(frozen=True)
class Terms:
    """The n columns of X, then every product of up to `degree` of the `numeric` ones."""

    n: int
    numeric: tuple[int, ...]
    degree: int

    def __len__(self) -> int:
        k = len(self.numeric)
        return min(self.n - k + math.comb(k + self.degree, k) - 1, sys.maxsize - 1)

    @staticmethod
    @lru_cache(maxsize=64)
    def of(n: int, numeric: tuple[int, ...], degree: int) -> "Terms":
        """Shared between folds and fits, so that the lists below are worked out once."""
        return Terms(n, numeric, degree)

    def degrees_within(self, most_terms: int, highest: int) -> list[int]:
        """The degrees up to `highest` that would make at most this many terms."""
        return [d for d in range(1, highest + 1) if len(replace(self, degree=d)) <= most_terms]

    @lazy
    def factors(self) -> list[tuple[int, ...]]:
        """The columns that are multiplied in each term: (0, 0, 1) is x₁²x₂."""
        return [(column,) for column in range(self.n)] + [
            product
            for power in range(2, self.degree + 1)
            for product in combinations_with_replacement(self.numeric, power)
        ]

    @lazy
    def _position(self) -> dict[tuple[int, ...], int]:
        return {factors: k for k, factors in enumerate(self.factors)} | {(): -1}

    @lazy
    def products(self) -> list[tuple[int, int, int]]:
        """(k, i, j) for each higher term: term k is term i times column j."""
        higher = enumerate(self.factors[self.n :], self.n)
        return [(k, self._position[factors[:-1]], factors[-1]) for k, factors in higher]

    def expand(self, X: Matrix, origin: np.ndarray | None) -> Matrix:
        """Every term of X − origin, for each row."""
        if origin is None and not self.products:
            return X
        matrix = np.empty((len(X), len(self)), order="F")
        np.subtract(X, 0 if origin is None else origin, out=matrix[:, : self.n])
        for k, i, j in self.products:
            np.multiply(matrix[:, i], matrix[:, j], out=matrix[:, k])
        return matrix

    def names(self, columns: list[str]) -> list[str]:
        def factor(column: int, power: int) -> str:
            name = columns[column]
            whole = name if name.replace("_", "").isalnum() else f"({name})"
            return whole + (superscript(power) if power > 1 else "")

        return columns + [
            " × ".join(factor(*entry) for entry in Counter(factors).items())
            for factors in self.factors[self.n :]
        ]

    def multiply_out(self, coefficients: np.ndarray, origin: np.ndarray) -> np.ndarray:
        """Rewrite a polynomial in (x − origin) as one in x.

        The last axis holds the constant, then the terms. This is Horner's rule, once for each
        column; it works on exact fractions as well as on floats.
        """
        result = coefficients.copy()
        for column, ladder in self._ladders.items():
            for lowest in range(self.degree):
                for terms, one_power_less in reversed(ladder[lowest:]):
                    result[..., one_power_less] -= origin[column] * result[..., terms]
        return result

    @lazy
    def _ladders(self) -> dict[int, list[tuple[list[int], list[int]]]]:
        """For each column and power: the terms that have it, and those terms with one less."""
        ladders: dict[int, list[tuple[list[int], list[int]]]] = {
            column: [([], []) for _ in range(self.degree)] for column in self.numeric
        }
        for k, factors in enumerate(self.factors):
            for column in ladders.keys() & set(factors):
                first = factors.index(column)
                terms, one_power_less = ladders[column][factors.count(column) - 1]
                terms.append(k + 1)
                one_power_less.append(self._position[factors[:first] + factors[first + 1 :]] + 1)
        return ladders
