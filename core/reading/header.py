"""Find the header, and the row where the data starts.

Each row above the data gets a score: the share of the columns that it names. The best one is the
header, with a question if another comes close or if the row could be data itself.
"""

import re
from collections.abc import Collection

import numpy as np

from ..common.errors import DataError
from ..data.features import label_key
from .cells import Row, filled
from .kinds import PLAIN_NUMBER, Profile, is_comment, is_rule
from .receipt import Receipt, quote_row

Rows = dict[int, Row]  # By position, those that are not empty.

LONGEST_PREAMBLE = 40
CLOSE, PENALTY = 0.05, 0.3  # In shares of the columns.
YEARS = range(1800, 2200)
UNIT = re.compile(
    r"""\#? ( [(\[].*[)\]] | [^\w\s]+ | .{0,8}[/%°²³$€£].{0,8} | in\s.+
    | [kmcµμnM]?(m|g|s|l|L|V|A|W|J|N|Pa|Hz|Wh|mol)[23]? | [KCFh]
    | (?i: units? | yr | mo | hr | min | secs? | ft | in | lbs? | mph | ppm | psi | bar | rpm | usd
         | eur | gbp | dollars | years? | days? | hours? | minutes | seconds | volts? | count
         | percent | deg\w* ) )""",
    re.VERBOSE,
)


def find_header(
    head: list[Row], profile: Profile, receipt: Receipt, expected: Collection[str]
) -> tuple[int | None, int]:
    """The positions of the header, if there is one, and of the first row of data.

    A row with some of the `expected` names is the header, and all that follows it is data.
    """
    rows = {at: row for at, row in enumerate(head) if any(row)}
    top = next((at for at, row in rows.items() if _is_in_table(row, profile)), min(rows))
    chosen, keys = receipt.options.header_row, set(map(label_key, expected))
    if chosen and chosen - 1 not in rows:
        raise DataError(f"Row {chosen} is empty, so it cannot be the header. Choose another.")
    if chosen is not None:
        header = chosen - 1 if chosen else None
    elif keys and any(known := [len(keys.intersection(map(label_key, row))) for row in head]):
        header = known.index(max(known))
    else:
        header = _guess_header(rows, top, profile, receipt)

    if titles := [at + 1 for at in rows if at < (top if header is None else header)]:
        receipt.skipped(titles, f"text above the table ({quote_row(head[titles[0] - 1])})")
    if header is None:
        return None, top
    more = []
    for at in [at for at in rows if at > header][:-1]:
        if not is_rule(head[at]) and (keys or not _describes(head[at], profile)):
            break
        more.append(at + 1)
    if more:
        receipt.skipped(more, f"units or more headings ({quote_row(head[more[0] - 1])})")
    return header, max(more, default=header + 1)


def unmarked(row: Row, profile: Profile) -> Row:
    """The row without a mark such as # or Data: that stands before a name for each column."""
    is_marked = row[0] in ("#", "%", "//") or row[0].endswith(":")
    return row[1:] if is_marked and len(row) == profile.length + 1 else row


def _guess_header(rows: Rows, top: int, profile: Profile, receipt: Receipt) -> int | None:
    def ask(at: int, is_header: bool) -> int | None:
        taken, other = ("the header", "data") if is_header else ("data", "the header")
        text = (
            f"Row {at + 1} ({quote_row(rows[at])}) was read as {taken}. It could also be {other}."
        )
        receipt.assume(text, f"Read row {at + 1} as {other}", header_row=0 if is_header else at + 1)
        return at if is_header else None

    if (first := _first_data_row(rows, profile)) is None:  # The top row, unless its labels recur.
        return ask(top, False) if profile.shared_labels(rows[top]) > filled(rows[top]) / 2 else top
    above = (at for at in rows if at < first and _could_name(rows[at], first - at, profile))
    scores = {at: _score(rows, at, first, profile) for at in above}
    close = [at for at in scores if scores[at] > max(scores.values()) - CLOSE]
    is_fuller = not close or filled(rows[first]) > filled(rows[close[0]]) or not rows[first][0]
    if is_fuller and len(profile.value_kinds) > 1 and _is_years(rows[first], profile):
        return first
    if not close:
        if (is_header := _is_header_of_numbers(rows[top], profile)) is not None:
            return ask(top, is_header)
        receipt.note("No header was found, so the columns are named by their position.")
        return None
    best, rival = close[0], close[-1]
    if best == rival:
        fitting, other = profile.tally(row := unmarked(rows[best], profile))
        is_odd = fitting >= max(1, other) or (other == 1 and _signs_of_data(row, profile))
        return ask(best, True) if is_odd else best
    # Descriptions stand under names. But a title may well fill two columns, or any spaced ones.
    if profile.is_spaced or (len(profile.value_kinds) == profile.fill == 2 and rival == best + 1):
        best, rival = rival, best
    receipt.assume(
        f"Row {best + 1} ({quote_row(rows[best])}) was read as the header. "
        f"It could also be row {rival + 1} ({quote_row(rows[rival])}).",
        f"Read row {rival + 1} as the header",
        header_row=rival + 1,
    )
    return best


def _is_in_table(row: Row, profile: Profile) -> bool:
    """Names or data, however bad, unlike a title or a comment."""
    fitting, other = profile.tally(row)
    is_sentence = profile.is_spaced and other > fitting and len(row) != profile.length
    could_be = profile.is_wide(row) or (fitting and not other) or profile.shared_labels(row)
    return bool(could_be) and not is_sentence and not _is_remark(row)


def _first_data_row(rows: Rows, profile: Profile) -> int | None:
    """Settings (Rate, 100) can look like data. The names under them are wider, or set apart."""
    data = (at for at, row in rows.items() if profile.is_data(row))
    if (first := next(data, None)) is None:
        return None
    above = [row for at, row in rows.items() if at <= first]
    has_names = any(map(profile.is_names, above[:-1]))
    for at in filter(rows.__contains__, range(first + 1, first + LONGEST_PREAMBLE)):
        is_table = has_names and at - first > 2  # Then what follows is a second table.
        is_apart = at - 1 not in rows and max(rows) - at >= at - first and not is_table
        is_new = is_apart or filled(rows[at]) > max(map(filled, above))
        if is_new and rows[at] not in above and profile.is_names(rows[at]):
            return next((later for later in data if later > at), first)
        above += [] if _is_remark(rows[at]) else [rows[at]]
    return first


def _could_name(marked: Row, distance: int, profile: Profile) -> bool:
    _, other = profile.tally(row := unmarked(marked, profile))
    if _is_remark(marked):  # It must stand just above the data, with one word for each column.
        is_prose = profile.is_spaced and (row[0] in "#%" or any(x.endswith(":") for x in row))
        return distance <= 4 and len(row) == profile.length and other > 0 and not is_prose
    if not row[0] and filled(row) >= max(1, profile.fill - 1):
        # R and pandas leave the row numbers unnamed, and they may be the only numbers.
        return other > 0 or not _signs_of_data(row, profile)
    # Split at spaces, a row with more or fewer words than columns does not say which goes where.
    is_misfit = profile.is_spaced and len(row) not in (profile.length, profile.length - 1)
    return profile.is_wide(row) and other > 0 and not is_misfit and not is_rule(row)


def _score(rows: Rows, at: int, first: int, profile: Profile) -> float:
    """The share of the columns that a row tells apart, less any signs that it is a title."""
    row = unmarked(rows[at], profile)
    names = 0 if _is_units(row) else len(set(row) - {""}) - _signs_of_data(row, profile)
    gaps = sum(below not in rows and below + 1 in rows for below in range(at, first))
    doubts = gaps + _is_remark(rows[at]) + any(row[profile.length :])
    return min(names, profile.length) / profile.length - PENALTY * doubts


def _describes(row: Row, profile: Profile) -> bool:
    """Whether a row under the names holds units or more headings, and not bad data."""
    words = {cell for at, cell in enumerate(row) if cell and at in profile.value_kinds}
    has_label = any(cell and at not in profile.value_kinds for at, cell in enumerate(row))
    is_heading = len(words) > 1 or _is_units(row) or (len(row) > 1 and not has_label)
    is_words = profile.tally(row)[1] > 0 and not _signs_of_data(row, profile)
    return (is_heading and is_words) or set(row) <= {"", "-", "–", "—"}


def _signs_of_data(row: Row, profile: Profile) -> int:
    """How many cells are values, bounds such as <0.1, or labels that recur below."""
    bounds = sum(bool(re.match(r"[<>≤≥~≈]=? ?\d", cell)) for cell in row)
    return profile.tally(row)[0] + bounds + profile.shared_labels(row)


def _is_units(row: Row) -> bool:
    return sum(bool(UNIT.fullmatch(cell)) for cell in row) > 0.7 * filled(row)


def _is_remark(row: Row) -> bool:
    return is_comment(row[0]) or (row[0].endswith(":") and not row[-1].endswith(":"))


def _numbers(row: Row, profile: Profile) -> tuple[np.ndarray, np.ndarray]:
    """The row's plain numbers, and those under them in other rows."""
    others = (other for other in profile.rows if other is not row)
    cells = [["".join(x[at : at + 1]) for at in profile.value_kinds] for x in (row, *others)]
    plain = [
        [x.replace(",", ".") if PLAIN_NUMBER.fullmatch(x) else "nan" for x in r] for r in cells
    ]
    numbers = np.array(plain, float)
    return numbers[0, ~np.isnan(numbers[0])], numbers[1:, ~np.isnan(numbers[0])]


def _is_years(row: Row, profile: Profile) -> bool:
    """Names such as 2019, 2020, 2021, above numbers that are not years."""
    years, below = _numbers(row, profile)
    is_run = any(np.isin(sign * np.diff(years), range(1, 11)).all() for sign in (1, -1))
    is_run = is_run and len(years) >= min(len(profile.value_kinds), 2) and below.size > 0
    return bool(is_run and np.isin(years, YEARS).all() and np.isin(below, YEARS).mean() < 0.5)


def _is_header_of_numbers(row: Row, profile: Profile) -> bool | None:
    """Whether a first row with numbers is more likely names than data. None if it is not odd."""

    def is_scale(numbers: np.ndarray) -> bool:
        return len(numbers) > 2 and len(set(np.diff(numbers).round(9))) == 1 < len(set(numbers))

    numbers, below = _numbers(row, profile)
    if not len(below):
        return None
    is_counted = len(numbers) > 1 and np.array_equal(numbers, range(len(numbers)))
    if is_counted and "." not in "".join(row) and (not row[0] or len(row) > 4 or np.any(below % 1)):
        return True  # As pandas names columns that have no names.
    dwarfs = bool(len(numbers) and (numbers > 5 * np.fmax.reduce(abs(below))).all())
    has_words = profile.tally(row)[1] > 0
    has_corner = not row[0] and all(other[0] for other in profile.rows if other is not row)
    is_odd = has_words or has_corner or (is_scale(numbers) and not any(map(is_scale, below)))
    if is_odd or (dwarfs and _is_years(row, profile)):
        return dwarfs or (has_words and is_scale(numbers))
    return None
