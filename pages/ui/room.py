"""What each kind of work asks of the server's memory, and what would fit if it is refused."""

from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

import pandas as pd

from core import Design
from core.common.room import ration_with
from core.reading.footprint import fitted_bytes
from core.validation import bytes_needed

from .server import budget
from .server.limit import MB
from .server.visitor_memory import visitor_at_work

# A refusal names this share of what would just fit, so that it still fits a little later.
SAFE_SHARE = 0.85
# Times a file's size: the least that reading it takes, and what a usual one takes once fitted.
TO_READ, TO_FIT = 3, 5
# The vectors that pass while a column is drawn, counted or compared.
LOOKING_BYTES_PER_ROW = 50
NOTHING_FITS = "Nothing more fits just now."


def for_rows(size: int, rows: int, in_all: int) -> AbstractContextManager[None]:
    """What `core.common.room.room_for` does in the app."""
    return budget.reserved(size, _fewer_rows(rows, max(size, in_all)))


def for_file(size: int) -> AbstractContextManager[None]:
    """For a file of which nothing but its length is known yet."""

    def advice(free: int) -> str:
        most = _safely((free + budget.held_by_asker()) / TO_FIT / MB)
        return f"A CSV file of about {most:,} MB would fit." if most else NOTHING_FITS

    return budget.reserved(size, advice)


@contextmanager
def for_upload(size: int) -> Iterator[None]:
    """A file that could not then be read is not taken in."""
    with for_file(max(TO_READ * size, budget.SMALL)):
        pass
    with for_file(size):
        yield


def keep_for_table(frame: pd.DataFrame) -> None:
    advice = _fewer_rows(len(frame), fitted_bytes(*frame.shape))
    budget.keep_while_at_work(LOOKING_BYTES_PER_ROW * len(frame), advice)


def keep_for_fit(design: Design, table_rows: int) -> None:
    """For fitting and scoring it, in any view."""
    m, terms = design.examples.m, len(design.terms)
    models = len(design.examples.target.classes) or 1

    def advice(free: int) -> str:
        who = visitor_at_work()
        kept, table = (who.room_kept, who.table_bytes) if who else (0, 0)

        def with_rows(rows: int) -> int:
            return bytes_needed(rows, 0, terms, models) - table * (m - rows) // m

        rows = _safely(_most(m, with_rows, free + kept) * table_rows / m)
        fewer = _safely(_most(terms, lambda n: bytes_needed(m, 0, n, models), free + kept))
        ways = [f"about {rows:,} of the table's {table_rows:,} rows"] if rows > 1 else []
        if fewer:
            ways.append(f"a model of about {fewer:,} terms (this has {terms:,})")
        return f"There is room for {', or for '.join(ways)}." if ways else NOTHING_FITS

    budget.keep_while_at_work(bytes_needed(m, 0, terms, models), advice)


def _fewer_rows(rows: int, needed: int) -> budget.Advice:
    """With no count of `rows` yet, it gives a share."""

    def advice(free: int) -> str:
        held = budget.held_by_asker()
        if not (most := _safely((rows or 100) * (free + held) / (needed + held))):
            return NOTHING_FITS
        return f"A table like it with about {most:,}{'' if rows else '% of the'} rows would fit."

    return advice


def _most(highest: int, size_of: Callable[[int], int], room: int) -> int:
    return bisect(range(1, highest), room, key=size_of)


def _safely(most: float) -> int:
    """A little less, rounded down to two digits."""
    amount = int(SAFE_SHARE * most)
    return amount - amount % int(10 ** max(len(str(amount)) - 2, 0))


ration_with(for_rows)
