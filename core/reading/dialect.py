"""How a text file parts and quotes its cells."""

import csv
import re

from ..common.errors import DataError
from ..common.room import room_for
from .cells import LONGEST_VALUE, Row
from .kinds import VALUES, is_comment, kind_of, usual_length
from .limits import HEAD_ROWS, check_shape
from .page import OWN_MARK, Page, count_lines, first_lines, lines_of
from .source import EMPTY
from .spaced import WIDE_GAP, delimited, words_of
from .table import ReadOptions

SPACES = " "
SEPARATORS = ("\t", ";", "|", "::", ",")  # The later ones are more often part of a cell.
DECLARATION = re.compile(r'"?sep=(?P<mark>[\t -!#-~])"?[,;\t ]*', re.IGNORECASE)
UNSPLIT = re.compile(r'[\t;|,]|" | "|\d\S* +[^\w\s]*\d')  # Left in a cell by the wrong separator.
JUDGED_CELLS = 12


def open_text(text: bytes, options: ReadOptions) -> tuple[Page, str]:
    """The page and its separator. What Arrow cannot split is first written in a form it can."""
    if not re.search(rb'[^\s,;"]', text):
        raise DataError(EMPTY)
    lines = first_lines(text, options.header_row)
    if _is_quoted_whole(lines):
        text = "".join(f"{''.join(row)}\n" for row in csv.reader(lines_of(text))).encode()
        lines = first_lines(text, options.header_row)
    separator = mark = options.separator or _find_separator(lines)
    quote = _quotation_mark(lines, separator)
    if separator == SPACES:
        check_shape(count_lines(text) - HEAD_ROWS, 1)
        with room_for(5 * len(text), 0):  # Its lines, their words, and those joined again.
            text, mark, quote = delimited(text, lines, quote), OWN_MARK, '"'
    elif separator == "::":
        text, mark = text.replace(b"::", OWN_MARK.encode()), OWN_MARK
    elif f"{mark} {quote}" in "".join(lines):  # Arrow cannot skip spaces before a quotation mark.
        cell = rf"{quote}(?:[^{quote}]|{quote}\s*(?:{re.escape(mark)}|$))"
        text = re.sub(f"(?m)(?<={re.escape(mark)}) ++(?={cell})".encode(), b"", text)
    return Page(text, options.header_row, mark, quote), separator


def _is_quoted_whole(lines: list[str]) -> bool:
    """A spreadsheet that took each row for one cell saves it so: "1,""a"",2"."""
    return (
        len(lines) > 1
        and all(re.fullmatch(r'"(?:[^"]|"")*+"\s*', line) for line in lines)
        and kind_of(lines[0].strip().strip('"')) == "text"
        and any(len({x.count(mark) for x in lines}) == 1 for mark in SEPARATORS if mark in lines[0])
    )


def _quotation_mark(lines: list[str], mark: str) -> str:
    """It takes a whole row or column of 'a', since one cell may really be called 'Allo 'Allo'."""
    text, edge = "".join(line for line in lines if not is_comment(line)), re.escape(mark)
    if '"' in text or "'" not in text or mark == "'":
        return '"'
    quoted = re.findall(rf"(?m)(?:^|{edge} ?)'[^'\r\n]*'(?={edge}|\r|$)", text)
    return "'" if len(quoted) > min(2, text.partition("\n")[0].count(mark)) else '"'


def _find_separator(lines: list[str]) -> str:
    """The one that gives rows of one length, and cells with nothing left to split."""
    if declared := DECLARATION.fullmatch(lines[0].rstrip("\r\n")):
        return declared["mark"]
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not is_comment(line)] or lines
    text = "".join(lines)
    scores = {mark: _score(_split(lines, mark)) for mark in SEPARATORS if mark in text}
    # Spaces part words too, so they need values between them, and must win by a margin.
    sample = lines[:: 1 + len(lines) // 12] if " " in text or "\t" in text else []
    if sum(map(_has_value, sample)) > len(sample) / 4:
        at_gaps = [WIDE_GAP.split(line.strip()) for line in lines]
        scores[SPACES] = max(_score(list(map(words_of, lines))), _score(at_gaps)) - 0.2
    best = max(scores, key=scores.__getitem__, default=",")
    # One name above values such as 1,5 or 5 kg, which only seem to hold a separator.
    name, *values = [line.strip() for line in lines[:50]] or [""]
    is_one_name = best not in name and kind_of(name) not in VALUES
    if scores.get(best, -1) <= -1 or (is_one_name and "text" not in map(kind_of, values)):
        return next((mark for mark in ",\t;|" if mark not in text), "\t")
    return best


def _has_value(line: str) -> bool:
    return any(kind_of(word.strip('"')) in VALUES for word in line.split()[:JUDGED_CELLS])


def _split(lines: list[str], mark: str) -> list[Row]:
    try:
        return list(csv.reader(lines, delimiter=mark, skipinitialspace=True))
    except (csv.Error, TypeError):  # An overlong cell, or a separator of two characters.
        return [line.split(mark) for line in lines]


def _score(rows: list[Row]) -> float:
    rows = rows[:10] + rows[10 :: 1 + len(rows) // 50]
    if sum(len(row) > 1 for row in rows) < len(rows) / 4:
        return -1
    length = usual_length(rows)
    regular = [row[:JUDGED_CELLS] for row in rows if len(row) == length]
    top = [cell.strip()[:LONGEST_VALUE] for cell in regular[0]]
    cells = [cell.strip()[:LONGEST_VALUE] for row in regular[-6:] for cell in row]
    unsplit = sum(bool(UNSPLIT.search(cell)) and kind_of(cell) not in VALUES for cell in cells)
    # A row of names with the same length makes up for cells such as Week 1 2024.
    has_names = not any(UNSPLIT.search(cell) or kind_of(cell) in VALUES for cell in top)
    return len(regular) / len(rows) - unsplit / len(cells) + 0.35 * has_names
