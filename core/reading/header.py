"""Find the header, and the row where the data starts."""

import re
from collections.abc import Collection
from itertools import pairwise

from ..common.errors import DataError
from ..data.features import label_key
from .grid import Row, filled
from .kinds import PLAIN_NUMBER, Profile, is_comment, is_rule, kind_of
from .receipt import Receipt, quote_row

LONGEST_PREAMBLE = 40
MOST_UNIT_ROWS, TALLEST_HEADER = 3, 8
MARKERS = ("#", "%", "//")
YEAR = re.compile(r"(18|19|20|21)\d\d")
UNIT = re.compile(
    r"""[(\[].*[)\]] | [^\w\s]+ | .{0,8}[/%°²³$€£].{0,8} | in\s.+
    | [kmcµμnM]?(m|g|s|l|L|V|A|W|J|N|Pa|Hz|Wh|mol)[23]? | [KCFh]
    | (?i: units? | yr | mo | hr | min | secs? | ft | in | lbs? | mph | ppm | psi | bar | rpm
         | usd | eur | gbp | dollars | years? | days? | hours? | minutes | seconds | volts?
         | count | percent | deg\w* )""",
    re.VERBOSE,
)


def find_header(
    head: list[Row], profile: Profile, receipt: Receipt, expected: Collection[str] = ()
) -> tuple[int | None, int]:
    """The positions of the header, if there is one, and of the first row of data.

    A row with some of the `expected` names is the header, and all that follows it is data.
    """
    chosen, keys = receipt.options.header_row, set(map(label_key, expected))
    header: int | None
    if chosen is not None:
        if chosen > len(head) or (chosen and not any(head[chosen - 1])):
            raise DataError(f"Row {chosen} is empty, so it cannot be the header. Choose another.")
        header = chosen - 1 if chosen else None
    elif keys and any(known := [len(keys.intersection(map(label_key, row))) for row in head]):
        header = known.index(max(known))
    else:
        header = _guess_header(head, profile, receipt)

    top = _top_of_data(head, profile) if header is None else header
    if titles := [at + 1 for at in range(top) if any(head[at])]:
        receipt.skipped(titles, f"text above the table ({quote_row(head[titles[0] - 1])})")
    if header is None:
        return None, top
    start = header + 1
    for at in range(start, min(start + LONGEST_PREAMBLE, len(head) - 1)):
        row, is_tall = head[at], start > header + 1
        if is_rule(row) or (not keys and row != head[header] and _heads(row, profile, is_tall)):
            start = at + 1
        elif any(row):
            break
    if more := [at + 1 for at in range(header + 1, start) if any(head[at])]:
        receipt.skipped(more, f"units or more headings ({quote_row(head[more[0] - 1])})")
    return header, start


def unmarked(row: Row, profile: Profile) -> Row:
    """The row without a mark such as # or Data: that stands before a name for each column."""
    is_marked = any(cell in MARKERS or cell.endswith(":") for cell in row[:1])
    return row[1:] if is_marked and len(row) == profile.length + 1 else row


def is_index_name(row: Row) -> bool:
    """Under two rows of names, pandas gives the first column's name a row of its own."""
    return len(row) > 2 and not any(row[1:]) and kind_of(row[0]) == "text" and not is_rule(row)


def _guess_header(head: list[Row], profile: Profile, receipt: Receipt) -> int | None:
    def ask(at: int, is_header: bool) -> int | None:
        taken, other = ("the header", "data") if is_header else ("data", "the header")
        text = (
            f"Row {at + 1} ({quote_row(head[at])}) was read as {taken}. It could also be {other}."
        )
        receipt.assume(text, f"Read row {at + 1} as {other}", header_row=0 if is_header else at + 1)
        return at if is_header else None

    first = _first_data_row(head, profile)
    if first is None:  # With no values to go by, the first full row names, unless its labels recur.
        rows = [at for at, row in enumerate(head) if any(row)]
        full = (at for at in rows if profile.is_wide(head[at]) and not _is_remark(head[at]))
        top = next(full, rows[0])
        return ask(top, False) if profile.shared_labels(head[top]) > filled(head[top]) / 2 else top

    header = _best_names(head[:first], profile, receipt)
    is_fuller = header is None or filled(head[first]) > filled(head[header])
    if (is_fuller or not head[first][0]) and _is_run_of_years(head[first], profile):
        return first
    if header is not None:
        row = unmarked(head[header], profile)
        fitting, other = profile.tally(row)
        is_like_data = other == 1 and (profile.shared_labels(row) or _is_bound(row[-1]))
        return ask(header, True) if fitting >= max(1, other) or is_like_data else header

    top = _top_of_data(head, profile)
    if (is_header := _is_header_of_numbers(head[top], profile)) is not None:
        return ask(top, is_header)
    receipt.note("No header was found, so the columns are named by their position.")
    return None


def _top_of_data(head: list[Row], profile: Profile) -> int:
    """Where a table without a header starts. Its first row may have few values, or bad ones."""
    rows = [at for at, row in enumerate(head) if any(row)]
    for at in rows:
        row, (fitting, other) = head[at], profile.tally(head[at])
        is_sentence = profile.is_spaced and other > fitting and len(row) != profile.length
        is_full = profile.is_wide(row) and not is_comment(row[0]) and not is_sentence
        if is_full or (fitting and not other and not _is_remark(row)) or profile.shared_labels(row):
            return at
    return rows[0]


def _first_data_row(head: list[Row], profile: Profile) -> int | None:
    """Settings above a header (Rate, 100) can look like data, but are narrower or set apart."""
    data = (at for at, row in enumerate(head) if profile.is_data(row))
    first = next(data, None)
    if first is None:
        return None
    widest = max(map(filled, head[: first + 1]))
    for at in range(first + 1, min(first + LONGEST_PREAMBLE, len(head) - 1)):
        row = head[at]
        if any(row) and not _is_remark(row):
            is_apart = not any(head[at - 1]) and len(head) - at > at - first
            is_table = is_apart and at - first > 2 and any(map(profile.is_names, head[:first]))
            is_new = (is_apart and not is_table) or filled(row) > widest
            if is_new and profile.is_names(row) and row not in head[:at]:
                return next((later for later in data if later > at), first)
            widest = max(widest, filled(row))
    return first


def _best_names(above: list[Row], profile: Profile, receipt: Receipt) -> int | None:
    """Of the rows of words just above the data, the one that tells most columns apart."""
    rows = {at: unmarked(row, profile) for at, row in enumerate(above) if any(row)}
    able = [at for at, row in rows.items() if _could_name(row, profile)]
    plain = [at for at in able if not _is_remark(above[at])]
    # A comment gives the names only from just above the data, with exactly one for each column.
    remarks = [
        at
        for at in list(rows)[-MOST_UNIT_ROWS:]
        if at in able and at not in plain and len(rows[at]) == profile.length
        if rows[at][0] not in MARKERS or not profile.is_spaced
        if not any(cell.endswith(":") for cell in rows[at])
    ]
    is_marked = max(rows, default=0) in remarks and rows[remarks[-1]] != above[remarks[-1]]
    has_names = not is_marked and not all(_is_units(rows[at]) for at in plain)
    candidates = plain if has_names else sorted(plain + remarks)
    if not candidates:
        return None

    def names_in(at: int) -> int:
        row = rows[at]
        values = profile.tally(row)[0] + profile.shared_labels(row) + sum(map(_is_bound, row))
        return 0 if _is_units(row) else len(set(row) - {""}) - values

    best = lowest = candidates[-1]
    for at in range(lowest - 1, max(-1, lowest - TALLEST_HEADER), -1):
        if not any(above[at]) and filled(rows[lowest]) >= profile.fill - 1:
            break
        if len(above[at]) > max(len(above[lowest]), profile.length) and not is_rule(above[at]):
            break
        if at not in candidates:
            continue
        # A title of two phrases, or split at spaces, can have a cell for each column.
        is_title = (
            profile.is_spaced or at in remarks or len(profile.value_kinds) == profile.fill == 2
        )
        is_tied = names_in(at) == names_in(best) and filled(rows[at]) >= filled(rows[best])
        if names_in(at) > names_in(best) or (is_tied and (at < best - 1 or not is_title)):
            if is_tied and at == best - 1 and profile.is_names(rows[best]):
                receipt.assume(
                    f"Row {at + 1} ({quote_row(rows[at])}) was read as the header. "
                    f"It could also be a title above row {best + 1} ({quote_row(rows[best])}).",
                    f"Read row {best + 1} as the header",
                    header_row=best + 1,
                )
                return at
            best = at
    return best


def _is_bound(cell: str) -> bool:
    return bool(re.match(r"[<>≤≥~≈]=? ?\d", cell))


def _could_name(row: Row, profile: Profile) -> bool:
    fitting, other = profile.tally(row)
    if row[:1] == [""] and filled(row) >= max(1, profile.fill - 1):
        # R and pandas leave the row numbers unnamed, and they may be the only numbers.
        return other > 0 or not (fitting or profile.shared_labels(row))
    # Split at spaces, a row with more or fewer words than columns does not say which goes where.
    is_misfit = profile.is_spaced and len(row) not in (profile.length, profile.length - 1)
    return profile.is_wide(row) and other > 0 and not is_misfit


def _heads(row: Row, profile: Profile, is_tall: bool) -> bool:
    """Whether a row under the names holds units or descriptions, and not bad data."""
    fitting, other = profile.tally(row)
    if not any(row) or fitting or profile.shared_labels(row) or any(map(_is_bound, row)):
        return False
    if set(row) <= {"", "-", "–", "—"} or (
        other and (is_tall or _is_units(row) or is_index_name(row))
    ):
        return True
    has_label = any(cell and at not in profile.value_kinds for at, cell in enumerate(row))
    words = {cell for at, cell in enumerate(row) if at in profile.value_kinds}
    is_many = other > 1 or (other == 1 and not row[0])
    return is_many and (not has_label or (other == len(profile.value_kinds) and len(words) > 1))


def _is_units(row: Row) -> bool:
    cells = [cell.removeprefix("#") or cell for cell in row if cell]
    return sum(bool(UNIT.fullmatch(cell)) for cell in cells) > 0.7 * len(cells)


def _is_remark(row: Row) -> bool:
    return is_comment(row[0]) or (row[0].endswith(":") and not row[-1].endswith(":"))


def _numbers(row: Row, profile: Profile) -> dict[int, float]:
    cells = {at: row[at] for at in profile.value_kinds if at < len(row)}
    return {at: float(c.replace(",", ".")) for at, c in cells.items() if PLAIN_NUMBER.fullmatch(c)}


def _steps(row: Row, profile: Profile) -> list[float]:
    return [round(b - a, 9) for a, b in pairwise(_numbers(row, profile).values())]


def _is_run_of_years(row: Row, profile: Profile) -> bool:
    """Names such as 2019, 2020, 2021, above numbers that are not years."""
    steps, columns = _steps(row, profile), _numbers(row, profile)
    is_run = steps and any(all(0 < sign * step <= 10 for step in steps) for sign in (1, -1))
    if not is_run or not all(YEAR.fullmatch(row[at]) for at in columns):
        return False
    below = [bool(YEAR.fullmatch(cell)) for at in columns for cell in profile.column(at)]
    return sum(below) < len(below) / 2


def _is_header_of_numbers(row: Row, profile: Profile) -> bool | None:
    """Whether a first row with numbers is more likely names than data. None if it is not odd."""

    def is_even(row: Row) -> bool:
        steps = _steps(row, profile)
        return len(steps) > 1 and len(set(steps)) == 1 and steps[0] > 0

    others = [other for other in profile.rows if other is not row]
    if not others:
        return None
    numbers, below = _numbers(row, profile), [_numbers(other, profile) for other in others]
    dwarfs = bool(numbers) and all(
        value > 5 * max((abs(x[at]) for x in below if at in x), default=value)
        for at, value in numbers.items()
    )
    names = row if row[0] else row[1:]
    is_numbered = len(names) > 1 and names == [str(at) for at in range(len(names))]
    if is_numbered and (not row[0] or len(row) > 4 or "." in "".join(profile.column(0))):
        return True  # As pandas names columns that have no names.
    has_words = profile.tally(row)[1] > 0
    has_corner = 0 in profile.value_kinds and not row[0] and all(other[0] for other in others)
    is_scale = is_even(row) and not any(map(is_even, others))
    is_year = dwarfs and all(YEAR.fullmatch(row[at]) for at in numbers)
    if has_words or has_corner or is_scale or is_year:
        return dwarfs or (has_words and is_even(row))
    return None
