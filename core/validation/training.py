"""The design of the rows that each fold leaves to train on, learned once."""

from collections.abc import Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from ..common.arrays import MOST_KEPT_CELLS, Rows, Unbuilt, take_rows
from ..data.encoding import Encoder
from ..data.examples import Examples
from ..design.design import Design
from ..design.summary import Summary, pooled, summarise
from .folds import all_but, deal

# On fewer rows, another pass over them costs less than pooling summaries does.
WORTH_POOLING = 5_000


class Folds:
    """Each example's fold, and what the other folds' rows have taught so far."""

    def __init__(self, fold: Rows) -> None:
        self.fold: Rows = fold.astype(np.min_scalar_type(fold.max()))
        self._learned: dict[int, tuple[Encoder, Summary]] = {}

    @staticmethod
    def of(design: Design) -> "Folds":
        """The usual five. They last as long as the design, so a new λ learns nothing again."""
        if design not in _usual:
            _usual[design] = Folds(deal(design.examples))
        return _usual[design]

    def training_designs(self, design: Design, tests: list[Rows]) -> Iterator[Design]:
        """For each fold's test rows, the design of those that are left to train on."""
        examples = design.examples
        summaries: list[Summary] = []
        for i, test in enumerate(tests):
            encoder, known = self._learned.get(i, (None, None))
            training = examples.subset(all_but(test, examples.m), encoder)
            part = Design(training, design.degree, design.intercept)
            if not known and _can_pool(examples) and training.encoder.seen == examples.encoder.seen:
                # A row's terms are the same in every part, so each fold is summed up only once.
                summaries = summaries or [_summary_of(design, rows) for rows in tests]
                known = _pooled_for(part, summaries[:i] + summaries[i + 1 :])
            known = known or part.summary
            if len(tests) * design.size**2 <= MOST_KEPT_CELLS:
                self._learned[i] = training.encoder, known
            yield replace(part, known=known)


_usual: WeakKeyDictionary[Design, Folds] = WeakKeyDictionary()


def _pooled_for(part: Design, summaries: list[Summary]) -> Summary | None:
    known = pooled(summaries)
    if known.origin is not None:
        # Moving the origin would leave rounding in a term that should be constant.
        redundancy = replace(part, known=known).redundancy
        if redundancy.found or not redundancy.condition < 1e14:
            return None
    return known.recentred(part.terms)


def _can_pool(examples: Examples) -> bool:
    return examples.m >= WORTH_POOLING and not examples.has_filled_blanks


def _summary_of(design: Design, rows: Rows) -> Summary:
    terms = Unbuilt((len(rows), len(design.terms)), lambda b: take_rows(design.expanded, rows[b]))
    return summarise(terms, design.examples.y[rows], design.origin)
