"""Shorthand for the reader's tests, in which | ends a line."""

from core.reading import ReadOptions, Table, read_table


def read(text: str, **options) -> Table:
    return read_table(text.replace("|", "\n").encode(), ReadOptions(**options))


def columns(table: Table) -> dict[str, list]:
    """The frame as plain lists, with None for what is missing."""
    frame = table.frame.astype(object)
    return frame.where(frame.notna(), None).to_dict("list")


def read_cells(*cells: str, separator: str = ",", **options) -> Table:
    """A table whose column x holds these cells."""
    return read(f"x{separator}y|" + "|".join(f'"{cell}"{separator}1' for cell in cells), **options)


def notes(table: Table) -> str:
    return " ".join(table.notes)
