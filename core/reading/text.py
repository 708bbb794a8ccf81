"""A text file as a page: which character parts its cells, and then the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from ..common.errors import DataError
from .column import LONGEST_VALUE
from .grid import Grid, Row, span, to_table
from .kinds import VALUES, is_comment, kind_of, usual_length
from .limits import HEAD_ROWS, LONGEST_LINE, MEGABYTE, check_shape
from .spaced import WIDE_GAP, SpacedText
from .table import ReadOptions

SPACES = " "
SEPARATORS = ("\t", ";", "|", "::", ",")  # The later ones are more often part of a cell.
DECLARATION = re.compile(r'"?sep=(?P<mark>[\t -!#-~])"?[,;\t ]*', re.IGNORECASE)
UNSPLIT = re.compile(r'[\t;|,]|" | "|\d\S* +[^\w\s]*\d')  # Left in a cell by the wrong separator.
HEAD_CHARACTERS = MEGABYTE // 4
JUDGED_CELLS = 12


class TextPage:
    def __init__(self, text: bytes, options: ReadOptions) -> None:
        if not re.search(rb'[^\s,;"]', text):
            raise DataError("The file is empty. Choose a file that holds a table.")
        self._line_count = _count_lines(text)
        check_shape(self._line_count - HEAD_ROWS, 1)
        lines = _first_lines(text, options)
        if _is_wrapped(lines):
            text = "".join(f"{''.join(row)}\n" for row in csv.reader(_lines(text))).encode()
            lines = _first_lines(text, options)
        self.separator = self._mark = options.separator or _find_separator(lines)
        if self.separator == "::":
            text, self._mark = text.replace(b"::", b"\x1f"), "\x1f"
            lines = _first_lines(text, options)

        self._text, self._first_lines = text, lines
        self._quote = _quotation_mark(lines, self._mark)
        self._is_padded = f"{self._mark} {self._quote}" in "".join(lines)
        self._spaced = None
        if self.separator == SPACES:
            has_wide_gaps = _score(_split_at_gaps(lines)) > _score(_split(lines, SPACES))
            self._spaced = SpacedText(lines, self._quote, has_wide_gaps)
        self.head = [list(map(str.strip, row)) for row in self._rows(lines)]

    def grid(self, start: int, width: int) -> Grid:
        """Arrow splits the rows of the usual length, and `csv` the odd ones."""
        length = usual_length(self.head[start:]) if width > 1 else 1
        check_shape(self._line_count - HEAD_ROWS, max(width, length - 1))
        reach, lengths = max(width, length), []

        def fitted(row: Row) -> Row:
            cells = [cell for cell in row if cell.strip()] if self._mark == "\t" else []
            if span(row) > len(cells) == width:
                row = cells  # Tabs were doubled to line the columns up.
            lengths.append(len(row))
            return [*row[:reach], self.separator.join(row[reach : span(row)])]

        even, is_odd, odd_lines = self._split_even(self._after(start), length)
        odd = to_table(map(fitted, self._rows(odd_lines)), reach + 1)
        is_odd = is_odd if len(even) else np.ones(len(odd), bool)
        if start + len(is_odd) < self._line_count:
            self._check_quotes(start)
        table = pa.concat_tables([even, odd], promote_options="default")
        if is_odd[: len(even)].any():
            order = np.where(is_odd, len(even) + is_odd.cumsum(), (~is_odd).cumsum())
            table = table.take(order - 1)
        is_short = np.full(len(is_odd), length < width)
        is_short[is_odd] = np.array(lengths) < width
        surplus = [cells for cells in table.columns[width:] if cells.null_count < len(cells)]
        return Grid(table.columns[:width], surplus, np.arange(len(table)) + start + 1, is_short)

    def _rows(self, lines: Iterable[str]) -> Iterator[Row]:
        return map(self._spaced.split, lines) if self._spaced else self._reader(lines)

    def _reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        marks: dict[str, Any] = {"delimiter": self._mark, "quotechar": self._quote}
        return csv.reader(lines, skipinitialspace=self._is_padded, strict=strict, **marks)

    def _after(self, rows: int) -> pa.Buffer:
        """The text below its first rows, without a copy."""
        lines = iter(self._first_lines)
        list(islice(self._rows(lines), rows))
        skipped = "".join(self._first_lines).removesuffix("".join(lines))
        return pa.py_buffer(self._text)[len(skipped.encode()) :]

    def _split_even(
        self, text: pa.Buffer, length: int
    ) -> tuple[pa.Table, np.ndarray, Iterable[str]]:
        """The rows of this length, which rows are not among them, and the text of those."""
        if self._spaced:
            return self._spaced.split_even(text.to_pybytes().splitlines(), length)
        if self._is_padded or not text.size:  # Arrow cannot skip spaces before a quotation mark.
            return to_table([], length), np.ones(0, bool), _lines(text.to_pybytes())
        odd: dict[int, str] = {}

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            odd[row.number - 1] = row.text
            return "skip"

        try:
            even = self._arrow(text, length, None)
        except pa.ArrowInvalid:
            even = self._arrow(text, length, set_aside)
        return even, np.isin(np.arange(len(even) + len(odd)), list(odd)), odd.values()

    def _arrow(self, text: pa.Buffer, length: int, on_odd_row: Any) -> pa.Table:
        """With threads, Arrow would not say where the odd rows are."""
        types = dict.fromkeys(map(str, range(length)), pa.string())
        block = max(LONGEST_LINE, 4096 * length)
        return arrow_csv.read_csv(
            pa.BufferReader(text),
            arrow_csv.ReadOptions(
                use_threads=not on_odd_row, block_size=block, column_names=list(types)
            ),
            arrow_csv.ParseOptions(
                delimiter=self._mark,
                quote_char=self._quote,
                newlines_in_values=self._quote.encode() in self._text,
                ignore_empty_lines=False,
                invalid_row_handler=on_odd_row,
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False, column_types=types, null_values=[""], strings_can_be_null=True
            ),
        )

    def _check_quotes(self, start: int) -> None:
        """Rows may run over several lines, but only between quotation marks that pair up."""
        reader = self._reader(_lines(self._text), strict=True)
        for row in count(1):
            line = reader.line_num
            try:
                if next(reader, None) is None:
                    return
            except csv.Error as error:
                if reader.line_num > line + 1 and row >= start:
                    raise DataError(
                        f"A quotation mark in row {row} is not closed, so the rows after it run "
                        "together. Close it or remove it, and try again."
                    ) from error


def _lines(text: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")


def _count_lines(text: bytes) -> int:
    codes = np.frombuffer(text, np.uint8)
    blocks = np.array_split(codes, len(codes) // MEGABYTE + 1)
    ends = [end for end in b"\r\n" if end in text]
    counts = [sum(int(np.count_nonzero(block == end)) for block in blocks) for end in ends]
    return max(counts, default=0) + (text[-1] not in ends)


def _first_lines(text: bytes, options: ReadOptions) -> list[str]:
    """Enough lines to get past any titles and comments; fewer where lines are very long."""
    stream, lines, size, rows = _lines(text), [], 0, -(options.header_row or 0)
    while rows < (HEAD_ROWS if size < HEAD_CHARACTERS else 12) and (
        line := stream.readline(LONGEST_LINE)
    ):
        if len(line) == LONGEST_LINE:
            raise DataError("A row is too long. Save the table with one row a line.")
        lines.append(line)
        size += len(line)
        rows += line[0] not in "#%@" or size > HEAD_CHARACTERS
    return lines


def _is_wrapped(lines: list[str]) -> bool:
    """A spreadsheet that took each row for one cell saves it so: "1,""a"",2"."""
    return (
        len(lines) > 1
        and all(re.fullmatch(r'"(?:[^"]|"")*+"\s*', line) for line in lines)
        and kind_of(lines[0].strip().strip('"')) == "text"
        and any(len({x.count(mark) for x in lines}) == 1 for mark in SEPARATORS if mark in lines[0])
    )


def _quotation_mark(lines: list[str], mark: str) -> str:
    """It takes a whole row or column of 'a', since one cell may really be called 'Allo 'Allo'."""
    if not any("'" in line for line in lines):
        return '"'
    text = "".join(line for line in lines if not is_comment(line))
    edge = re.escape(mark)
    quoted = re.findall(rf"(?m)(?:^|{edge} ?)'[^'\r\n]*'(?={edge}|\r|$)", text)
    is_usual = len(quoted) > min(2, text.partition("\n")[0].count(mark))
    return "'" if is_usual and '"' not in text and mark != "'" else '"'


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
        scores[SPACES] = max(_score(_split(lines, SPACES)), _score(_split_at_gaps(lines))) - 0.2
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
    lines = [line for line in lines if line.strip() and not is_comment(line)] or lines
    if mark == SPACES:
        lines = [line.replace("\t", " ").strip() for line in lines]
    try:
        return list(csv.reader(lines, delimiter=mark, skipinitialspace=True))
    except (csv.Error, TypeError):  # An overlong cell, or a separator of two characters.
        return [line.split(mark) for line in lines]


def _split_at_gaps(lines: list[str]) -> list[Row]:
    lines = [line.strip() for line in lines if not is_comment(line)]
    return [WIDE_GAP.split(line) for line in lines if line]


def _score(rows: list[Row]) -> float:
    rows = rows[:10] + rows[10 :: 1 + len(rows) // 50]
    length = usual_length(rows)
    lengths = Counter(map(len, rows))
    if length == 1 or lengths[1] > 0.75 * len(rows):
        return -1
    regular = [row for row in rows if len(row) == length]

    def judged(rows: list[Row]) -> list[str]:
        return [cell.strip()[:LONGEST_VALUE] for row in rows for cell in islice(row, JUDGED_CELLS)]

    cells = judged(regular[-6:])
    unsplit = sum(bool(UNSPLIT.search(cell)) and kind_of(cell) not in VALUES for cell in cells)
    # A row of names with the same length makes up for cells such as Week 1 2024.
    has_names = not any(UNSPLIT.search(x) or kind_of(x) in VALUES for x in judged(regular[:1]))
    return len(regular) / len(rows) - unsplit / len(cells) + 0.35 * has_names
