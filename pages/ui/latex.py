"""Numbers and matrices, written for a formula."""

import numpy as np

from core.common.wording import number

from .charts.colours import DESCENT

MOST_SHOWN = 6


def tex(value: float) -> str:
    mantissa, _, exponent = number(float(value), 5).replace("−", "-").partition("e")
    mantissa = mantissa.replace(",", "{,}").replace("∞", r"\infty")
    return mantissa + (rf"\times 10^{{{int(exponent)}}}" if exponent else "")


def factor(value: float) -> str:
    return f"({tex(value)})" if value < 0 else tex(value)


def signed(value: float) -> str:
    return tex(value) if value < 0 else f"+ {tex(value)}"


def first_few(items: list[str], dots: str) -> list[str]:
    return [*items[:MOST_SHOWN], dots] if len(items) > MOST_SHOWN else items


def matrix(values: np.ndarray, marked_row: int | None = None) -> str:
    rows = []
    for i, row in enumerate(values.reshape(len(values), -1)[: MOST_SHOWN + 1]):
        colour = rf"\color{{{DESCENT}}} " if i == marked_row else ""
        cells = [colour + tex(value) for value in row[: MOST_SHOWN + 1]]
        rows.append(" & ".join(first_few(cells, r"\cdots")))
    return r"\begin{bmatrix}" + r" \\ ".join(first_few(rows, r"\vdots")) + r"\end{bmatrix}"
