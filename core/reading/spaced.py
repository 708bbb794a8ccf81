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
from .cells import LONGEST_VALUE, Row
from .kinds import PLAIN_NUMBER, is_comment
from .page import OWN_MARK, as_text

Place = tuple[int, int]  # The characters of a line that one column takes up.

WORD = re.compile(r"\S+", re.ASCII)  # A no-break space is part of its word: 1 234.
WIDE_GAP = re.compile(r"[ \t]{2,}|\t")
ONLY_NUMBERS = re.compile(r"[-+.\deE]++( ++[-+.\deE]++)+")


def delimited(text: bytes, head: list[str], quote: str) -> bytes:
    """The text with a mark between its cells. The first lines, its `head`, show the layout."""
    above, rows = _rows_of_numbers(head)
    places = [] if any(quote in row for row in rows) else _places(rows)
    width = _count_wide_gapped(above, rows, places, quote)
    has_wide_gaps = width > 1
    if not has_wide_gaps:
        width = len(places)
    elif width != len(places):
        places = []
    has_phrases = any(len(row[start:end].split()) > 1 for row in rows for start, end in places)

    def split(line: str) -> Row:
        words, at_gaps = words_of(line, quote), WIDE_GAP.split(line.strip())
        if is_comment(line):
            # Names that start beyond the first columns do not name them, however many they are.
            indent = len(line) - len(line.lstrip("#%/ "))
            return [line.strip()] if places and indent > max(places[1][0], 4) else words
        if has_wide_gaps and len(at_gaps) in (width, width - 1) and quote not in line:
            return at_gaps if len(at_gaps) == width else _placed(line, places) or at_gaps
        if not words or quote in line or (len(words) == width and not has_phrases):
            return words
        return _placed(line, places) or words

    # Arrow splits the lines that hold a plain word for each column, which are most.
    lines = pa.array(text.splitlines(), pa.string())
    words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    is_odd = np.full(len(lines), has_phrases or has_wide_gaps)
    for sign in {'"', quote, "#", "%", "//"}:  # Quotation marks and comments.
        if sign.encode() in text:
            is_odd |= pc.match_substring(lines, sign).to_numpy(False)
    if width:
        is_odd |= pc.list_value_length(words).to_numpy() != width
    odd = [as_text([split(line)])[:-2] for line in lines.filter(is_odd).to_pylist()]
    marked = pc.replace_with_mask(pc.binary_join(words, OWN_MARK), is_odd, pa.array(odd, "string"))
    whole = pc.binary_join(pa.ListArray.from_arrays([0, len(marked)], marked), "\n")
    return whole[0].as_buffer().to_pybytes() + b"\n"


def words_of(line: str, quote: str = '"') -> Row:
    """Words in quotation marks count as one."""
    if quote not in line or is_comment(line):
        return WORD.findall(line)
    tidy = [line.replace("\t", " ").strip()]
    return next(csv.reader(tidy, delimiter=" ", quotechar=quote, skipinitialspace=True))


def _count_numbers(words: Row) -> int:
    return sum(bool(PLAIN_NUMBER.fullmatch(word)) for word in words)


def _rows_of_numbers(lines: list[str]) -> tuple[str, list[str]]:
    """The line above the data, and lines that are surely data, unlike a title with a year in it."""
    amounts = np.array([0 if is_comment(line) else _count_numbers(line.split()) for line in lines])
    last = amounts[-12:].tolist()
    if len(last) == 12 and last[:-2] == last[2:] and 0 < min(last) < max(last) - 1:
        raise DataError(
            "Each row seems to run over two lines. Join them, so that a line is one example."
        )
    is_full = np.pad(amounts > np.median(amounts[amounts > 0] if amounts.any() else 0) / 2, 1)
    is_data = is_full[1:-1] & (is_full[:-2] | is_full[2:])
    rows = [lines[at].rstrip() for at in np.flatnonzero(is_data)]
    return ["", *lines][is_data.argmax()], rows[len(rows) // 4 :] if len(rows) > 40 else rows


def _count_wide_gapped(above: str, rows: list[str], places: list[Place], quote: str) -> int:
    """How many cells wide gaps part every row into, if a single space belongs to a cell: 10 to 19.

    It does not if each word has a name above it, nor between bare numbers that have no one name.
    """
    parted = [WIDE_GAP.split(row.strip()) for row in rows]
    if len(set(map(len, parted))) != 1 or any(quote in row for row in rows):
        return 0
    placed = _placed(above, places)
    is_each_named = (placed and all(placed[1:])) or {len(x.split()) for x in rows} == {
        len(above.split())
    }
    has_bare_numbers = any(ONLY_NUMBERS.fullmatch(cell) for row in parted for cell in row)
    if is_each_named or (has_bare_numbers and len(WIDE_GAP.split(above.strip())) != len(parted[0])):
        return 0
    return len(parted[0])


def _places(rows: list[str]) -> list[Place]:
    """Where the columns stand: between the gaps that run through every row. None if ragged."""
    if any("\t" in row for row in rows) or not any("  " in row for row in rows):
        return []
    places: list[Place] = []
    previous: Row = []
    inked = "".join(map(max, zip_longest(*rows, fillvalue=" ")))
    for start, end in (word.span() for word in WORD.finditer(inked)):
        cells = [row[start:end].strip()[:LONGEST_VALUE] for row in rows]
        if any("  " in cell or ONLY_NUMBERS.fullmatch(cell) for cell in cells):
            return []
        # In New York above San Luis above Rome, the spaces line up by chance.
        both, previous = previous + cells, cells
        if places and places[-1][1] == start - 1 and "" in both and not _count_numbers(both):
            start = places.pop()[0]
        places.append((start, end))
    has_full_row = any(all(row[start:end].strip() for start, end in places) for row in rows)
    return places if has_full_row and len(places) > 1 else []


def _placed(line: str, places: list[Place]) -> Row | None:
    """Each word in the column that it stands in. None if one stands in two columns, or in none."""
    row: list[list[str]] = [[] for _ in places]
    for word in WORD.finditer(line):
        first = bisect_right(places, word.start(), key=itemgetter(1))
        if bisect_left(places, word.end(), key=itemgetter(0)) != first + 1:
            return None
        row[first].append(word[0])
    return list(map(" ".join, row))
