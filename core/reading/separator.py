"""Which character parts the cells of a text file."""

import csv
import re

from .grid import Row, usual_length
from .kinds import VALUES, is_comment, kind_of

WHITESPACE = " "
# In order of preference: the later ones are more often part of a cell.
CANDIDATES = ("\t", ";", "|", ",")
DECLARATION = re.compile(r'"?sep=(?P<mark>[\t -!#-~])"?[,;\t ]*', re.IGNORECASE)
WIDE_GAP = re.compile(r" {2,}|\t")
# What is left in a cell when a row is split at the wrong character.
UNSPLIT = re.compile(r'[\t;|,]|" | "|\d\S* +[^\w\s]*\d')
JUDGED_CELLS = 12


def find_separator(lines: list[str]) -> str:
    """The candidate that gives rows of one length, and cells with nothing left to split."""
    if declared := DECLARATION.fullmatch(lines[0].rstrip("\r\n")):
        return declared["mark"]
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not is_comment(line)] or lines
    scores = {mark: _score(_rows(lines, mark)) for mark in CANDIDATES if _occurs(mark, lines)}
    # Spaces part words too, so they need numbers between them, and must win by a margin.
    words = (word.strip('"') for line in lines[-20:] for word in line.split()[:JUDGED_CELLS])
    has_spaces = _occurs(" ", lines) or _occurs("\t", lines)
    if has_spaces and any(kind_of(word) in VALUES for word in words):
        spaced = max(_score(_rows(lines, WHITESPACE)), _score(_aligned_rows(lines)))
        scores[WHITESPACE] = spaced - 0.2
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] <= -1 or _is_one_column(lines, best):
        return next((mark for mark in ",\t;|" if not _occurs(mark, lines)), "\t")
    return best


def has_wide_gaps(lines: list[str]) -> bool:
    """Whether wide gaps part the columns, so that a single space belongs to a cell: New York."""
    lines = [line for line in lines if line.strip() and not is_comment(line)]
    return _score(_aligned_rows(lines)) > _score(_rows(lines, WHITESPACE))


def _occurs(mark: str, lines: list[str]) -> bool:
    return mark in "".join(lines)


def _rows(lines: list[str], mark: str) -> list[Row]:
    if mark == WHITESPACE:
        lines = [line.replace("\t", " ").strip() for line in lines]
    try:
        return list(csv.reader(lines, delimiter=mark, skipinitialspace=True))
    except csv.Error:  # An overlong cell, from the wrong character or an open quotation mark.
        return [line.split(mark) for line in lines]


def _aligned_rows(lines: list[str]) -> list[Row]:
    return [list(filter(None, WIDE_GAP.split(line.strip()))) for line in lines]


def _score(rows: list[Row]) -> float:
    rows = rows[:10] + rows[10:][-40:]
    length = usual_length(rows)
    if length == 1 or sum(len(row) > 1 for row in rows) < len(rows) / 4:
        return -1
    regular = [row for row in rows if len(row) == length]
    cells = [cell.strip() for row in regular[-10:] for cell in row[:JUDGED_CELLS]]
    unsplit = sum(bool(UNSPLIT.search(cell)) and kind_of(cell) not in VALUES for cell in cells)
    # A row of names with the same length makes up for cells such as Week 1 2024.
    names = [cell.strip() for cell in regular[0][:JUDGED_CELLS]]
    has_names = not any(UNSPLIT.search(name) or kind_of(name) in VALUES for name in names)
    return len(regular) / len(rows) - unsplit / len(cells) + 0.35 * has_names


def _is_one_column(lines: list[str], mark: str) -> bool:
    """One name above values such as 1,5 or 5 kg, which only seem to hold a separator."""
    name, *values = (line.strip() for line in lines[:50])
    is_name = mark not in name and kind_of(name) not in VALUES
    return is_name and bool(values) and all(kind_of(value) != "text" for value in values)
