"""Read a column of dates or times of day, in their usual spellings."""

import datetime
import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .column import Column
from .grid import distinct

MONTH_NAMES = (  # English, German, French, Spanish and Portuguese
    "january januar janvier enero janeiro",
    "february februar février febrero fevereiro",
    "march märz mrz mars marzo março",
    "april avril abril",
    "may mai mayo maio",
    "june juni juin junio junho",
    "july juli juillet julio julho",
    "august août agosto",
    "september septembre septiembre setembro",
    "october oktober octobre octubre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro",
)
MONTHS = {
    spelling: number
    for number, spellings in enumerate(MONTH_NAMES, 1)
    for name in spellings.split()
    for spelling in (name, name[:3], name[:4])
    if spelling != "jui"
} | {f"q{quarter}": 3 * quarter - 2 for quarter in (1, 2, 3, 4)}
SPREADSHEET_ORIGIN = np.datetime64("1899-12-30", "us")
USUAL_LAST_YEAR, LEAP_YEAR = 2039, 2000

# These patterns are read by both Python and Arrow, so they keep to plain syntax.
YEAR, ANY_YEAR = r"(?P<year>[12]\d{3})", r"(?P<year>[12]\d{3}|\d\d)"
DAY, MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>\d\d?)"
NAME, GAP = r"(?P<month>[a-zäçéû]{3,10})", r"(?: de |[-/.,]? ?|\., )"
ANY_ORDER = rf"{DAY}(?:[-/]|\. ?){MONTH}(?:[-/]|\. ?){ANY_YEAR}"
COMPACT = rf"{YEAR}(?:(?P<month>\d\d)(?P<day>\d\d)?)?"
LAYOUTS = (
    ANY_ORDER,
    rf"{YEAR}[-/.年]{MONTH}[-/.月]{DAY}日?",
    rf"{DAY}{GAP}{NAME}{GAP}{ANY_YEAR}",
    rf"{NAME}{GAP}{DAY}(?:[-/ ]|, ?){ANY_YEAR}",
    rf"{NAME}(?:[-/ ]|[.,] |'| '){ANY_YEAR}",
    rf"{YEAR}[-/ ]{NAME}(?:[-/ ]{DAY})?",
    rf"{YEAR}[-/m]{MONTH}",
    rf"{MONTH}[-/]{YEAR}",
    rf"{YEAR}[- ]?(?P<month>q[1-4])",
    rf"(?P<month>q[1-4])[- ]?{YEAR}",
)
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
SECONDS = r"(?P<second>[0-5]\d)"
ENDING = r"(?P<fraction>\.\d+)? ?(?P<half>[aApP]\.?[mM]\.?)?"
TIME = rf"(?P<minus>-)?(?P<hour>\d{{1,5}}):(?P<minute>[0-5]\d)(?::{SECONDS})?{ENDING}"
CLOCK = (
    rf"(?:(?:t|,? | at )(?P<hour>\d\d?):|t(?P<compact_hour>\d\d))(?P<minute>[0-5]\d)"
    rf"(?::?{SECONDS})?{ENDING} ?(?:z|utc|gmt)?"
    r"(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?"
)
ANY_DAY = "|".join([*LAYOUTS, r"[12]\d{7}(?=t)"])
ANY_DATE = re.compile(re.sub(r"\?P<\w+>", "?:", f"{WEEKDAY}({ANY_DAY})(?:{CLOCK})?"))


def is_date(cell: str) -> bool:
    found = ANY_DATE.fullmatch(" ".join(cell.lower().split()))
    return bool(found and all(word in MONTHS for word in re.findall("[a-zäçéû]{3,}", found[1])))


def read_dates(column: Column, compact: bool = False) -> Column:
    """If `compact`, 20240131 and 2024 are dates too."""
    with suppress(pa.ArrowInvalid):
        column.cells[:8].cast("timestamp[us]")  # Fails sooner on a few cells.
        return column.finish(column.cells.cast("timestamp[us]").to_numpy().copy())
    spelled, text_of_cell = distinct(column.cells)
    texts = pc.replace_substring_regex(pc.utf8_lower(spelled), r"\s\s+|[\x{a0}\x{202f}]", " ")
    moments = pc.extract_regex(pc.utf8_trim_whitespace(texts), f"^(?P<day>.*?)(?:{CLOCK})?$")
    days, day_of_text = distinct(moments.field("day"))
    parts = _parts(days, compact or bool(pc.max(moments.field("compact_hour")).as_py()))
    examples = spelled.take(np.unique(day_of_text, return_index=True)[1])
    for settle in (_settle_order, _settle_day_or_year, _settle_century):
        parts = settle(parts, examples, column)
    if np.any((parts.year > 0) & (parts.day < 0)):
        column.remarks.append("dates without a day were set to the first of their period")

    seconds = _seconds(moments) + 3600 * _numbers(moments, "compact_hour")
    seconds[seconds > 86_400] = np.nan
    zone = 3600 * _numbers(moments, "zone_hour") + 60 * _numbers(moments, "zone_minute")
    if zone.any():
        seconds -= np.where(_starts_with(moments, "sign", "-"), -zone, zone)
        column.remarks.append("times with a time zone were converted to UTC")
    dates = parts.dates()[day_of_text] + np.rint(seconds * 1e6).astype("m8[us]")
    return column.finish(dates[text_of_cell])


class Parts(NamedTuple):
    """The numbers in each of a column's different days. What a day does not give is −1."""

    year: np.ndarray
    month: np.ndarray
    day: np.ndarray
    in_any_order: np.ndarray

    @property
    def has_short_year(self) -> np.ndarray:
        return (self.year >= 0) & (self.year < 100)

    def up_to(self, last: int) -> "Parts":
        year = np.where(self.has_short_year, last - (last - self.year) % 100, self.year)
        return self._replace(year=year)

    def dates(self) -> np.ndarray:
        """NaT for the likes of 31 February."""
        year = self.up_to(USUAL_LAST_YEAR).year
        month = (12 * (year - 1970) + self.month - 1).astype("M8[M]")
        date = month.astype("M8[D]") + (abs(self.day) - 1).astype("m8[D]")
        exists = (
            (year > 0) & (self.month > 0) & (self.month <= 12) & (date.astype("M8[M]") == month)
        )
        return np.where(exists, date, np.datetime64("NaT", "D"))


def _parts(days: pa.Array, compact: bool) -> Parts:
    numbers, in_any_order = np.full((3, len(days)), -1), np.zeros(len(days), bool)
    for layout in (*LAYOUTS, COMPACT) if compact else LAYOUTS:
        waiting = np.flatnonzero(numbers[1] < 0)
        found = pc.extract_regex(days.take(waiting), f"^{WEEKDAY}{layout}$")
        matched, found = waiting[found.is_valid().to_numpy(False)], found.drop_null()
        for row, group, absent in ((0, "year", -1), (1, "month", 1), (2, "day", -1)):
            if len(matched) and group in found.type.names:
                texts, which = distinct(found.field(group))
                known = MONTHS | {"": absent}
                values = [int(x) if x.isdigit() else known.get(x, -1) for x in texts.to_pylist()]
                numbers[row, matched] = np.array(values)[which]
        in_any_order[matched] = layout == ANY_ORDER
        if len(matched) == len(waiting):
            break
    return Parts(numbers[0], numbers[1], numbers[2], in_any_order)


def _settle_order(parts: Parts, examples: pa.Array, column: Column) -> Parts:
    """The order under which most dates exist."""
    year, month, day, is_open = parts
    if not is_open.any():
        return parts
    texts = examples.filter(is_open)
    orders = {"month": (year, day, month), "day": (year, month, day)}
    if "." in texts[0].as_py()[:6]:
        orders = dict(reversed(orders.items()))
    if pc.all(pc.match_substring_regex(texts, r"^\d\d\D\d\d\D\d\d(\D|$)")).as_py():
        orders["year"] = (day, month, year)
    readings = {
        order: Parts._make([*np.where(is_open, x, parts[:3]), is_open])
        for order, x in orders.items()
    }
    dates = {order: reading.dates() for order, reading in readings.items()}
    existing = {order: days[~np.isnat(days)] for order, days in dates.items()}
    best = [order for order in orders if len(existing[order]) == max(map(len, existing.values()))]
    # Read year first, the days of ordinary dates would spread them over thirty years.
    if best[-1] == "year" != best[0] and (
        len(existing["year"]) < 3 or np.ptp(existing["year"]) >= np.ptp(existing[best[0]])
    ):
        best.pop()
    differs = np.sum([dates[order].view(int) != dates[best[0]].view(int) for order in best], axis=0)
    if differs.any():
        at = int(differs.argmax())
        meanings = {order: f"{order} first ({dates[order][at]})" for order in best}
        return readings[column.choose("date_order", examples[at].as_py(), meanings)]
    if len(best) == 1:
        column.style["date_order"] = best[0]
        column.remarks.append(f"dates were read with the {best[0]} first")
    return readings[best[0]]


def _settle_day_or_year(parts: Parts, examples: pa.Array, column: Column) -> Parts:
    """Jan 05 is a month and a year, or a month and a day."""
    is_open = parts.has_short_year & (parts.day < 0)
    if is_open.any() and 1 <= parts.year[is_open].min() <= parts.year[is_open].max() <= 31:
        meanings = {"year": "a month and a year", "day": f"a month and a day (of {LEAP_YEAR})"}
        if column.choose("short_dates", examples.filter(is_open)[0].as_py(), meanings) == "day":
            year, day = (
                np.where(is_open, LEAP_YEAR, parts.year),
                np.where(is_open, parts.year, parts.day),
            )
            return parts._replace(year=year, day=day)
    return parts


def _settle_century(parts: Parts, examples: pa.Array, column: Column) -> Parts:
    """The usual century is doubted if it puts dates in the future, or far from the others."""
    is_open, now = parts.has_short_year, datetime.date.today().year
    if not is_open.any():
        return parts
    last = column.options.last_year or column.precedent.get("last_year", USUAL_LAST_YEAR)
    years = {end: parts.up_to(end).year[is_open] for end in (last, USUAL_LAST_YEAR, now, 1999)}
    spread = {end: np.ptp(years[end]) for end in years}
    is_odd = years[last].max() > now or spread[last] > max(50, spread[1999])
    if not column.options.last_year and (is_odd or np.any(years[last] != years[USUAL_LAST_YEAR])):
        at = int(years[last].argmax())
        meanings: dict[int, str] = {}
        for end in [now, *years] if spread[now] < spread[last] else years:
            meaning = f"{years[end][at]} (the column then ends in {years[end].max()})"
            meanings |= {} if meaning in meanings.values() else {end: meaning}
        last = column.choose("last_year", examples.filter(is_open)[at].as_py(), meanings)
    column.style["last_year"] = last
    column.remarks.append(f"two digits were read as a year from {last - 99} to {last}")
    return parts.up_to(last)


def read_day_counts(column: Column) -> Column | None:
    """Dates that a spreadsheet saved as its own count of days, such as 45322."""
    if not pc.all(pc.match_substring_regex(column.cells, r"^\d{5}(\.\d+)?$")).as_py():
        return None
    seconds = np.rint(column.cells.cast(pa.float64()).to_numpy() * 86_400)
    column.remarks.append("the numbers were read as days, the way spreadsheets count them")
    return column.finish(SPREADSHEET_ORIGIN + seconds.astype("m8[s]"))


def read_times(column: Column) -> Column:
    """Times without a date, as a number of hours."""
    texts, text_of_cell = distinct(pc.utf8_trim_whitespace(column.cells))
    times = pc.extract_regex(texts, f"^{TIME}$")
    is_time = times.is_valid().to_numpy(False)
    hours = np.where(is_time, _seconds(times) / 3600, np.nan)
    is_long = is_time & pc.not_equal(times.field("second"), "").to_numpy(False)
    is_short = is_time & ~is_long
    hours[is_short] += 59 * _numbers(times, "fraction")[is_short] / 3600  # 1:23.45 on a stopwatch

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
    return column.finish(np.where(_starts_with(times, "minus", "-"), -hours, hours)[text_of_cell])


def _seconds(times: pa.StructArray) -> np.ndarray:
    hour = _numbers(times, "hour")
    morning, afternoon = (_starts_with(times, "half", letter) for letter in "ap")
    hour = np.where(morning | afternoon, hour % 12 + 12 * afternoon, hour)
    seconds = _numbers(times, "second") + _numbers(times, "fraction")
    return 3600 * hour + 60 * _numbers(times, "minute") + seconds


def _numbers(matches: pa.StructArray, group: str) -> np.ndarray:
    """The digits that a group matched, or 0 where it matched nothing."""
    return pc.utf8_lpad(matches.field(group), 1, "0").cast(pa.float64()).to_numpy()


def _starts_with(matches: pa.StructArray, group: str, letter: str) -> np.ndarray:
    return pc.starts_with(matches.field(group), letter, ignore_case=True).to_numpy(False)
