"""What each kind of work asks of the server's memory, and what would fit if it is refused."""

from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from core import Design
from core.common.arrays import MOST_KEPT_CELLS
from core.common.room import ration_with
from core.common.wording import count
from core.data.default_features import MOST_DEFAULT_FEATURES
from core.reading import MAX_ROWS
from core.validation import bytes_needed

from .server import allocator, budget
from .server.limit import MB
from .server.visitor_memory import Visitor, visitor_at_work, visitors

# A refusal names this share of what would just fit, so that it still fits a little later.
SAFE_SHARE = 0.85
NOTHING_FITS = "Nothing more fits just now."
# Bytes for each cell of a usual table: in its file; at the worst moment of reading; and afterwards,
# packed, as a number and in part copied for a model.
IN_A_FILE, WHILE_READ, ONCE_READ = 8, 36, 16
USUAL_COLUMNS = 11
# In units of a file's size: what it takes while it is kept, and beside that while it is read.
PACKED, COPIES_TO_READ = 0.5, 3
# For the vectors that pass while a column is drawn, counted or compared.
LOOKING_BYTES_PER_ROW = 50
WORTH_CARE = 16 * MB


@contextmanager
def for_rows(size: int, rows: int, columns: int) -> Iterator[None]:
    """What `core.common.room.room_for` does in the app."""
    with (
        budget.reserved(size, _fewer_rows(size, rows, columns) if rows else _smaller_file),
        allocator.leaving_no_holes() if size > WORTH_CARE else nullcontext(),
    ):
        yield


def for_file(size: int) -> AbstractContextManager[None]:
    return budget.reserved(size, _smaller_file)


def for_reading(size: int) -> AbstractContextManager[None]:
    """The reader asks for more, if the file turns out to need it."""
    return budget.in_advance(COPIES_TO_READ * size, _smaller_file)


def for_download(size: int, rows: int, cells_reread: int) -> AbstractContextManager[None]:
    """For a file of this size, and for any table that is read again to make it."""
    size += WHILE_READ * cells_reread
    return budget.in_advance(size, _fewer_rows(size, rows, 0) if rows else _smaller_file)


@contextmanager
def for_upload(size: int) -> Iterator[None]:
    """A file is taken in only if, once it is packed, it and every table here can still be read."""
    largest = max(size, _largest_file()) if size > budget.SMALL else size
    with for_file(max(int(PACKED * size) + COPIES_TO_READ * largest, budget.SMALL)):
        pass
    with for_file(size):
        yield


def keep_for_table(rows: int, columns: int) -> None:
    size = LOOKING_BYTES_PER_ROW * rows
    budget.keep_while_at_work(size, _fewer_rows(size, rows, columns))


def keep_for_fit(design: Design) -> None:
    """For fitting and scoring it, in any view."""
    m, terms = design.examples.m, len(design.terms)
    models, table_rows = len(design.examples.target.classes) or 1, len(design.examples.cells)

    def advice(free: int) -> str:
        who = visitor_at_work() or Visitor()
        free += who.room_kept

        def with_rows(rows: int) -> int:
            return _to_fit(rows, terms, models) - who.table_bytes * (m - rows) // m

        ways = []
        if (rows := _safely(_most(m, with_rows, free) * table_rows / m)) > 1:
            ways.append(f"about {rows:,} of the table's {table_rows:,} rows")
        if fewer := _safely(_most(terms, lambda n: _to_fit(m, n, models), free)):
            ways.append(f"a model of about {count(fewer, 'term')} (this has {terms:,})")
        return f"There is room for {', or for '.join(ways)}." if ways else NOTHING_FITS

    budget.keep_while_at_work(bytes_needed(m, 0, terms, models), advice)


def _largest_file() -> int:
    return max((who.file_size for who in visitors()), default=0)


def _smaller_file(free: int) -> str:
    rows = _most_rows(USUAL_COLUMNS, free + budget.held_by_asker())
    beside_others = max((free - COPIES_TO_READ * _largest_file()) / PACKED, budget.SMALL)
    most = _safely(min(rows * USUAL_COLUMNS * IN_A_FILE, beside_others) / MB)
    return f"A usual CSV file of about {most:,} MB would fit." if most else NOTHING_FITS


def _fewer_rows(size: int, rows: int, columns: int) -> budget.Advice:
    def advice(free: int) -> str:
        held, who = budget.held_by_asker(), visitor_at_work() or Visitor()
        for_this_work = rows * (free + held) / (size + held)
        most = _safely(min(for_this_work, _most_rows(columns or who.table_shape[1], free + held)))
        return f"A table like it with about {most:,} rows would fit." if most > 1 else NOTHING_FITS

    return advice


def _most_rows(columns: int, free: int) -> int:
    """Of a table that is to be read, and then fitted on all its columns."""

    def with_rows(rows: int) -> int:
        fitted = ONCE_READ * rows * columns + _to_fit(rows, min(columns, MOST_DEFAULT_FEATURES))
        return max(WHILE_READ * rows * columns, fitted)

    return _most(MAX_ROWS, with_rows, free)


def _to_fit(rows: int, terms: int, models: int = 1) -> int:
    """With this many rows or fewer. A small design matrix is kept whole, and so can take more."""
    kept_whole = min(rows, MOST_KEPT_CELLS // (terms + 1))
    return max(bytes_needed(each, 0, terms, models) for each in (rows, kept_whole))


def _most(highest: int, size_of: Callable[[int], int], free: int) -> int:
    return bisect(range(1, highest), free, key=size_of)


def _safely(most: float) -> int:
    """A little less, rounded down to two digits."""
    amount = int(SAFE_SHARE * most)
    return amount - amount % int(10 ** max(len(str(amount)) - 2, 0))


ration_with(for_rows)
