"""What one cell seems to be. The table is found, and each column's type guessed, from these."""

import re
import unicodedata
from typing import Literal

from .column import is_missing
from .dates import TIME, is_date
from .spelling import spelling_of

Kind = Literal["blank", "missing", "number", "quantity", "date", "time", "text"]
VALUES = frozenset({"number", "quantity", "date", "time"})

PLAIN_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d+)?")
DIGIT = re.compile(r"\d")
COMMENT = re.compile(r"#|//|```|%(\s|$)|@(?i:relation|attribute|data)(\s|$)")
RULE = re.compile(r"[-=_:+|*~─ ]*[-=_─]{2}[-=_:+|*~─ ]*")


def kind_of(cell: str) -> Kind:
    """The kind of a trimmed cell. A quantity is a number with a word after it: 5 kg."""
    if not cell:
        return "blank"
    if PLAIN_NUMBER.fullmatch(cell):
        return "number"
    if not DIGIT.search(cell):
        return "missing" if is_missing(cell) else "text"
    cell = unicodedata.normalize("NFKC", cell)
    if is_date(cell):
        return "date"
    if spelling := spelling_of(cell):
        return "quantity" if spelling.unit.lstrip("/")[:1].isalpha() else "number"
    return "time" if re.fullmatch(TIME, cell) else "text"


def is_comment(line: str) -> bool:
    return bool(COMMENT.match(line)) and not is_missing(line)


def is_rule(cells: list[str]) -> bool:
    """A line drawn with dashes, as under the header of a Markdown table."""
    return all(map(RULE.fullmatch, filter(None, cells))) and any(cells)
