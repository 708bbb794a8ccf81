"""Numbers such as −999 and 9999, which some files write where a value is missing."""

import re
from collections import defaultdict

import numpy as np

from ..common.wording import names, quote
from .column import Column
from .receipt import Receipt, row_list

STAND_IN = re.compile(r"-9|-?99+(\.9+)?|-200|-9900")


def settle_stand_ins(columns: dict[str, Column], rows: np.ndarray, receipt: Receipt) -> None:
    """Blank the stand-ins for "missing" that were chosen, and ask about the likes of −999."""
    chosen, suspects = receipt.options.missing, defaultdict(list)
    for name, column in columns.items():
        values = column.values
        if values.dtype != np.float64:
            continue
        stand_ins = [value for of, value in chosen if of == name]
        column.style["missing"] = stand_ins + column.precedent.get("missing", [])
        for value in column.style["missing"]:
            values[values == value] = np.nan
            column.remarks.append(f"{quote(f'{value:.15g}')} was read as missing")
        for value in {np.fmin.reduce(values), np.fmax.reduce(values)}:
            if STAND_IN.fullmatch(f"{value:.15g}") and _stands_apart(value, values):
                suspects[float(value)].append(name)
    for value, shared in suspects.items():
        where = row_list(rows[np.any([columns[name].values == value for name in shared], axis=0)])
        receipt.assume(
            f"In {names(shared)}, {quote(f'{value:.15g}')} ({where}) was kept as a number. "
            "It lies far from the rest, so it could also stand for a missing value.",
            f"Read {value:.15g} as missing",
            missing=(*chosen, *((name, value) for name in shared)),
        )


def _stands_apart(value: float, values: np.ndarray) -> bool:
    """Further from the others than they are from each other, or the only one below zero."""
    rest = values[(values != value) & ~np.isnan(values)]
    if len(rest) < 2:
        return False
    return bool(value < 0 <= rest.min() or np.abs(rest - value).min() > np.ptp(rest))
