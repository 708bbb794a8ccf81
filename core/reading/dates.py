"""Read a column of dates or times of day, in their usual spellings."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .column import Choice, Column, distinct, unread_cells
from .grid import Cells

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
    for spelling in (name, name[:3], name[:4], str(number), f"{number:02}")
    if spelling != "jui"
} | {f"q{quarter}": 3 * quarter - 2 for quarter in (1, 2, 3, 4)}
SPREADSHEET_ORIGIN = np.datetime64("1899-12-30", "us")
CENTURY_TURNS_AT = 40  # 39 is 2039, and 40 is 1940.

# These patterns are read by both Python and Arrow, so they keep to plain syntax.
TIME = (
    r"(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[aApP]\.?[mM]\.?)?"
)
YEAR, ANY_YEAR = r"(?P<year>[12]\d{3})", r"(?P<year>[12]\d{3}|\d\d)"
DAY, MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>\d\d?)"
NAME, GAP = r"(?P<month>[a-zäçéû]{3,10})", r"(?: de |[-/.,]? ?|\., )"
EITHER_ORDER = rf"{DAY}[-/]{MONTH}[-/]{ANY_YEAR}"
DOTTED = rf"{DAY}\. ?{MONTH}\. ?{YEAR}"
DOTTED_SHORT = r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)"
COMPACT = rf"{YEAR}(?:(?P<month>\d\d)(?P<day>\d\d)?)?"
LAYOUTS = (
    rf"{YEAR}[-/.年]{MONTH}[-/.月]{DAY}日?",
    EITHER_ORDER,
    DOTTED,
    DOTTED_SHORT,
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
ZONE = r" ?(?:z|utc|gmt)?(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?"
CLOCK = rf"(?:(?:t|,? | at ){TIME}{ZONE})?"
ANY_DATE = re.compile(re.sub(r"\?P<\w+>", "?:", f"{WEEKDAY}(?:{'|'.join(LAYOUTS)}){CLOCK}"))
WORD, NO_MONTH = re.compile("[a-zäçéû]{3,}"), re.compile(f"^{WEEKDAY}|utc|gmt")


def is_date(cell: str) -> bool:
    cell = " ".join(cell.lower().split())
    if not ANY_DATE.fullmatch(cell):
        return False
    return all(word in MONTHS for word in WORD.findall(NO_MONTH.sub("", cell)))


def read_dates(cells: Cells, preferred: str | None, compact: bool = False) -> Column:
    """Dates, in the `preferred` order where in doubt. If `compact`, 20240131 is a date too."""
    try:
        cells[:8].cast("timestamp[us]")  # Fails sooner on a few cells.
        return Column(cells.cast("timestamp[us]").to_numpy().copy())
    except pa.ArrowInvalid:
        pass
    spelled, text_of_cell = distinct(cells)
    texts = pc.utf8_lower(pc.utf8_trim_whitespace(spelled))
    texts = pc.replace_substring_regex(texts, "[ \u00a0\u202f]{2,}|[\u00a0\u202f]", " ")
    dates = np.full(len(texts), "NaT", "datetime64[us]")
    column = Column(dates)
    waiting = np.flatnonzero(pc.match_substring_regex(texts, r"\d").to_numpy(False))
    for layout in (*LAYOUTS, COMPACT) if compact else LAYOUTS:
        if not len(waiting):
            break
        parts = pc.extract_regex(texts.take(waiting), f"^{WEEKDAY}{layout}{CLOCK}$")
        matched, parts = waiting[parts.is_valid().to_numpy(False)], parts.drop_null()
        if not len(matched):
            continue
        found = _compose(parts, "day", "month")
        if layout in (EITHER_ORDER, DOTTED, DOTTED_SHORT):
            swapped = _compose(parts, "month", "day")
            usual = preferred or ("month" if layout == EITHER_ORDER else "day")
            column.date_order = _date_order(found, swapped, spelled.take(matched), usual)
            if column.date_order and column.date_order.value == "month":
                found = swapped
        dates[matched] = found
        column.remarks += [note for note in _remarks(parts) if note not in column.remarks]
        waiting = np.setdiff1d(waiting, matched[~np.isnat(found)], assume_unique=True)

    if column.date_order and not column.date_order.doubtful_cell:
        column.remarks.append(f"dates were read with the {column.date_order.value} first")
    column.values = dates[text_of_cell]
    column.unread = unread_cells(cells, np.isnat(column.values))
    return column


def read_day_counts(cells: Cells) -> Column | None:
    """Dates that a spreadsheet saved as its own count of days, such as 45322."""
    if not pc.all(pc.match_substring_regex(cells, r"^\d{5}(\.\d+)?$")).as_py():
        return None
    seconds = np.rint(cells.cast(pa.float64()).to_numpy() * 86_400)
    dates = SPREADSHEET_ORIGIN + seconds.astype("timedelta64[s]")
    return Column(dates, ["the numbers were read as days, the way spreadsheets count them"])


def _compose(parts: pa.StructArray, day_group: str, month_group: str) -> np.ndarray:
    """The moments that the matched groups name; NaT for the likes of 31 February."""
    year = _numbers(parts.field("year")).astype(int)
    year += np.select([year < CENTURY_TURNS_AT, year < 100], [2000, 1900])
    spellings, spelling_of_month = distinct(_group(parts, month_group))
    month = np.array([MONTHS.get(name or "1", 0) for name in spellings.to_pylist()])
    month = month[spelling_of_month]
    day = pc.utf8_lpad(_group(parts, day_group), 1, "1").cast("int64").to_numpy()

    first = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    date = first.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    seconds = _seconds(parts)
    exists = (month > 0) & (date.astype("datetime64[M]") == first) & (seconds <= 86_400)

    zone = 3600 * _numbers(parts.field("zone_hour")) + 60 * _numbers(parts.field("zone_minute"))
    seconds -= np.where(pc.equal(parts.field("sign"), "-").to_numpy(False), -zone, zone)
    moment = date + np.rint(seconds * 1e6).astype("timedelta64[us]")
    return np.where(exists, moment, np.datetime64("NaT", "us"))


def _group(parts: pa.StructArray, name: str) -> pa.Array:
    return parts.field(name) if name in parts.type.names else pa.repeat("", len(parts))


def _date_order(
    day_first: np.ndarray, month_first: np.ndarray, texts: pa.Array, usual: str
) -> Choice | None:
    """The order under which more dates exist. None if both give the same dates."""
    lead = np.isnat(month_first).sum() - np.isnat(day_first).sum()
    if lead:
        return Choice("day" if lead > 0 else "month")
    differs = day_first.view(np.int64) != month_first.view(np.int64)
    return Choice(usual, texts[int(differs.argmax())].as_py()) if differs.any() else None


def _remarks(parts: pa.StructArray) -> list[str]:
    remarks = []
    if pc.min(pc.utf8_length(parts.field("year"))).as_py() == 2:
        first, last = 1900 + CENTURY_TURNS_AT, 1999 + CENTURY_TURNS_AT
        remarks.append(f"the last two digits were read as a year between {first} and {last}")
    if pc.max(_group(parts, "day")).as_py() == "":
        remarks.append("dates without a day were set to the first day of their period")
    if pc.max(parts.field("sign")).as_py():
        remarks.append("times with a time zone were converted to UTC")
    return remarks


def read_times(cells: Cells) -> Column:
    """Times without a date, as a number of hours."""
    texts, text_of_cell = distinct(pc.utf8_trim_whitespace(cells))
    parts = pc.extract_regex(texts, f"^{TIME}$")
    hours = np.where(parts.is_valid().to_numpy(False), _seconds(parts) / 3600, np.nan)
    # Beside 1:02:10, a time such as 59:30 has minutes and seconds.
    is_long = pc.not_equal(parts.field("second"), "").to_numpy(False)
    if is_long.any() and np.any(hours[~is_long] > 24):
        hours[~is_long] /= 60
    values = hours[text_of_cell]
    remark = "times became numbers, so 8:30 is 8.5 (hours, or minutes if it is a stopwatch time)"
    return Column(values, [remark], unread_cells(cells, np.isnan(values)))


def _seconds(parts: pa.StructArray) -> np.ndarray:
    """Seconds since midnight, from the groups of `TIME`."""
    hour, minute, second = (_numbers(parts.field(name)) for name in ("hour", "minute", "second"))
    morning, afternoon = (
        pc.starts_with(parts.field("half"), letter, ignore_case=True).to_numpy(False)
        for letter in "ap"
    )
    hour = np.where(morning | afternoon, hour % 12 + 12 * afternoon, hour)
    return 3600 * hour + 60 * minute + second


def _numbers(group: pa.Array) -> np.ndarray:
    """The digits that a group matched, or 0 where it matched nothing."""
    return pc.utf8_lpad(group, 1, "0").cast("float64").to_numpy()
