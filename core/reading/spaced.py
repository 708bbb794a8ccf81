"""Text parted by spaces. Where its rows line up, a cell's place decides its column."""

import csv
import re
from bisect import bisect_left, bisect_right
from itertools import zip_longest
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..common.errors import DataError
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
        self._places = [] if any(quote in row for row in rows) else _places(rows)
        if has_wide_gaps and _is_oversplit(self._places, rows, lines):
            self._places = []
        cells = (row[start:end].strip() for row in rows for start, end in self._places)
        self._is_one_word_each = not any(" " in cell for cell in cells)
        counts = [sum(map(_is_number, line.split())) for line in lines[-12:]]
        if len(counts) == 12 and counts[:-2] == counts[2:] and 0 < min(counts) < max(counts) - 1:
            raise DataError(
                "Each row seems to run over two lines. Join them, so that a line is one example."
            )

    def split_even(self, text: list[bytes], length: int) -> tuple[pa.Table, np.ndarray, list[str]]:
        """Arrow splits the lines that have a plain word for each column. The others are odd."""
        lines = pa.array(text, pa.string())
        words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
        is_odd = pc.list_value_length(words).to_numpy() != length
        is_odd |= pc.match_substring(lines, self._quote).to_numpy(False)
        is_odd |= self._has_wide_gaps or not self._is_one_word_each
        words = words.filter(~is_odd)
        even = pa.table({str(at): pc.list_element(words, at) for at in range(length)})
        return even, is_odd, lines.filter(is_odd).to_pylist()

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


def _is_number(word: str) -> bool:
    return bool(PLAIN_NUMBER.fullmatch(word))


def _rows_of_numbers(lines: list[str]) -> list[str]:
    """Lines that are surely data, unlike a title or a footer with a year in it."""
    words = ([] if is_comment(line) else line.split()[:50] for line in lines)
    amounts = np.array([sum(map(_is_number, row)) for row in words])
    is_full = np.pad(amounts > np.median(amounts[amounts > 0] if amounts.any() else 0) / 2, 1)
    is_data = is_full[1:-1] & (is_full[:-2] | is_full[2:])
    rows = [lines[at].rstrip() for at in np.flatnonzero(is_data)]
    return rows[len(rows) // 4 :] if len(rows) > 40 else rows


def _places(rows: list[str]) -> list[Place]:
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
        is_by_chance = "" in both and not any(map(_is_number, both))
        if places and places[-1][1] == start - 1 and is_by_chance:
            start = places.pop()[0]
        places.append((start, end))

    cells = set().union(*(column(*place) for place in places))
    is_unsplit = any("  " in c or (TWO_NUMBERS.match(c) and kind_of(c) == "text") for c in cells)
    is_ragged = not any(all(row[start:end].strip() for start, end in places) for row in rows)
    return [] if len(places) < 2 or is_unsplit or is_ragged else places


def _is_oversplit(places: list[Place], rows: list[str], lines: list[str]) -> bool:
    """Where wide gaps part every row alike, a single space belongs to a cell: 10 to 19.

    Unless a line of names has one above each place.
    """
    counts = {len(WIDE_GAP.split(row.strip())) for row in rows}
    if len(counts) != 1 or min(counts) >= len(places):
        return False
    placed = filter(None, (_placed(line, places) for line in lines))
    return not any(set(map(kind_of, row[1:])) == {"text"} for row in placed)


def _placed(line: str, places: list[Place]) -> Row | None:
    """Each word in the column that it stands in. None if one stands in two columns, or in none."""
    row: list[list[str]] = [[] for _ in places]
    for word in WORD.finditer(line):
        first = bisect_right(places, word.start(), key=itemgetter(1))
        if bisect_left(places, word.end(), key=itemgetter(0)) != first + 1:
            return None
        row[first].append(word[0])
    return list(map(" ".join, row))
