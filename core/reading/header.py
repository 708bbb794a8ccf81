"""Find the header, and the row where the data starts."""

import re
from dataclasses import dataclass

from ..common.errors import DataError
from .grid import Row
from .kinds import Profile, filled, is_comment, is_rule, kind_of
from .numeric_header import could_be_names, is_likely_names, is_run_of_years
from .receipt import Receipt, quote_row

LONGEST_PREAMBLE = 40
MOST_UNIT_ROWS = 3
SETTING = re.compile(r"(?i)author|source|title|report|export|generated|created|operator")
BOUND = re.compile(r"[<>≤≥~≈]=? ?\d")
ATTRIBUTE = re.compile(r"""(?i)@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)""")
NO_UNIT = {"", "-", "–", "—"}
UNIT = re.compile(
    r"""[(\[].*[)\]] | [^\w\s]+ | .*[/%°²³$€£].* | in\s.+
    | [kmcµμnM]?(m|g|s|l|L|V|A|W|J|N|Pa|Hz|Wh|mol)[23]? | [KCFh]
    | (?i: units? | yr | mo | hr | min | secs? | ft | in | lbs? | mph | ppm | psi | bar | rpm
         | usd | eur | gbp | dollars | years? | days? | hours? | minutes | seconds | volts?
         | count | percent | deg\w* )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Layout:
    """Positions in the head, counted from 0."""

    header: int | None
    start: int
    declared: tuple[str, ...] = ()  # Names that are listed above the table, one a row.


def find_layout(head: list[Row], profile: Profile, receipt: Receipt) -> Layout:
    chosen = receipt.options.header_row
    if chosen is None and (layout := _declared_layout(head)):
        receipt.note("The columns were named as in the `@attribute` rows.")
        return layout
    if chosen is None:
        header = _find_header(head, profile, receipt)
    elif chosen > len(head) or (chosen and not any(head[chosen - 1])):
        raise DataError(f"Row {chosen} is empty, so it cannot be the header. Choose another row.")
    else:
        header = chosen - 1 if chosen else None

    top = _top_of_data(head, profile) if header is None else header
    if titles := [at for at in range(top) if any(head[at])]:
        example = quote_row(head[titles[0]])
        receipt.skipped([at + 1 for at in titles], f"text above the table ({example})")
    if header is None:
        return Layout(None, top)

    start = header + 1
    for at in range(start, min(start + MOST_UNIT_ROWS, len(head) - 1)):
        if head[at] != head[header] and _continues_header(head[at], profile, start > header + 1):
            receipt.skipped([at + 1], f"units or more headings ({quote_row(head[at])})")
            start = at + 1
        elif any(head[at]):
            break
    return Layout(header, start)


def _declared_layout(head: list[Row]) -> Layout | None:
    """Weka's files list their columns as @attribute rows, down to a row @data."""
    end = next((at for at, row in enumerate(head) if row and row[0].lower() == "@data"), 0)
    found = (ATTRIBUTE.match(" ".join(row)) for row in head[:end])
    declared = tuple(match[1].strip("'\"") for match in found if match)
    return Layout(None, end + 1, declared) if declared else None


def _find_header(head: list[Row], profile: Profile, receipt: Receipt) -> int | None:
    first_data = _first_data_row(head, profile)
    if first_data is None:
        return _header_of_labels(head, profile, receipt)
    header = _best_names(head[:first_data], profile)
    is_fuller = header is None or filled(head[first_data]) > filled(head[header])
    if is_fuller and is_run_of_years(head[first_data], profile):
        return first_data
    if header is not None:
        fitting, other = profile.tally(head[header])
        is_like_data = profile.shared_labels(head[header]) or BOUND.match(head[header][-1])
        if fitting >= max(1, other) or (is_like_data and not fitting and other == 1):
            _assume_header(header, head, receipt)
        return header

    top = _top_of_data(head, profile)
    if is_likely_names(head[top], profile):
        _assume_header(top, head, receipt)
        return top
    if could_be_names(head[top], profile):
        _assume_no_header(top, head, receipt)
    else:
        receipt.note("No header was found, so the columns are named by their position.")
    return None


def _top_of_data(head: list[Row], profile: Profile) -> int:
    """Where a table without a header starts. Its first row may have few values, or bad ones."""
    for at, row in enumerate(head):
        if any(row):
            fitting, other = profile.tally(row)
            is_sparse_data = fitting and not other and not _is_remark(row)
            is_full = profile.is_wide(row) and not is_comment(row[0])
            if is_sparse_data or is_full or profile.shared_labels(row):
                return at
    return next(at for at, row in enumerate(head) if any(row))


def _first_data_row(head: list[Row], profile: Profile) -> int | None:
    """Settings above a header (Rate, 100) can look like data, but are narrower or set apart."""
    data = (at for at, row in enumerate(head) if profile.is_data(row))
    first = next(data, None)
    if first is None:
        return None
    widest = max(map(filled, head[: first + 1]))
    for at in range(first + 1, min(first + LONGEST_PREAMBLE, len(head) - 1)):
        row = head[at]
        if not any(row) or _is_remark(row):
            continue
        is_apart = not any(head[at - 1]) and len(head) - at > at - first
        if (is_apart or filled(row) > widest) and profile.is_names(row) and row not in head[:at]:
            return next((later for later in data if later > at), first)
        widest = max(widest, filled(row))
    return first


def _best_names(above: list[Row], profile: Profile) -> int | None:
    """Of the rows above the data, the lowest that could name the columns and is not outranked."""
    last = max((at for at, row in enumerate(above) if any(row)), default=None)
    if last is not None and has_marker(above[last], profile):
        is_second = last and has_marker(above[last - 1], profile) and _is_units(above[last][1:])
        return last - 1 if is_second else last
    wide = [at for at, row in enumerate(above) if _could_name(row, profile)]
    candidates = [at for at in wide if not _is_remark(above[at])]
    if all(_is_units(above[at]) for at in candidates):
        # NumPy writes its header as a comment, and "#" is a common name for a first column.
        fitting = [at for at in wide if len(above[at]) == profile.usual_length]
        fitting = [at for at in fitting if not any(cell.endswith(":") for cell in above[at][1:])]
        has_units = bool(candidates) or any(_is_units(above[at]) for at in fitting[-1:])
        candidates = sorted({*candidates, *fitting[-1 - max(len(candidates), has_units) :]})
    if not candidates:
        return None

    header = candidates.pop()
    # Units stand under the names, even where a row of codes follows them.
    if header - 2 in candidates and filled(above[header - 1]) > 1 and _is_units(above[header - 1]):
        return header - 2
    for upper in reversed(candidates):
        is_adjacent = all(map(is_rule, above[upper + 1 : header]))
        if not (is_adjacent and _outranks(above[upper], above[header], profile)):
            break
        header = upper
    return header


def has_marker(row: Row, profile: Profile) -> bool:
    """Whether the row is a mark such as # or Data:, and then a name for each column."""
    is_marked = any(cell in ("#", "%", "//") or cell.endswith(":") for cell in row[:1])
    is_one_longer = len(row) == profile.usual_length + 1
    return is_marked and is_one_longer and profile.is_names(row[1:])


def _could_name(row: Row, profile: Profile) -> bool:
    fitting, other = profile.tally(row)
    if row[:1] == [""] and filled(row) >= max(1, profile.usual_fill - 1):
        # R and pandas leave the row numbers unnamed, and they may be the only numbers.
        return other > 0 or not (fitting or profile.shared_labels(row))
    return profile.is_wide(row) and other > 0


def _outranks(upper: Row, lower: Row, profile: Profile) -> bool:
    """Whether the upper of two rows of text holds the names, and is not a title or groups."""
    if _has_repeats(upper):
        return False
    if _is_units(lower) or _hints_at_data(lower, profile):
        return filled(upper) >= filled(lower) - 1
    # Split at spaces, a title can have as many cells as there are columns.
    if len(upper) != len(lower) or profile.is_split_at_spaces:
        return False
    if filled(upper) != filled(lower):
        return filled(upper) > filled(lower)
    return filled(upper) > 2 or (len(profile.value_kinds) == 1 and not SETTING.match(upper[0]))


def _header_of_labels(head: list[Row], profile: Profile, receipt: Receipt) -> int | None:
    """With no numbers to go by, the first full row is the header unless its labels recur."""
    rows = [at for at, row in enumerate(head) if any(row)]
    full = (at for at in rows if profile.is_wide(head[at]) and not _is_remark(head[at]))
    first = next(full, rows[0])
    if profile.shared_labels(head[first]) > filled(head[first]) / 2:
        _assume_no_header(first, head, receipt)
        return None
    return first


def _continues_header(row: Row, profile: Profile, is_tall: bool) -> bool:
    """Whether a row under the names holds units or descriptions, and not bad data."""
    if not any(row) or _hints_at_data(row, profile):
        return False
    _, other = profile.tally(row)
    if is_rule(row) or set(row) <= NO_UNIT or (other and (is_tall or _is_units(row))):
        return True
    if other and is_index_name(row):
        return True
    has_label = any(cell and at not in profile.value_kinds for at, cell in enumerate(row))
    words = {cell for at, cell in enumerate(row) if at in profile.value_kinds}
    return other > 1 and (not has_label or (other == len(profile.value_kinds) and len(words) > 1))


def is_index_name(row: Row) -> bool:
    """Under two rows of names, pandas gives the first column's name a row of its own."""
    return len(row) > 2 and not any(row[1:]) and kind_of(row[0]) == "text" and not is_rule(row)


def _hints_at_data(row: Row, profile: Profile) -> bool:
    """Whether a row of mostly text has a value, a recurring label or a bound such as <0.1."""
    return bool(profile.tally(row)[0] or profile.shared_labels(row) or any(map(BOUND.match, row)))


def _is_units(row: Row) -> bool:
    cells = [cell.removeprefix("#") or cell for cell in row if cell]
    return sum(bool(UNIT.fullmatch(cell)) for cell in cells) > 0.7 * len(cells)


def _is_remark(row: Row) -> bool:
    return is_comment(row[0]) or (row[0].endswith(":") and not row[-1].endswith(":"))


def _has_repeats(row: Row) -> bool:
    return len(set(row) - {""}) <= filled(row) * 2 / 3


def _assume_header(at: int, head: list[Row], receipt: Receipt) -> None:
    text = f"Row {at + 1} ({quote_row(head[at])}) was read as the header. It could also be data."
    receipt.assume(text, f"Read row {at + 1} as data", header_row=0)


def _assume_no_header(at: int, head: list[Row], receipt: Receipt) -> None:
    text = f"Row {at + 1} ({quote_row(head[at])}) was read as data. It could also be the header."
    receipt.assume(text, f"Read row {at + 1} as the header", header_row=at + 1)
