"""Read a column of dates in each way that it could be meant, and keep the way that fits most."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import Shape, distinct, shapes
from .column import Column
from .times import CLOCK, seconds_in

Days = np.ndarray  # One for each different text of a column; NaT where it is no date.

MONTH_NAMES = (  # English, German, French, Spanish and Portuguese
    "january januar janvier enero janeiro, february februar février febrero fevereiro,"
    "march märz mrz mars marzo março, april avril abril, may mai mayo maio,"
    "june juni juin junio junho, july juli juillet julio julho, august août agosto,"
    "september septembre septiembre setembro, october oktober octobre octubre outubro,"
    "november novembre noviembre novembro, december dezember décembre diciembre dezembro"
)
MONTHS = {
    spelling: number
    for number, names in enumerate(MONTH_NAMES.split(","), 1)
    for name in names.split()
    for spelling in (name, name[:3], name[:4])
    if spelling != "jui"
}
PART = r"q[0-9]|[0-9]{4}(?![0-9])|[0-9]{1,2}(?![0-9])|[a-zà-ü]{3,10}+"
GAP = r"(?:st|nd|rd|th|m(?=\d)|[年月]|\sde\s)?+[-/.,'\s]*+(?:de\s)?"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*+[.,\s]+)?"
TIME_OF_DAY = (
    rf"(?:(?:,|\sat)?(?:t|\s+(?=\d+:))(?P<hour>\d\d?):?{CLOCK}\s?(?:z|utc|gmt)?"
    r"(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?)?"
).replace(r"\d", "[0-9]")
DATE = re.compile(
    rf"{WEEKDAY}(?P<a>{PART})(?P<gap>{GAP})(?P<b>{PART})(?:{GAP}(?P<c>{PART})日?)?{TIME_OF_DAY}"
)
COMPACT = re.compile(r"(?P<a>[0-9]{4})(?P<gap>)(?P<b>[0-9]{2})?(?P<c>[0-9]{2})?" + TIME_OF_DAY)
# A date's parts are a Year, a number or a month's name. This is where year, month and day stand.
LAYOUTS = {
    **dict.fromkeys(["Ynn", "Ybn", "Yn", "Yb", "Y"], "ymd"),
    **dict.fromkeys(["nbY", "nbn"], "dmy"),
    **dict.fromkeys(["bnY", "bnn", "nnY", "nnn"], "mdy"),
    **dict.fromkeys(["nY", "bY", "bn"], "my"),
}
ORDERS = {"month": "mdy", "day": "dmy", "year": "ymd"}
SHORT_DATES = {"year": "my", "day": "md"}  # Jan 05
MEANINGS = {
    "date_order": "{way} first ({day})",
    "short_dates": "a month and a {way} ({day})",
    "last_year": "{day:.4} (no year is after {way})",
}
SPREADSHEET_ORIGIN = np.datetime64("1899-12-30", "us")
USUAL_LAST_YEAR, LEAP_YEAR = 2039, 2000


def date_in(cell: str, compact: bool = False) -> re.Match | None:
    """The parts of a date in lower case. If `compact`, 20240131 and 2024 are dates too."""
    if (match := COMPACT.fullmatch(cell)) and (compact or match["hour"]):
        return match
    if not (match := DATE.fullmatch(cell)) or (sorts := _sorts(match)) not in LAYOUTS:
        return None
    if "b" in sorts:  # Oct18 and 2 May 5 are labels.
        has_year = "Y" in sorts or len(match["c"] or match["b"]) == 2
        return match if has_year and (match["gap"] or sorts != "bn") else None
    is_marked = re.search("[-/年m.]" if match["c"] else "[-/m]", match["gap"])  # Unlike 2024.5.
    return match if is_marked and (sorts != "nnn" or len(match["c"]) == 2) else None


def _sorts(match: re.Match) -> str:
    def sort(part: str) -> str:
        if part.isdigit():
            return "Y" if len(part) == 4 else "n"
        is_quarter = part[1:].isdigit() and 4 in map(len, match.group("a", "b"))  # Unlike Q1-02.
        return "b" if part in MONTHS or is_quarter else "?"

    return "".join(map(sort, filter(None, match.group("a", "b", "c"))))


def read_dates(column: Column, compact: bool = False) -> Column:
    with suppress(pa.ArrowInvalid):
        column.cells[:8].cast("timestamp[us]")  # Fails sooner on a few cells.
        return column.finish(column.cells.cast("timestamp[us]").to_numpy().copy())
    texts, text_of_cell = distinct(column.cells)
    tidy = pc.utf8_lower(pc.utf8_trim_whitespace(texts))
    found = list(shapes(tidy, partial(date_in, compact=compact)))
    dated = [(shape.rows, _sorts(shape.understood), [*_numbers(shape), 1]) for shape in found]
    examples = {_sorts(shape.understood): shape.example for shape in found}

    @cache
    def days(order: str, short: str = "year", last_year: int = USUAL_LAST_YEAR) -> Days:
        layouts = LAYOUTS | {"nnY": ORDERS[order], "nnn": ORDERS[order], "bn": SHORT_DATES[short]}
        parts = np.full((3, len(texts)), [[LEAP_YEAR], [0], [1]])
        for rows, sorts, numbers in dated:
            for part, values in zip(layouts[sorts], numbers, strict=False):
                parts["ymd".index(part), rows] = values
        return _existing(parts, last_year)

    settle = partial(_settle, column, texts)
    order, short, last = "month", "year", USUAL_LAST_YEAR
    if example := examples.get("nnY", examples.get("nnn")):
        order = settle("date_order", _orders(days, example, column), days)
    if "'" not in examples.get("bn", "'"):
        short = settle("short_dates", SHORT_DATES, partial(days, order))
    if short == "year" and any("Y" not in sorts for sorts in examples):
        in_century = partial(days, order, short)
        last = settle("last_year", _centuries(in_century, column), in_century)
        column.remarks.append(f"two digits were read as a year from {last - 99} to {last}")
    if short == "year" and any(len(sorts) < 3 for sorts in examples):
        column.remarks.append("dates without a day were set to the first of their period")
    times = _times_of_day(found, len(texts), column)
    return column.finish((days(order, short, last) + times)[text_of_cell])


def read_day_counts(column: Column) -> Column | None:
    """Dates that a spreadsheet saved as its own count of days, such as 45322."""
    if not pc.all(pc.match_substring_regex(column.cells, r"^\d{5}(\.\d+)?$")).as_py():
        return None
    seconds = np.rint(column.cells.cast(pa.float64()).to_numpy() * 86_400)
    column.remarks.append("the numbers were read as days, the way spreadsheets count them")
    return column.finish(SPREADSHEET_ORIGIN + seconds.astype("m8[s]"))


def _numbers(shape: Shape) -> Iterator[np.ndarray | int]:
    for group in filter(shape.understood.group, "abc"):
        part, (start, end) = shape.understood[group], shape.understood.span(group)
        if part.isalpha():
            yield MONTHS[part]
        elif part[0] == "q":
            yield 3 * shape.cut(start + 1, end).cast(pa.int64()).to_numpy() - 2
        else:
            yield shape.number(group)


def _times_of_day(found: list[Shape], size: int, column: Column) -> np.ndarray:
    seconds = np.zeros(size)
    for shape in (shape for shape in found if shape.understood["hour"]):
        time = seconds_in(shape)
        ahead = 3600 * shape.number("zone_hour") + 60 * shape.number("zone_minute")
        ahead *= -1 if shape.understood["sign"] == "-" else 1
        seconds[shape.rows] = np.where(time > 86_400, np.nan, time - ahead)
    if any(shape.understood["sign"] for shape in found):
        column.remarks.append("times with a time zone were converted to UTC")
    return np.rint(seconds * 1e6).astype("m8[us]")


def _existing(parts: np.ndarray, last_year: int) -> Days:
    """NaT for the likes of 31 February."""
    year, month, day = parts
    year = np.where(year < 100, last_year - (last_year - year) % 100, year)
    months = (12 * (year - 1970) + month - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1).astype("m8[D]")
    exists = (year < 3000) & (month > 0) & (month <= 12) & (days.astype("M8[M]") == months)
    return np.where(exists, days, np.datetime64("NaT", "D"))


def _years(days: Days) -> np.ndarray:
    return days[~np.isnat(days)].astype("M8[Y]").astype(int) + 1970


def _orders(days: Callable[[str], Days], example: str, column: Column) -> list[str]:
    """Read year first, the days of ordinary dates would spread them over thirty years."""
    is_european = "." in example[:6] or column.separator == ";" or column.options.decimal == ","
    orders = ["day", "month"] if is_european else ["month", "day"]
    if not re.match(r"\d\d\D\d\d\D\d\d(\D|$)", example):
        return orders
    years, others = _years(days("year")), max((_years(days(x)) for x in orders), key=len)
    is_closer = len(years) == len(others) > 2 and np.ptp(years) < np.ptp(others)
    return [*orders, "year"] if is_closer or len(years) > len(others) else orders


def _centuries(days: Callable[[int], Days], column: Column) -> list[int]:
    """The usual century is doubted if it puts dates in the future, or far from the others."""
    now, precedent = datetime.date.today().year, column.precedent.get("last_year", USUAL_LAST_YEAR)
    usual, past = _years(days(USUAL_LAST_YEAR)), _years(days(now))
    if column.options.last_year or not len(usual) or not len(past):
        return [column.options.last_year or precedent]
    if usual.max() <= now and np.ptp(usual) <= max(50, np.ptp([*_years(days(1999))] or usual)):
        return [precedent, USUAL_LAST_YEAR]
    return [now if np.ptp(past) < np.ptp(usual) else precedent, USUAL_LAST_YEAR, now, 1999]


def _settle(
    column: Column, texts: pa.Array, option: str, ways: Iterable, days: Callable[[Any], Days]
) -> Any:
    """The way under which most dates exist. If several do, and differ, the column is in doubt."""
    existing = {way: np.count_nonzero(~np.isnat(days(way))) for way in ways}
    best = [way for way in existing if existing[way] == max(existing.values())]
    readings: dict[Any, np.ndarray] = {}
    for way in best:
        if not any(np.array_equal(days(way).view(int), seen) for seen in readings.values()):
            readings[way] = days(way).view(int)
    if len(readings) > 1:
        at = int(np.sum([x != readings[best[0]] for x in readings.values()], axis=0).argmax())
        meanings = {
            way: MEANINGS[option].format(way=way, day=str(days(way)[at])) for way in readings
        }
        return column.choose(option, texts[at].as_py(), meanings)
    if len(best) == 1 or option == "last_year":
        column.style[option] = best[0]
    if len(best) == 1 and option == "date_order":
        column.remarks.append(f"dates were read with the {best[0]} first")
    return best[0]
