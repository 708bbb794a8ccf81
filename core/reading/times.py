"""Times of day and durations. The patterns are read by both Python and Arrow."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .column import Column
from .grid import distinct

AFTER_HOUR = (
    r"(?P<minute>[0-5]\d)(?::?(?P<second>[0-5]\d))?(?P<fraction>\.\d+)?"
    r" ?(?P<half>[aApP]\.?[mM]\.?)?"
)
TIME = rf"(?P<sign>-)?(?P<hour>\d{{1,5}}):{AFTER_HOUR.replace(':?', ':')}"


def read_times(column: Column) -> Column:
    """Times without a date, as a number of hours."""
    texts, text_of_cell = distinct(pc.utf8_trim_whitespace(column.cells))
    times = pc.extract_regex(texts, f"^{TIME}$")
    is_time = times.is_valid().to_numpy(False)
    hours = np.where(is_time, seconds_in(times) / 3600, np.nan)
    is_long = is_time & pc.not_equal(times.field("second"), "").to_numpy(False)
    is_short = is_time & ~is_long
    hours[is_short] += 59 * number_in(times, "fraction")[is_short] / 3600  # 1:23.45 on a stopwatch

    if is_long.any() and is_short.any() and not pc.max(times.field("half")).as_py():
        readings = {"hours": "hours and minutes", "minutes": "minutes and seconds"}
        if hours[is_short].max() > 24:
            column.style["short_times"] = "minutes"
        else:
            usual = "minutes" if hours[is_long].max() < hours[is_short].min() else "hours"
            cell = texts[int(is_short.argmax())].as_py()
            column.choose("short_times", cell, {usual: readings[usual]} | readings)
    if (column.precedent | column.style).get("short_times") == "minutes":
        hours[is_short] /= 60
    column.remarks.append(
        "times became hours, so 1:30:00 is 1.5"
        if is_long.any()
        else "times became numbers, so 8:30 is 8.5 (hours, or minutes on a stopwatch)"
    )
    return column.finish((sign_in(times) * hours)[text_of_cell])


def seconds_in(times: pa.StructArray) -> np.ndarray:
    hour, half = number_in(times, "hour"), times.field("half")
    morning, afternoon = (pc.starts_with(half, x, ignore_case=True).to_numpy(False) for x in "ap")
    hour = np.where(morning | afternoon, hour % 12 + 12 * afternoon, hour)
    seconds = number_in(times, "second") + number_in(times, "fraction")
    return 3600 * hour + 60 * number_in(times, "minute") + seconds


def number_in(matches: pa.StructArray, group: str) -> np.ndarray:
    """The digits that a group matched, or 0 where it matched nothing."""
    digits = pc.ascii_trim(matches.field(group), "t :")
    return pc.utf8_lpad(digits, 1, "0").cast(pa.float64()).to_numpy()


def sign_in(matches: pa.StructArray) -> np.ndarray:
    return np.where(pc.equal(matches.field("sign"), "-").to_numpy(False), -1, 1)
