"""Text parted by spaces. Where its rows line up, a cell's place decides its column."""

import csv
import re
from bisect import bisect_left, bisect_right
from itertools import zip_longest
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .column import LONGEST_VALUE
from .grid import Row
from .kinds import PLAIN_NUMBER, is_comment, kind_of

Place = tuple[int, int]  # The characters of a line that one column takes up.

WORD = re.compile(r"\S+", re.ASCII)  # A no-break space is part of its word: 1 234.
WIDE_GAP = re.compile(r"[ \t]{2,}|\t")
TWO_NUMBERS = re.compile(r"\d\S* +[-+.]?\d")


class SpacedText:
    def __init__(self, lines: list[str], quote: str, has_wide_gaps: bool) -> None:
        self._quote = quote
        self._has_wide_gaps = has_wide_gaps  # Then a single space belongs to a cell: New York.
        rows = _rows_of_numbers(lines)
        self._places = [] if any(quote in row for row in rows) else _places(rows, has_wide_gaps)
        cells = (row[start:end].strip() for row in rows for start, end in self._places)
        self._is_one_word_each = not any(" " in cell for cell in cells)

    def is_plain(self, lines: pa.Array, word_counts: np.ndarray, length: int) -> np.ndarray:
        """Which lines have a word for each column, and so need no closer look."""
        is_quoted = pc.match_substring(lines, self._quote).to_numpy(False)
        is_trusted = self._is_one_word_each and not self._has_wide_gaps
        return (word_counts == length) & ~is_quoted & is_trusted

    def split(self, line: str) -> Row:
        places, words = self._places, WORD.findall(line)
        if is_comment(line):
            # Names that start beyond the first columns do not name them, however many they are.
            indent = len(line) - len(line.lstrip("#%/ "))
            return [line.strip()] if places and indent > max(places[1][0], 4) else words
        if any(word[0] == self._quote for word in words):
            tidy = [line.replace("\t", " ").strip()]
            return next(
                csv.reader(tidy, delimiter=" ", quotechar=self._quote, skipinitialspace=True)
            )
        if not words or (self._is_one_word_each and len(words) == len(places)):
            return words
        parted = WIDE_GAP.split(line.strip()) if self._has_wide_gaps else words
        if not places or (self._has_wide_gaps and len(parted) == len(places)):
            return parted
        return _placed(line, places) or parted


def _rows_of_numbers(lines: list[str]) -> list[str]:
    """Lines that are surely data, unlike a title or a footer with a year in it."""
    words = ([] if is_comment(line) else line.split()[:50] for line in lines)
    amounts = np.array([sum(map(bool, map(PLAIN_NUMBER.fullmatch, row))) for row in words])
    is_full = np.pad(amounts > np.median(amounts[amounts > 0] if amounts.any() else 0) / 2, 1)
    is_data = is_full[1:-1] & (is_full[:-2] | is_full[2:])
    rows = [lines[at].rstrip() for at in np.flatnonzero(is_data)]
    return rows[len(rows) // 4 :] if len(rows) > 40 else rows


def _places(rows: list[str], has_wide_gaps: bool) -> list[Place]:
    """Where the columns stand: between the gaps that run through every row. None if ragged."""
    if any("\t" in row for row in rows) or not any("  " in row for row in rows):
        return []

    def column(start: int, end: int) -> set[str]:
        return {row[start:end].strip()[:LONGEST_VALUE] for row in rows}

    places: list[Place] = []
    inked = "".join(map(max, zip_longest(*rows, fillvalue=" ")))
    previous: set[str] = set()
    for start, end in (word.span() for word in WORD.finditer(inked)):
        both, previous = previous | column(start, end), column(start, end)
        # In New York above San Luis above Rome, the spaces line up by chance.
        is_by_chance = "" in both and not any(map(PLAIN_NUMBER.fullmatch, both))
        if places and places[-1][1] == start - 1 and is_by_chance:
            start = places.pop()[0]
        places.append((start, end))

    cells = set().union(*(column(*place) for place in places))
    is_unsplit = any("  " in c or (TWO_NUMBERS.match(c) and kind_of(c) == "text") for c in cells)
    is_ragged = not any(all(row[start:end].strip() for start, end in places) for row in rows)
    # Where wide gaps part every row alike, a single space belongs to a cell: 10 to 19.
    counts = {len(WIDE_GAP.split(row.strip())) for row in rows}
    is_oversplit = has_wide_gaps and len(counts) == 1 and min(counts) < len(places)
    return [] if len(places) < 2 or is_unsplit or is_ragged or is_oversplit else places


def _placed(line: str, places: list[Place]) -> Row | None:
    """Each word in the column that it stands in. None if one stands in two columns, or in none."""
    row: list[list[str]] = [[] for _ in places]
    for word in WORD.finditer(line):
        first = bisect_right(places, word.start(), key=itemgetter(1))
        if bisect_left(places, word.end(), key=itemgetter(0)) != first + 1:
            return None
        row[first].append(word[0])
    return list(map(" ".join, row))
