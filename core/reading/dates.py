"""Read a column of dates or times of day, in their usual spellings."""

import datetime
import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .column import LONGEST_VALUE, Column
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
USUAL_LAST_YEAR = 2039
LEAP_YEAR = 2000

YEAR, ANY_YEAR = r"(?P<year>[12]\d{3})", r"(?P<year>[12]\d{3}|\d\d)"
DAY, MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>\d\d?)"
NAME, GAP = r"(?P<month>[a-zäçéû]{3,10})", r"(?: de |[-/.,]? ?|\., )"
EITHER_ORDER = rf"{DAY}(?:[-/]|\. ?){MONTH}(?:[-/]|\. ?){ANY_YEAR}"
COMPACT = rf"{YEAR}(?:(?P<month>\d\d)(?P<day>\d\d)?)?"
LAYOUTS = [
    re.compile(rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?{layout}", re.ASCII)
    for layout in (
        EITHER_ORDER,
        rf"{YEAR}[-/.年]{MONTH}[-/.月]{DAY}日?",
        rf"{DAY}{GAP}{NAME}{GAP}{ANY_YEAR}",
        rf"{NAME}{GAP}{DAY}(?:[-/ ]|, ?){ANY_YEAR}",
        rf"{NAME}(?:[-/ ]|[.,] |'| '){ANY_YEAR}",
        rf"{YEAR}[-/ ]{NAME}(?:[-/ ]{DAY})?",
        rf"{YEAR}[-/m]{MONTH}",
        rf"{MONTH}[-/]{YEAR}",
        rf"{YEAR}[- ]?(?P<month>q[1-4])",
        rf"(?P<month>q[1-4])[- ]?{YEAR}",
        COMPACT,
    )
]
# These two are read by both Python and Arrow, so they keep to plain syntax.
HALF = r" ?(?P<half>[aApP]\.?[mM]\.?)?"
TIME = (
    r"(?P<minus>-)?(?P<hour>\d{1,5}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?"
    rf"(?P<fraction>\.\d+)?{HALF}"
)
MOMENT = (
    r"^(?P<day>.*?)(?:(?:(?:t|,? | at )(?P<hour>\d\d?):|t(?P<compact_hour>\d\d))(?P<minute>[0-5]\d)"
    rf"(?::?(?P<second>[0-5]\d)(?P<fraction>\.\d+)?)?{HALF} ?(?:z|utc|gmt)?"
    r"(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)


def is_date(cell: str) -> bool:
    moment = re.match(MOMENT, " ".join(cell.lower().split()))
    return bool(moment and _parts(moment["day"], bool(moment["compact_hour"]))[0] >= 0)


def _parts(day: str, compact: bool) -> tuple[int, int, int, bool]:
    """Year, month, day (0 if there is none), and whether they could be in another order."""
    for layout in LAYOUTS if compact else LAYOUTS[:-1]:
        if len(day) < LONGEST_VALUE and (found := layout.fullmatch(day)):
            parts = found.groupdict()
            month = parts["month"] or "1"
            if month in MONTHS or month.isdigit():
                number = MONTHS.get(month) or int(month)
                return int(parts["year"]), number, int(parts.get("day") or 0), layout is LAYOUTS[0]
    return -1, 0, 0, False


def read_dates(column: Column, compact: bool = False) -> Column:
    """If `compact`, 20240131 and 2024 are dates too."""
    with suppress(pa.ArrowInvalid):
        column.cells[:8].cast("timestamp[us]")  # Fails sooner on a few cells.
        return column.finish(column.cells.cast("timestamp[us]").to_numpy().copy())
    spelled, text_of_cell = distinct(column.cells)
    texts = pc.replace_substring_regex(pc.utf8_lower(spelled), r"[\s\x{a0}\x{202f}]+", " ")
    moments = pc.extract_regex(pc.utf8_trim_whitespace(texts), MOMENT)
    days, day_of_text = distinct(moments.field("day"))
    compact = compact or bool(pc.max(moments.field("compact_hour")).as_py())
    parts = np.array([_parts(day, compact) for day in days.to_pylist()])
    examples = spelled.take(np.unique(day_of_text, return_index=True)[1])
    dates = _Days(column, examples, *parts.T).dates()[day_of_text]

    seconds = _seconds(moments) + 3600 * _numbers(moments, "compact_hour")
    seconds[seconds > 86_400] = np.nan
    zone = 3600 * _numbers(moments, "zone_hour") + 60 * _numbers(moments, "zone_minute")
    if zone.any():
        seconds -= np.where(_starts_with(moments, "sign", "-"), -zone, zone)
        column.remarks.append("times with a time zone were converted to UTC")
    return column.finish((dates + np.rint(seconds * 1e6).astype("m8[us]"))[text_of_cell])


class _Days:
    """The different days of a column, and the three questions that they can leave open."""

    def __init__(self, column: Column, texts: pa.Array, *parts: np.ndarray) -> None:
        self.column, self.texts = column, texts
        self.year, self.month, self.day = parts[:3]
        self.is_unordered = parts[3].astype(bool)

    def dates(self) -> np.ndarray:
        if self.is_unordered.any():
            self.year, self.month, self.day = self._in_order(self._choose_order())
        self._choose_day_or_year()
        if np.any((self.year >= 0) & (self.day == 0)):
            self.column.remarks.append("dates without a day were set to the first of their period")
        self.day = np.where((self.day == 0) & ~self.is_unordered, 1, self.day)
        return _calendar(self.year, self.month, self.day, self._choose_last_year())

    def _in_order(self, order: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        usual = self.year, self.month, self.day
        other = {"month": (self.year, self.day, self.month), "year": usual[::-1]}.get(order, usual)
        return tuple(np.where(self.is_unordered, other, usual))

    def _choose_order(self) -> str:
        """The order under which most dates exist."""
        unordered = self.texts.filter(self.is_unordered)
        is_dotted = "." in unordered[0].as_py()[:6]
        orders = ["day", "month"] if is_dotted else ["month", "day"]
        if pc.all(pc.match_substring_regex(unordered, r"^\d\d\D\d\d\D\d\d(\D|$)")).as_py():
            orders.append("year")
        dates = {order: _calendar(*self._in_order(order)) for order in orders}
        existing = {order: np.count_nonzero(~np.isnat(dates[order])) for order in orders}
        best = [order for order in orders if existing[order] == max(existing.values())]
        # Read year first, the days of ordinary dates would spread them over thirty years.
        if best[-1] == "year" != best[0] and _spread(dates["year"]) > _spread(dates[best[0]]):
            best.pop()
        differs = np.any([dates[o].view(int) != dates[best[0]].view(int) for o in best], axis=0)
        if not differs.any():
            if len(best) == 1:
                self.column.style["date_order"] = best[0]
                self.column.remarks.append(f"dates were read with the {best[0]} first")
            return best[0]
        at = int(differs.argmax())
        readings = {order: f"{order} first ({dates[order][at].astype('M8[D]')})" for order in best}
        return self.column.choose("date_order", self.texts[at].as_py(), readings)

    def _choose_day_or_year(self) -> None:
        """Jan 05 is a month and a year, or a month and a day."""
        is_short = (self.day == 0) & (self.year >= 0) & (self.year < 100) & ~self.is_unordered
        if is_short.any() and 1 <= self.year[is_short].min() <= self.year[is_short].max() <= 31:
            readings = {"year": "a month and a year", "day": f"a month and a day (of {LEAP_YEAR})"}
            cell = self.texts[int(is_short.argmax())].as_py()
            if self.column.choose("short_dates", cell, readings) == "day":
                self.day = np.where(is_short, self.year, self.day)
                self.year = np.where(is_short, LEAP_YEAR, self.year)

    def _choose_last_year(self) -> int:
        """The usual century is doubted if it puts dates in the future, or far from the others."""
        short = np.flatnonzero((self.year >= 0) & (self.year < 100))
        column, now = self.column, datetime.date.today().year
        if not len(short):
            return USUAL_LAST_YEAR
        last = column.options.last_year or USUAL_LAST_YEAR
        precedent = column.precedent.get("last_year", last)
        years = {end: _full_year(self.year[short], end) for end in (precedent, last, now, 1999)}
        is_odd = years[last].max() > now or np.ptp(years[last]) > max(50, np.ptp(years[1999]))
        if not column.options.last_year and (is_odd or np.any(years[precedent] != years[last])):
            ends = sorted(
                years, key=lambda end: end != now or np.ptp(years[end]) >= np.ptp(years[last])
            )
            at = int(np.ptp(list(years.values()), axis=0).argmax())
            different = {years[end].tobytes(): end for end in reversed(ends)}.values()
            readings = {
                end: f"{years[end][at]} (years from {end - 99} to {end})"
                for end in ends
                if end in different or end == precedent != last
            }
            last = column.choose("last_year", self.texts[int(short[at])].as_py(), readings)
        column.style["last_year"] = last
        column.remarks.append(f"two digits were read as a year from {last - 99} to {last}")
        return last


def _full_year(year: np.ndarray, last: int) -> np.ndarray:
    return np.where((year >= 0) & (year < 100), last - (last - year) % 100, year)


def _calendar(
    year: np.ndarray, month: np.ndarray, day: np.ndarray, last_year: int = USUAL_LAST_YEAR
) -> np.ndarray:
    """NaT for the likes of 31 February."""
    digits = np.where(year < 0, 0, 10_000 * _full_year(year, last_year) + 100 * month + day)
    texts = pa.array(digits).cast(pa.string()).to_numpy(False)
    return pd.to_datetime(texts, format="%Y%m%d", errors="coerce").to_numpy("M8[us]")


def _spread(dates: np.ndarray) -> float:
    known = dates[~np.isnat(dates)]
    return float(np.ptp(known.view(int))) if len(known) > 2 else np.inf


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
