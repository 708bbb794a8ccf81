"""What a fit may be asked for. Anything else is refused before it is built."""

import math

from .errors import DataError

MAX_DEGREE = 20
# The highest that the app's slider and its exercises go to.
HIGHEST_DEGREE = 12
MAX_TERMS = 2_500
MAX_DESIGN_CELLS = 30_000_000
MAX_ITERATIONS = 10_000_000
# The longest run that the app takes, or offers.
LONGEST_OFFERED_RUN = 1_000_000


def check_alpha(alpha: float | None) -> None:
    """None stands for the automatic α."""
    if alpha is not None and not 0 < alpha < math.inf:
        raise DataError("α must be a number above 0, such as 0.01.")


def check_iterations(iterations: float | None, most: int = MAX_ITERATIONS) -> None:
    """None stands for as many as it takes."""
    if iterations is not None and not (0 <= iterations <= most and iterations % 1 == 0):
        raise DataError(f"Iterations must be a whole number from 0 to {most:,}.")


def check_penalty(l2: float) -> None:
    if not 0 <= l2 < math.inf:
        raise DataError("λ must be a number that is 0 or more. Use 0 for no penalty.")


def check_design_size(m: int, terms: int, way_out: str, *, built: bool = True) -> None:
    """Refuse a design matrix that is too wide or, if it has to be `built`, too large."""
    if terms > MAX_TERMS:
        many = f"{terms:,}" if terms < 1e12 else "over a trillion"
        raise DataError(f"That makes {many} terms, and the limit is {MAX_TERMS:,}. {way_out}")
    if built and m * terms > MAX_DESIGN_CELLS:
        raise DataError(
            f"{m:,} rows × {terms:,} terms is over the limit of {MAX_DESIGN_CELLS:,} numbers "
            f"for the design matrix. {way_out}"
        )
