"""Finding the rows that a model is tested on."""

import core
from core.data.inputs import needed_columns
from core.reading import read_new_rows

from ... import tables
from ...analysis import Analysis
from ...sources import Source
from ...workspace import files
from ...workspace.value import File


def test_file(analysis: Analysis) -> File | None:
    """It is the file of new rows that Predict answers for."""
    return tables.new_rows(analysis.source.identity) if analysis.settings.test_file else None


def read_test_file(analysis: Analysis, file: File) -> core.Table:
    examples = analysis.examples
    needed = (*needed_columns(examples.encoder.features), examples.target.name)
    return analysis.result(_read, analysis.source, file, needed)


def _read(source: Source, file: File, needed: tuple[str, ...]) -> core.Table:
    return read_new_rows(files.content(file), source.table, needed, file.options)


def tested_rows(analysis: Analysis) -> core.Examples | None:
    """The test set of any kind. A file that cannot be scored raises a `DataError`."""
    if file := test_file(analysis):
        table = read_test_file(analysis, file)
        return analysis.result(_others, analysis.overall.examples, table)
    return analysis.held_out


def _others(training: core.Examples, table: core.Table) -> core.Examples:
    return training.others(table.frame)


def own_test_set(analysis: Analysis) -> core.Examples | None:
    """A split column's or a second file's rows. Why a file is no use is told under Test set."""
    try:
        return None if analysis.settings.hold_out else tested_rows(analysis)
    except core.DataError:
        return None
