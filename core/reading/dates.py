"""Read a column of dates. Each different day is looked up in one table of layouts."""

import datetime
import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .column import LONGEST_VALUE, Column
from .grid import distinct
from .times import AFTER_HOUR, number_in, seconds_in, sign_in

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
}
# Each word that can be part of a date: its sort, and its number.
WORDS = (
    {f"{number:0{digits}}": ("n", number) for number in range(100) for digits in (1, 2)}
    | {str(year): ("Y", year) for year in range(1000, 3000)}
    | {name: ("b", number) for name, number in MONTHS.items()}
    | {f"q{quarter}": ("q", 3 * quarter - 2) for quarter in (1, 2, 3, 4)}
)
# Where year, month and day stand in each run of sorts. Options settle the last three.
LAYOUTS = {
    **dict.fromkeys(["Ynn", "Ybn", "Yn", "Yb", "Yq", "Y"], "ymd"),
    **dict.fromkeys(["nbY", "nbn"], "dmy"),
    **dict.fromkeys(["bnY", "bnn"], "mdy"),
    **dict.fromkeys(["nY", "bY", "qY"], "my"),
    "nnY": "mdy",
    "nnn": "mdy",
    "bn": "my",
}
ORDERS = {"month": "mdy", "day": "dmy", "year": "ymd"}
FILLER = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th|m(?=\d)|[年月日])| de "
WORD = re.compile(rf"{FILLER}|(q\d|\d+|[^-/.,' \d]+)")
# Without a month's name, only these marks make a date: 2024.5 and 1 2 34 are none.
IN_DIGITS = re.compile(r"[a-z., ]*(\d+([-/年]|\. ?)\d+([-/月]|\. ?)\d+日?|\d+[-/m]\d+)")
MOMENT = (
    rf"^(?P<day>.*?)(?:(?:,| at)?(?P<hour>t\d\d|[t ]\d\d?:){AFTER_HOUR} ?(?:z|utc|gmt)?"
    r"(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)
SPREADSHEET_ORIGIN = np.datetime64("1899-12-30", "us")
USUAL_LAST_YEAR, LEAP_YEAR = 2039, 2000


def is_date(cell: str) -> bool:
    moment = re.match(MOMENT, " ".join(cell.lower().split()))
    return bool(moment and _parse(moment["day"], compact=bool(moment["hour"]))[0])


def read_dates(column: Column, compact: bool = False) -> Column:
    """If `compact`, 20240131 and 2024 are dates too."""
    with suppress(pa.ArrowInvalid):
        column.cells[:8].cast("timestamp[us]")  # Fails sooner on a few cells.
        return column.finish(column.cells.cast("timestamp[us]").to_numpy().copy())
    spelled, text_of_cell = distinct(column.cells)
    texts = pc.replace_substring_regex(pc.utf8_lower(spelled), r"\s\s+|[\x{a0}\x{202f}]", " ")
    moments = pc.extract_regex(pc.utf8_trim_whitespace(texts), MOMENT)
    texts, day_of_text = distinct(moments.field("day"))
    compact |= any(
        re.fullmatch(r"t\d\d", x or "") for x in moments.field("hour").unique().to_pylist()
    )
    days = pd.DataFrame([_parse(x, compact) for x in texts.to_pylist()], columns=["sorts", 0, 1, 2])
    days["cell"] = spelled.take(np.unique(day_of_text, return_index=True)[1]).to_pylist()

    layouts = LAYOUTS | _settle_order(days, column) | _settle_day_or_year(days, column)
    parts = _parts(days, layouts)
    dates = _dates(parts, _settle_century(parts["y"], days, column))
    if any("d" not in layouts[sorts][: len(sorts)] for sorts in days["sorts"].unique() if sorts):
        column.remarks.append("dates without a day were set to the first of their period")

    seconds = seconds_in(moments)
    seconds[seconds > 86_400] = np.nan
    zone = 3600 * number_in(moments, "zone_hour") + 60 * number_in(moments, "zone_minute")
    if zone.any():
        seconds -= sign_in(moments) * zone
        column.remarks.append("times with a time zone were converted to UTC")
    dates = dates[day_of_text] + np.rint(seconds * 1e6).astype("m8[us]")
    return column.finish(dates[text_of_cell])


def read_day_counts(column: Column) -> Column | None:
    """Dates that a spreadsheet saved as its own count of days, such as 45322."""
    if not pc.all(pc.match_substring_regex(column.cells, r"^\d{5}(\.\d+)?$")).as_py():
        return None
    seconds = np.rint(column.cells.cast(pa.float64()).to_numpy() * 86_400)
    column.remarks.append("the numbers were read as days, the way spreadsheets count them")
    return column.finish(SPREADSHEET_ORIGIN + seconds.astype("m8[s]"))


def _parse(day: str, compact: bool) -> tuple:
    """The sorts of a day's words, and their numbers. No sorts, if it is not a date."""
    if is_compact := compact and re.fullmatch(r"(\d{4})(\d\d)?(\d\d)?", day):
        day = " ".join(is_compact.groups(""))
    sorts, numbers = "", []
    for word in filter(None, WORD.findall(day[:LONGEST_VALUE])):
        sort, number = WORDS.get(word, ("?", 0))
        sorts += sort
        numbers.append(number)
    is_marked = is_compact or "b" in sorts or "q" in sorts or IN_DIGITS.fullmatch(day)
    has_year = "Y" in sorts or re.search(r"[-/.,' ]\d\d$|\d[a-z]+\d\d$", day)  # Oct18 is a label.
    if sorts not in LAYOUTS or not is_marked or not has_year:
        return "", 0, 0, 0
    return sorts, *(*numbers, 1, 1)[:3]


def _parts(days: pd.DataFrame, layouts: dict[str, str]) -> dict[str, np.ndarray]:
    """The year, month and day of each."""
    parts = {part: np.full(len(days), n) for part, n in (("y", LEAP_YEAR), ("m", 0), ("d", 1))}
    for sorts, rows in days.groupby("sorts").indices.items():
        for at, part in enumerate(layouts.get(str(sorts), "")):
            parts[part][rows] = days[at].to_numpy()[rows]
    return parts


def _full_years(years: np.ndarray, last_year: int) -> np.ndarray:
    return np.where(years < 100, last_year - (last_year - years) % 100, years)


def _dates(parts: dict[str, np.ndarray], last_year: int = USUAL_LAST_YEAR) -> np.ndarray:
    """NaT for the likes of 31 February."""
    months = (12 * (_full_years(parts["y"], last_year) - 1970) + parts["m"] - 1).astype("M8[M]")
    dates = months.astype("M8[D]") + (parts["d"] - 1).astype("m8[D]")
    exists = (parts["m"] > 0) & (parts["m"] <= 12) & (dates.astype("M8[M]") == months)
    return np.where(exists, dates, np.datetime64("NaT", "D"))


def _settle_order(days: pd.DataFrame, column: Column) -> dict[str, str]:
    """The order under which most dates exist."""
    days = days[days["sorts"].isin(["nnY", "nnn"])]
    if days.empty:
        return {}
    orders = ["day", "month"] if "." in days["cell"].iloc[0][:6] else ["month", "day"]
    if days["cell"].str.match(r"\d\d\D\d\d\D\d\d(\D|$)").all():
        orders.append("year")
    layouts = {order: dict.fromkeys(["nnY", "nnn"], ORDERS[order]) for order in orders}
    dates = {order: _dates(_parts(days, layouts[order])) for order in orders}
    existing = {order: dates[order][~np.isnat(dates[order])] for order in orders}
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
        return layouts[column.choose("date_order", days["cell"].iloc[at], meanings)]
    if len(best) == 1:
        column.style["date_order"] = best[0]
        column.remarks.append(f"dates were read with the {best[0]} first")
    return layouts[best[0]]


def _settle_day_or_year(days: pd.DataFrame, column: Column) -> dict[str, str]:
    """Jan 05 is a month and a year, or a month and a day."""
    days = days[days["sorts"] == "bn"]
    if days.empty or not days[1].between(1, 31).all():
        return {}
    meanings = {"year": "a month and a year", "day": f"a month and a day (of {LEAP_YEAR})"}
    is_day = column.choose("short_dates", days["cell"].iloc[0], meanings) == "day"
    return {"bn": "md"} if is_day else {}


def _settle_century(years: np.ndarray, days: pd.DataFrame, column: Column) -> int:
    """The usual century is doubted if it puts dates in the future, or far from the others."""
    is_short, now = years < 100, datetime.date.today().year
    last = column.options.last_year or column.precedent.get("last_year", USUAL_LAST_YEAR)
    if not is_short.any():
        return last
    full = {end: _full_years(years[is_short], end) for end in (last, USUAL_LAST_YEAR, now, 1999)}
    is_odd = full[last].max() > now or np.ptp(full[last]) > max(50, np.ptp(full[1999]))
    if not column.options.last_year and (is_odd or np.any(full[last] != full[USUAL_LAST_YEAR])):
        at = int(full[last].argmax())
        meanings: dict[int, str] = {}
        for end in [now, *full] if np.ptp(full[now]) < np.ptp(full[last]) else full:
            meaning = f"{full[end][at]} (the column then ends in {full[end].max()})"
            if meaning not in meanings.values():
                meanings[end] = meaning
        last = column.choose("last_year", days["cell"][is_short].iloc[at], meanings)
    column.style["last_year"] = last
    column.remarks.append(f"two digits were read as a year from {last - 99} to {last}")
    return last
