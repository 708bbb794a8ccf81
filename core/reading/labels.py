"""Read a column of labels, joining the spellings of one label."""

import re
import unicodedata

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..common.wording import quote
from ..data.features import label_key
from .column import Column, distinct, unread_cells
from .grid import Cells
from .limits import MANY_ROWS

# Far fewer than for numbers, and case matters: None, Unknown, Na and "-" can be real labels.
MISSING_LABELS = frozenset(
    {"", "NA", "N/A", "n/a", "N/a", "NaN", "nan", "<NA>", "NULL", "null", "\\N", "?"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")
FEWEST_FREE_TEXTS = 20


def read_labels(cells: Cells) -> Column:
    if len(cells) > MANY_ROWS and _never_repeats(cells):
        return _read_free_text(cells)
    texts, text_of_cell = distinct(cells)
    if len(texts) > max(FEWEST_FREE_TEXTS, 0.9 * (len(cells) - cells.null_count)):
        return _read_free_text(cells)

    spellings = [_tidy(text) for text in texts.to_pylist()]
    remarks = []
    missing = MISSING_LABELS
    if _is_na_a_code(set(spellings)):
        missing -= {"NA"}
        remarks.append("`NA` was kept as a label, because the other labels are similar codes")

    # The commonest spelling of a label stands for all of them.
    chosen: dict[str, str] = {}
    keys = list(map(label_key, spellings))
    for at in np.argsort(-np.bincount(text_of_cell), kind="stable").tolist():
        if spellings[at] not in missing:
            chosen.setdefault(keys[at], spellings[at])
    labels = [
        None if spelling in missing else chosen[key]
        for spelling, key in zip(spellings, keys, strict=True)
    ]
    pairs = zip(spellings, labels, strict=True)
    if joined := next((pair for pair in pairs if pair[1] not in (None, pair[0])), None):
        example = " and ".join(map(quote, joined))
        remarks.append(f"spellings of one label, such as {example}, were joined")
    elif len(chosen) < len(labels) - labels.count(None):
        remarks.append(
            "labels that differ only in spacing or in how accents are stored were joined"
        )

    categories = pd.Index(sorted(chosen.values()), dtype="str")
    position = {label: at for at, label in enumerate(categories)}
    codes = np.array([position.get(label, -1) for label in labels], np.int32)[text_of_cell]
    values = pd.Categorical.from_codes(codes, categories)
    return Column(values, remarks, unread_cells(cells, codes < 0))


def _never_repeats(cells: Cells) -> bool:
    """If a tenth of n cells were repeats, a sample of 20√n would hold about 40 equal pairs."""
    size = len(cells)
    sample = cells.take(np.random.default_rng(0).choice(size, int(20 * size**0.5), replace=False))
    return len(sample.unique()) == len(sample)


def _read_free_text(cells: Cells) -> Column:
    """Names, IDs and remarks: nearly all differ, so there is nothing to join."""
    values = pd.Series(pc.utf8_trim_whitespace(cells), dtype="str")
    values = values.mask(values.isin(MISSING_LABELS - {"NA"}))
    return Column(values.array, unread=unread_cells(cells, values.isna().to_numpy()))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())


def _is_na_a_code(spellings: set[str]) -> bool:
    """Beside EU and AS, NA is North America or Namibia. Beside YES and NO, it is missing."""
    others = spellings - MISSING_LABELS
    are_codes = all(re.fullmatch("[A-Z]{2,5}", label) for label in others)
    is_answer = others <= {"YES", "NO", "TRUE", "FALSE", "MALE", "ON", "OFF", "PASS", "FAIL"}
    return "NA" in spellings and are_codes and not is_answer
