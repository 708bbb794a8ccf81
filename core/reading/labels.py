"""Read a column of labels, joining the spellings of one label."""

import re
import unicodedata

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..common.wording import quote
from ..data.features import label_key
from .cells import distinct
from .column import Column

# Far fewer than for numbers, and case matters: None, Unknown, Na and "-" can be real labels.
MISSING_LABELS = frozenset(
    {"", "NA", "N/A", "n/a", "N/a", "NaN", "nan", "<NA>", "NULL", "null", "\\N", "?"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
ANSWERS = {"YES", "NO", "TRUE", "FALSE", "MALE", "ON", "OFF", "PASS", "FAIL"}
INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")


def read_labels(column: Column) -> Column:
    cells = column.cells
    texts, text_of_cell = distinct(cells)
    if len(texts) > max(20, 0.9 * (len(cells) - cells.null_count)):
        free_text = pd.Series(pc.utf8_trim_whitespace(cells), dtype="str")
        return column.finish(free_text.mask(free_text.isin(MISSING_LABELS - {"NA"})).array)

    spellings = [_tidy(text) for text in texts.to_pylist()]
    missing = MISSING_LABELS
    column.style["na_is_label"] = column.precedent.get("na_is_label", _is_na_a_code(set(spellings)))
    if column.style["na_is_label"] and "NA" in spellings:
        missing -= {"NA"}
        column.remarks.append("`NA` was kept as a label, as the other labels are similar codes")

    # The commonest spelling of a label stands for all of them.
    keys = [None if spelling in missing else label_key(spelling) for spelling in spellings]
    chosen: dict[str | None, str] = {}
    for at in np.argsort(-np.bincount(text_of_cell), kind="stable").tolist():
        chosen.setdefault(keys[at], spellings[at])
    chosen.pop(None, None)
    pairs = ((x, chosen.get(key, x)) for x, key in zip(spellings, keys, strict=True))
    if joined := next((pair for pair in pairs if pair[0] != pair[1]), None):
        example = " and ".join(map(quote, joined))
        column.remarks.append(f"spellings of one label, such as {example}, were joined")
    elif len(chosen) < len(keys) - keys.count(None):
        column.remarks.append("labels that differ only in spacing or Unicode form were joined")

    categories = pd.Index(sorted(chosen.values()), dtype="str")
    codes = categories.get_indexer(pd.Index([chosen.get(key) for key in keys], dtype="str"))
    return column.finish(pd.Categorical.from_codes(codes, categories).take(text_of_cell))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())


def _is_na_a_code(spellings: set[str]) -> bool:
    """Beside EU and AS, NA is North America or Namibia. Beside YES and NO, it is missing."""
    others = spellings - MISSING_LABELS
    are_codes = all(re.fullmatch("[A-Z]{2,5}", label) for label in others)
    return "NA" in spellings and are_codes and not others <= ANSWERS
