"""Times of day, alone or after a date."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .column import Column, distinct, unread_cells
from .grid import Cells

# Patterns here and in `dates` are read by both Python and Arrow, so they keep to plain syntax.
TIME = (
    r"(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[aApP]\.?[mM]\.?)?"
)


def read_times(cells: Cells) -> Column:
    """Times without a date, as a number of hours."""
    texts, text_of_cell = distinct(pc.utf8_trim_whitespace(cells))
    parts = pc.extract_regex(texts, f"^{TIME}$")
    hours = np.where(parts.is_valid().to_numpy(False), seconds_of(parts) / 3600, np.nan)
    # Beside 1:02:10, a time such as 59:30 has minutes and seconds.
    is_long = pc.not_equal(parts.field("second"), "").to_numpy(False)
    if is_long.any() and np.any(hours[~is_long] > 24):
        hours[~is_long] /= 60
    values = hours[text_of_cell]
    remark = "times became numbers, so 8:30 is 8.5 (hours, or minutes if it is a stopwatch time)"
    return Column(values, [remark], unread_cells(cells, np.isnan(values)))


def seconds_of(parts: pa.StructArray) -> np.ndarray:
    """Seconds since midnight, from the groups of `TIME`."""
    hour, minute, second = (numbers_in(parts.field(name)) for name in ("hour", "minute", "second"))
    morning, afternoon = (
        pc.starts_with(parts.field("half"), letter, ignore_case=True).to_numpy(False)
        for letter in "ap"
    )
    hour = np.where(morning | afternoon, hour % 12 + 12 * afternoon, hour)
    return 3600 * hour + 60 * minute + second


def numbers_in(group: pa.Array) -> np.ndarray:
    """The digits that a group matched, or 0 where it matched nothing."""
    return pc.utf8_lpad(group, 1, "0").cast("float64").to_numpy()
