"""Rewrite text so that one delimiter parts its cells, and only " quotes them, as Arrow needs."""

import csv
import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import zip_longest
from operator import itemgetter
from statistics import median_high

from .grid import Row, span
from .kinds import PLAIN_NUMBER, is_comment, kind_of
from .separator import CANDIDATES, WHITESPACE, WIDE_GAP, has_wide_gaps

Span = tuple[int, int]  # The characters of a line that one aligned column takes up.

WORD = re.compile(r"\S+", re.ASCII)  # A no-break space is part of its word: 1 234.
QUOTED_LINE = re.compile(r'"(?:[^"]|"")*"\s*')
TWO_NUMBERS = re.compile(r"\d\S* +[-+.]?\d")


def unwrap_rows(text: bytes, head: list[str]) -> bytes:
    """A spreadsheet that took each row for one cell saves it so: "1,""a"",2"."""
    if len(head) < 2 or not all(map(QUOTED_LINE.fullmatch, head)):
        return text
    is_split = any(
        mark in head[0] and len({line.count(mark) for line in head}) == 1 for mark in CANDIDATES
    )
    if not is_split or kind_of(head[0].strip().strip('"')) != "text":
        return text
    return _joined(cell for row in csv.reader(_lines(text)) for cell in row)


def regularise(text: bytes, separator: str, head: list[str]) -> tuple[bytes, str]:
    """The text, and the delimiter that now parts its cells."""
    mark, sample = re.escape(separator), "".join(head)
    if "'" in sample and '"' not in sample:
        single = rf"(?m)(^|{mark} *)'([^'\r\n]*)'(?={mark}|\r|$)"
        rows = [line for line in head if not is_comment(line)]
        # A whole row or column of them, since one cell may really be called 'Allo 'Allo'.
        if len(re.findall(single, "".join(rows))) > min(2, rows[0].count(separator) if rows else 2):
            text, sample = re.sub(single.encode(), rb'\1"\2"', text), sample.replace("'", '"')
    if separator != WHITESPACE:
        if f'{separator} "' in sample:
            text = re.sub(f'({mark}) +"'.encode(), rb'\1"', text)
        return text, separator

    spans, is_one_word_each = ([], True) if '"' in sample else _aligned_columns(head)
    is_wide = has_wide_gaps(head)
    delimiter = "\t" if spans or is_wide else WHITESPACE

    def cells(line: str) -> Row:
        words = line.split() if line.isascii() else WORD.findall(line)
        if spans and is_one_word_each and len(words) == len(spans):
            return words
        parted = WIDE_GAP.split(line.strip()) if is_wide else words
        if not spans or (is_wide and len(parted) == len(spans)) or is_comment(line):
            return parted
        return _placed(line, spans) or parted

    return _joined(delimiter.join(cells(line)) for line in _lines(text)), delimiter


def _aligned_columns(head: list[str]) -> tuple[list[Span], bool]:
    """Where the columns stand, if the rows line up; and whether each cell is a single word."""
    rows = _rows_of_numbers(head)
    if len(rows) < 2 or any("\t" in row for row in rows) or not any("  " in row for row in rows):
        return [], True

    def column(start: int, end: int) -> set[str]:
        return {row[start:end].strip() for row in rows}

    spans: list[Span] = []
    inked = "".join(map(max, zip_longest(*rows, fillvalue=" ")))
    for start, end in (word.span() for word in WORD.finditer(inked)):
        if spans and spans[-1][1] == start - 1:
            # In New York above San Luis above Rome, the spaces line up by chance.
            both = column(*spans[-1]) | column(start, end)
            if "" in both and not any(map(PLAIN_NUMBER.fullmatch, both)):
                start = spans.pop()[0]
        spans.append((start, end))

    cells = set().union(*(column(start, end) for start, end in spans))
    is_unsplit = any("  " in c or (TWO_NUMBERS.match(c) and kind_of(c) == "text") for c in cells)
    is_ragged = not any(all(row[start:end].strip() for start, end in spans) for row in rows)
    # Where wide gaps part every row alike, a single space belongs to a cell: 10 to 19.
    counts = {len(WIDE_GAP.split(row.strip())) for row in rows}
    is_oversplit = len(counts) == 1 and min(counts) < len(spans) and has_wide_gaps(head)
    if len(spans) < 2 or is_unsplit or is_ragged or is_oversplit:
        return [], True
    return spans, not any(" " in cell for cell in cells)


def _rows_of_numbers(head: list[str]) -> list[str]:
    """Lines that are surely data, unlike a title or a footer with a year in it."""
    amounts = [
        0 if is_comment(line) else sum(map(bool, map(PLAIN_NUMBER.fullmatch, line.split()[:50])))
        for line in head
    ]
    fewest = median_high([*filter(None, amounts), 1]) / 2
    is_full = [False, *(amount > fewest for amount in amounts), False]
    rows = [
        line.rstrip()
        for at, line in enumerate(head)
        if is_full[at + 1] and (is_full[at] or is_full[at + 2])
    ]
    return rows[len(rows) // 4 :] if len(rows) > 40 else rows


def _placed(line: str, spans: list[Span]) -> Row | None:
    """Each word in the column that it stands in. None if one stands in two columns, or in none."""
    row = [""] * len(spans)
    for word in WORD.finditer(line):
        first = bisect_right(spans, word.start(), key=itemgetter(1))
        if bisect_left(spans, word.end(), key=itemgetter(0)) != first + 1:
            return None
        row[first] = f"{row[first]} {word[0]}".lstrip()
    return row[: span(row)]


def _lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8-sig")


def _joined(lines: Iterator[str]) -> bytes:
    text = io.BytesIO()
    text.writelines(f"{line}\n".encode() for line in lines)
    return text.getvalue()
