"""The largest problem that is fitted. Anything larger is refused before it is built."""

from .errors import DataError

MAX_DEGREE = 20
# The highest that the app's slider and its exercises go to.
HIGHEST_DEGREE = 12
MAX_TERMS = 2_500
MAX_DESIGN_CELLS = 30_000_000
MAX_ITERATIONS = 10_000_000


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
