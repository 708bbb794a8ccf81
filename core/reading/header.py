"""Find the header, and the row where the data starts."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ..errors import DataError
from .grid import Row
from .kinds import is_comment, is_rule, kind_of
from .profile import Profile, filled
from .receipt import Receipt, quote_row

LONGEST_PREAMBLE = 40
UNIT = re.compile(
    r"""[(\[].*[)\]] | [^\w\s]+ | .*[/%°²³$€£].* | in\s.+ | units?
    | [kmcµμn]?(m|g|s|l|v|a|w|j|n|pa|hz|wh|mol)[23]? | k|c|f|h|hr|min|sec|ft|in|lbs?|mph|ppm|psi
    | bar|rpm|deg\w*|usd|eur|gbp|years?|days?|hours?|minutes|seconds|count|percent|dollars""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    header: int | None  # Positions in the head, from 0.
    start: int


def find_layout(head: list[Row], profile: Profile, receipt: Receipt) -> Layout:
    chosen = receipt.options.header_row
    if chosen is None:
        header = _find_header(head, profile, receipt)
    elif chosen > len(head) or (chosen and not any(head[chosen - 1])):
        raise DataError(f"Row {chosen} is empty, so it cannot be the header. Choose another row.")
    else:
        header = chosen - 1 if chosen else None

    if header is None:
        top = start = next(at for at, row in enumerate(head) if _can_start(row, profile, head))
    else:
        top, start = header, header + 1
    if titles := [at for at in range(top) if any(head[at])]:
        example = quote_row(head[titles[0]])
        receipt.skipped([at + 1 for at in titles], f"text above the table ({example})")
    if header is not None:
        for at in range(start, min(start + 3, len(head) - 1)):
            if head[at] != head[header] and _continues_header(head[at], profile):
                receipt.skipped([at + 1], f"units or more headings ({quote_row(head[at])})")
                start = at + 1
            elif any(head[at]):
                break
    return Layout(header, start)


def _can_start(row: Row, profile: Profile, head: list[Row]) -> bool:
    """Whether a table without a header can start here. A sparse row of values can."""
    if not any(row):
        return row is head[-1]
    fitting, other = profile.tally(row)
    is_sparse_data = fitting and not other and ":" not in row[0]
    is_full = profile.is_wide(row) and not is_comment(row[0])
    return bool(is_sparse_data or is_full or any(row is sampled for sampled in profile.rows))


def _find_header(head: list[Row], profile: Profile, receipt: Receipt) -> int | None:
    first_data = _first_data_row(head, profile)
    if first_data is None:
        return _header_of_labels(head, profile, receipt)
    row = head[first_data]
    header = _best_names(head[:first_data], profile)

    if header is None or filled(head[header]) < filled(row):
        if _is_run_of_years(row, profile):
            return first_data
        if header is None and _is_scale(row, profile):
            header = first_data
    if header is None:
        if profile.tally(row)[1]:
            _assume_no_header(first_data, row, receipt)
        else:
            receipt.note("No header was found, so the columns are named by their position.")
    elif profile.tally(head[header])[0] >= profile.tally(head[header])[1]:
        _assume_header(header, head[header], receipt)
    return header


def _first_data_row(head: list[Row], profile: Profile) -> int | None:
    """Settings above a header (Rate, 100) can look like data, but are narrower or set apart."""
    first = next((at for at, row in enumerate(head) if profile.is_data(row)), None)
    if first is None:
        return None
    for at in range(first + 1, min(first + LONGEST_PREAMBLE, len(head) - 1)):
        row = head[at]
        is_apart = not any(head[at - 1]) and len(head) - at > at - first
        if not is_apart and filled(row) <= max(map(filled, head[:at])):
            continue
        is_names = profile.tally(row) == (0, len(profile.value_kinds)) and row not in head[:at]
        if is_names and filled(row) >= profile.usual_fill and not profile.shared_labels(row):
            below = range(at + 1, min(at + 4, len(head)))
            return next((later for later in below if profile.is_data(head[later])), first)
    return first


def _best_names(above: list[Row], profile: Profile) -> int | None:
    """Of the rows above the data, the one that names the columns."""
    wide = [at for at, row in enumerate(above) if _could_name(row, profile)]
    candidates = [at for at in wide if not _is_remark(above[at])]
    if not candidates or all(_is_units(above[at]) for at in candidates):
        # NumPy writes the header as a comment.
        length = len(profile.rows[-1])
        fitting = [at for at in wide if len(above[at]) - (above[at][0] == "#") <= length]
        candidates = sorted(
            {
                *candidates,
                *fitting[-1:],
                *(at for at in wide if above[at][0] == "#" and len(above[at]) == length),
            }
        )
    if not candidates:
        return None

    header = candidates.pop()
    while candidates and not any(map(any, above[candidates[-1] + 1 : header])):
        upper, lower = above[candidates[-1]], above[header]
        is_adjacent = candidates[-1] == header - 1
        if not (_outranks(upper, lower, profile) and (is_adjacent or _is_units(lower))):
            break
        header = candidates.pop()
    return header


def _could_name(row: Row, profile: Profile) -> bool:
    is_corner_blank = row[:1] == [""] and filled(row) >= profile.usual_fill - 1
    return (profile.is_wide(row) or is_corner_blank) and profile.tally(row)[1] > 0


def _outranks(upper: Row, lower: Row, profile: Profile) -> bool:
    """Whether the upper of two rows of text holds the names, and is not a title or groups."""
    if _is_units(lower) or profile.shared_labels(lower) or profile.tally(lower)[0]:
        return filled(upper) >= filled(lower) - 1 and not _has_repeats(upper)
    if _has_repeats(upper) or len(upper) > len(lower) + 1 or len(upper) < len(lower):
        return False
    if filled(upper) != filled(lower):
        return filled(upper) > filled(lower) and len(upper) == len(lower)
    # Two cells above two names are more likely a setting, such as Author, Ann.
    return len(profile.value_kinds) == 1 or (filled(upper) > 2 and _has_repeats(lower))


def _header_of_labels(head: list[Row], profile: Profile, receipt: Receipt) -> int | None:
    """With no numbers to go by, the first full row is the header unless its labels recur."""
    rows = [at for at, row in enumerate(head) if any(row)]
    full = (at for at in rows if profile.is_wide(head[at]) and not _is_remark(head[at]))
    first = next(full, rows[0])
    if profile.shared_labels(head[first]) > filled(head[first]) / 2:
        _assume_no_header(first, head[first], receipt)
        return None
    return first


def _continues_header(row: Row, profile: Profile) -> bool:
    """Whether a row under the names holds units or descriptions, and no data."""
    fitting, other = profile.tally(row)
    if fitting or not any(row) or profile.shared_labels(row):
        return False
    is_all_words = other >= 2 and other == len(profile.value_kinds)
    has_label = any(cell and at not in profile.value_kinds for at, cell in enumerate(row))
    return is_rule(row) or (other > 0 and (_is_units(row) or not has_label)) or is_all_words


def _is_run_of_years(row: Row, profile: Profile) -> bool:
    """Names such as 2019, 2020, 2021, above numbers that are not years."""

    def is_year(cell: str) -> bool:
        return bool(re.fullmatch(r"(18|19|20|21)\d\d", cell))

    numeric = [at for at in profile.value_kinds if at < len(row) and kind_of(row[at]) == "number"]
    if len(numeric) < 2 or not all(is_year(row[at]) for at in numeric):
        return False
    steps = {int(row[b]) - int(row[a]) for a, b in pairwise(numeric)}
    is_run = all(0 < step <= 10 for step in steps) or all(-10 <= step < 0 for step in steps)
    below = [is_year(cell) for at in numeric for cell in profile.column(at)]
    return is_run and sum(below) < len(below) / 2


def _is_scale(row: Row, profile: Profile) -> bool:
    """Names such as 0, 1, 2 or 400, 410, 420, or rising numbers after an empty corner."""

    def steps(cells: Row) -> set[float]:
        numbers = [float(cell) for cell in cells if re.fullmatch(r"-?\d+(\.\d+)?", cell)]
        return {round(b - a, 9) for a, b in pairwise(numbers)} if len(numbers) > 2 else set()

    def is_even(cells: Row) -> bool:
        return len(steps(cells)) == 1 and min(steps(cells)) > 0

    others = [other for other in profile.rows if other is not row]
    if not others or any(map(is_even, others[:5])):
        return False
    has_corner = 0 in profile.value_kinds and kind_of(row[0]) in ("blank", "text")
    if has_corner and all(other[0] for other in others) and min(steps(row), default=1) > 0:
        return True
    if row == [str(at) for at in range(len(row))] and len(row) > 1:  # As pandas writes them.
        return any("." in other[0] for other in others) or len(row) > 3
    return is_even(row) and len(row) > 3 and not profile.shared_labels(row)


def _is_units(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    return sum(bool(UNIT.fullmatch(cell)) for cell in cells) > len(cells) / 2


def _is_remark(row: Row) -> bool:
    return is_comment(row[0]) or (row[0].endswith(":") and not row[-1].endswith(":"))


def _has_repeats(row: Row) -> bool:
    return len(set(row) - {""}) <= filled(row) * 2 / 3


def _assume_header(at: int, row: Row, receipt: Receipt) -> None:
    text = f"Row {at + 1} ({quote_row(row)}) was read as the header. It could also be data."
    receipt.assume(text, f"Read row {at + 1} as data", header_row=0)


def _assume_no_header(at: int, row: Row, receipt: Receipt) -> None:
    text = f"Row {at + 1} ({quote_row(row)}) was read as data. It could also be the header."
    receipt.assume(text, f"Read row {at + 1} as the header", header_row=at + 1)
