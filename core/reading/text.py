"""A text file as a page: which character parts its cells, and then the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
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

        self._text, self._quote = text, _quotation_mark(lines, self._mark)
        self._is_padded = any(f"{self._mark} {self._quote}" in line for line in lines)
        self._spaced = None
        if self.separator == SPACES:
            has_wide_gaps = _score(_split_at_gaps(lines)) > _score(_split(lines, SPACES))
            self._spaced = SpacedText(lines, self._quote, has_wide_gaps)
        self.head = [list(map(str.strip, row)) for row in self._rows(lines)]

    def grid(self, start: int, width: int) -> Grid:
        """Arrow splits the rows of the usual length, and `csv` the odd ones."""
        length = usual_length(self.head[start:]) if width > 1 else 1
        check_shape(self._line_count - HEAD_ROWS, max(width, length - 1))
        even, is_odd, odd_rows = self._split_quickly(length)
        lengths = []

        def fitted(row: Row) -> Row:
            cells = [cell for cell in row if cell.strip()] if self._mark == "\t" else []
            if span(row) > len(cells) == width:
                row = cells  # Tabs were doubled to line the columns up.
            lengths.append(len(row))
            return [*row[:reach], self.separator.join(row[reach : span(row)])]

        reach = max(width, length)
        odd = to_table((fitted(row)[: reach + 1] for row in odd_rows), reach + 1)
        is_odd = np.ones(len(odd), bool) if is_odd is None else is_odd
        if len(is_odd) < self._line_count - 1:
            self._check_quotes(start)
        is_short = np.full(len(is_odd), length < width)
        is_short[is_odd] = np.array(lengths) < width

        order = (np.where(is_odd, len(even) + is_odd.cumsum(), (~is_odd).cumsum()) - 1)[start:]
        table = pa.concat_tables([even, odd], promote_options="default")
        breaks = np.flatnonzero(np.diff(order) != 1) + 1
        if len(order) and len(breaks) < 20:  # A few slices copy nothing.
            table = pa.concat_tables(table.slice(p[0], len(p)) for p in np.split(order, breaks))
        else:
            table = table.take(order)
        rows = np.arange(start, len(is_odd)) + 1
        return Grid(table.columns[:width], table.columns[width:], rows, is_short[start:])

    def _rows(self, lines: Iterable[str]) -> Iterator[Row]:
        if self._spaced:
            return map(self._spaced.split, lines)
        return self._reader(lines)

    def _reader(self, lines: Iterable[str], strict: bool = False) -> "csv._reader":  # type: ignore[name-defined]
        dialect = {"quotechar": self._quote, "skipinitialspace": self._is_padded}
        return csv.reader(lines, delimiter=self._mark, strict=strict, **dialect)  # type: ignore[arg-type]

    def _split_quickly(self, length: int) -> tuple[pa.Table, np.ndarray | None, Iterator[Row]]:
        """The rows of this length, which rows are not among them, and those rows."""
        if self._spaced:
            lines = pa.array(self._text.splitlines(), pa.string())
            words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
            is_even = self._spaced.is_plain(lines, pc.list_value_length(words).to_numpy(), length)
            words = words.filter(is_even)
            even = pa.table({str(at): pc.list_element(words, at) for at in range(length)})
            return even, ~is_even, self._rows(lines.filter(~is_even).to_pylist())
        if self._is_padded:  # Arrow cannot skip the spaces before a quotation mark.
            return to_table([], length), None, self._rows(_lines(self._text))

        odd: dict[int, str] = {}

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            odd[row.number - 1] = row.text
            return "skip"

        types = dict.fromkeys(map(str, range(length)), pa.string())
        even = arrow_csv.open_csv(
            pa.BufferReader(self._text),
            # With threads, Arrow would not say where the odd rows are.
            arrow_csv.ReadOptions(
                column_names=list(types),
                use_threads=False,
                block_size=max(LONGEST_LINE, 4096 * length),
            ),
            arrow_csv.ParseOptions(
                delimiter=self._mark,
                quote_char=self._quote,
                newlines_in_values=self._quote.encode() in self._text,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False, column_types=types, null_values=[""], strings_can_be_null=True
            ),
        ).read_all()
        is_odd = np.zeros(len(even) + len(odd), bool)
        is_odd[list(odd)] = True
        return even, is_odd, self._rows(odd.values())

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
    words = (word.strip('"') for line in lines for word in line.split()[:JUDGED_CELLS])
    if (" " in text or "\t" in text) and any(kind_of(word) in VALUES for word in words):
        scores[SPACES] = max(_score(_split(lines, SPACES)), _score(_split_at_gaps(lines))) - 0.2
    best = max(scores, key=scores.__getitem__, default=",")
    # One name above values such as 1,5 or 5 kg, which only seem to hold a separator.
    name, *values = (line.strip() for line in lines[:50])
    is_one_name = best not in name and kind_of(name) not in VALUES
    if scores.get(best, -1) <= -1 or (is_one_name and "text" not in map(kind_of, values)):
        return next((mark for mark in ",\t;|" if mark not in text), "\t")
    return best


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
    length = usual_length(rows)
    lengths = Counter(map(len, rows))
    if length == 1 or lengths[1] > 0.75 * len(rows):
        return -1
    regular = [row for row in rows if len(row) == length]

    def judged(rows: list[Row]) -> list[str]:
        return [cell.strip()[:LONGEST_VALUE] for row in rows for cell in islice(row, JUDGED_CELLS)]

    cells = judged(regular[-10:])
    unsplit = sum(bool(UNSPLIT.search(cell)) and kind_of(cell) not in VALUES for cell in cells)
    # A row of names with the same length makes up for cells such as Week 1 2024.
    has_names = not any(UNSPLIT.search(x) or kind_of(x) in VALUES for x in judged(regular[:1]))
    return len(regular) / len(rows) - unsplit / len(cells) + 0.35 * has_names
