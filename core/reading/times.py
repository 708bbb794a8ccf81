"""Times of day and durations."""

import re

import numpy as np
import pyarrow.compute as pc

from .cells import Shape, distinct, shapes
from .column import Column

CLOCK = r"(?P<minute>\d\d)(?::?(?P<second>\d\d))?(?P<fraction>\.\d+)?\s?(?P<half>[ap]\.?m\.?)?"
TIME = re.compile(rf"(?P<sign>-)?(?P<hour>\d{{1,5}}):(?!\d{{3}}){CLOCK}", re.ASCII | re.IGNORECASE)


def read_times(column: Column) -> Column:
    """Times without a date, as a number of hours."""
    texts, text_of_cell = distinct(pc.utf8_trim_whitespace(column.cells))
    found = list(shapes(texts, TIME.fullmatch))
    hours, is_short = np.full(len(texts), np.nan), np.zeros(len(texts), bool)
    for shape in found:
        seconds = seconds_in(shape)
        if not shape.understood["second"]:
            is_short[shape.rows] = True
            seconds = seconds + 59 * shape.number("fraction")  # 1:23.45 on a stopwatch
        hours[shape.rows] = seconds / (-3600 if shape.understood["sign"] else 3600)

    short, long = hours[is_short & ~np.isnan(hours)], hours[~is_short & ~np.isnan(hours)]
    if len(short) and len(long) and not any(shape.understood["half"] for shape in found):
        if short.max() > 24:
            column.style["short_times"] = "minutes"
        else:
            readings = {"hours": "hours and minutes", "minutes": "minutes and seconds"}
            usual = "minutes" if long.max() < short.min() else "hours"
            cell = texts[int(is_short.argmax())].as_py()
            column.choose("short_times", cell, {usual: readings[usual]} | readings)
    if (column.precedent | column.style).get("short_times") == "minutes":
        hours[is_short] /= 60
    column.remarks.append(
        "times became hours, so 1:30:00 is 1.5"
        if len(long)
        else "times became numbers, so 8:30 is 8.5 (hours, or minutes on a stopwatch)"
    )
    return column.finish(hours[text_of_cell])


def seconds_in(shape: Shape) -> np.ndarray:
    """Since midnight, or NaN for the likes of 8:75."""
    hour, minute, second = map(shape.number, ("hour", "minute", "second"))
    if half := shape.understood["half"]:
        hour = hour % 12 + (12 if half[0] in "pP" else 0)
    seconds = 3600 * hour + 60 * minute + second + shape.number("fraction")
    return np.where((minute < 60) & (second < 60), seconds, np.nan)
