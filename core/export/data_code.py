"""The script's first steps: from the CSV file to columns of numbers."""

import pandas as pd

from ..data.encoding import Encoder
from ..data.engineering import Engineered
from ..data.features import DAYS_IN, Built, Date, Feature, Labels, Number
from .dataset import Dataset
from .source import Section, bracketed, indented, literal
from .spreadsheet import escaped

FORMULAS = {
    "product": "{0} * {1}",
    "ratio": "{0} / {1}",
    "power": "{0} ** {power}",
    "sqrt": "np.sqrt({0})",
    "log": "np.log({0})",
}


def read_data(dataset: Dataset, file_name: str) -> Section:
    examples, restored = dataset.examples, _restore_labels(dataset)
    remarks = ["The file holds the columns that this fit uses, as the app read them."]
    if examples.merged or any(isinstance(x, Labels) and x.pooled for x in dataset.inputs):
        remarks.append("A label that was merged or pooled is written as the one that it counts as.")
    if restored:
        remarks.append("Labels that looked like formulas have an apostrophe there.")
    if examples.target.labels:
        remarks.append("y is 1 for the positive label, and 0 for any other.")
    if examples.target.logged:
        remarks.append("y is the natural logarithm of the target.")
    y = f"y = {_target(dataset)}.to_numpy(dtype=float)"
    code = [_read_csv(dataset, file_name), *restored, *_choose_rows(dataset), y, "m = len(y)"]
    return Section("Read the data", remarks, "\n".join(code))


def _read_csv(dataset: Dataset, file_name: str) -> str:
    columns = dataset.columns
    names = [column.name for column in columns] + ([dataset.marker] if dataset.marker else [])
    dates = [literal(column.name) for column in columns if isinstance(column, Date)]
    types = [
        f"{literal(column.name)}: {'str' if isinstance(column, Labels) else 'float'}"
        for column in columns
        if not isinstance(column, Date)
    ]
    options = [literal(file_name)]
    if escaped(names) != names or "" in names:
        options += ["header=0", bracketed("names=[", map(literal, names), "]")]
    only_numbers = all(isinstance(column, Number) for column in columns)
    options.append("dtype=float" if only_numbers else bracketed("dtype={", types, "}"))
    if dates:
        options.append(bracketed("parse_dates=[", dates, "]"))
    if any(isinstance(column, Labels) for column in columns):
        options.append('keep_default_na=False, na_values=[""]')  # "NA" may be a label.
    return bracketed("data = pd.read_csv(", options, ")")


def _restore_labels(dataset: Dataset) -> list[str]:
    statements = []
    for column in dataset.columns:
        if isinstance(column, Labels):
            pairs = zip(escaped(column.labels), column.labels, strict=True)
            changes = [f"{literal(old)}: {literal(new)}" for old, new in pairs if old != new]
            if changes:
                cells = _column("data", column.name)
                statements.append(bracketed(f"{cells} = {cells}.replace({{", changes, "})"))
    return statements


def _choose_rows(dataset: Dataset) -> list[str]:
    if dataset.marker:
        marked = _column("data", dataset.marker)
        return [f"data = data[{marked} == 1]  # The app left the other rows out of this fit."]
    if not dataset.examples.left_out:
        return []
    if dataset.examples.encoder.fills is None:
        return ["data = data.dropna()  # Rows with blanks are left out."]
    return [f"data = data.dropna(subset=[{literal(dataset.target.name)}])"]


def _target(dataset: Dataset) -> str:
    target, cells = dataset.examples.target, target_cells(dataset)
    if not target.labels:
        return f"np.log({cells})" if target.logged else cells
    return f"({cells} == {class_literal(dataset, target.positive)})"


def target_cells(dataset: Dataset) -> str:
    return _column("data", dataset.target.name)


def class_literal(dataset: Dataset, label: str) -> str:
    """A class as the target's column holds it."""
    if isinstance(dataset.target, Labels):
        return literal(label)
    return literal(float(label)).removesuffix(".0")


def build_features(dataset: Dataset, case: pd.DataFrame | None) -> Section:
    encoder = dataset.examples.encoder
    blank = set(dataset.examples.blanks)
    if case is not None:
        blank |= {name for name in case.columns if case[name].hasnans}
    fills = {name: fill for name, fill in (encoder.fills or {}).items() if name in blank}
    columns = [_encoded(encoder, j, code, fills) for j, code in encoder.columns]
    remarks = ["Each feature becomes a column of numbers."]
    if any(isinstance(feature, Date) for feature in encoder.features):
        remarks.append("A date counts as the time since the first day in the data.")
    if encoder.seen:
        remarks.append("Each label but the first gets a dummy: 1 for that label, else 0.")
    if fills:
        remarks.append("A blank is filled with the training rows' mean or commonest label.")
    body = bracketed("columns = [", columns, "]\nreturn np.column_stack(columns).astype(float)")
    if not columns:
        body = "return np.empty((len(table), 0))  # No feature varies."
    return Section("Turn rows into numbers", remarks, f"def features(table):\n{indented(body)}")


def _encoded(encoder: Encoder, j: int, code: int | None, fills: dict[str, float]) -> str:
    feature = encoder.features[j]
    if isinstance(feature, Built):
        return _formula(feature.recipe, fills)
    cells = _values(feature)
    if feature.name in fills:
        fill = fills[feature.name] if code is None else encoder.label(j, fills[feature.name])
        cells = f"({cells})" if isinstance(feature, Date) else cells
        cells += f".fillna({literal(fill)})"
    return cells if code is None else f"{cells} == {literal(encoder.label(j, code))}"


def _values(feature: Feature) -> str:
    cells = _column("table", feature.name)
    if not isinstance(feature, Date):
        return cells
    unit = "hours=1" if feature.unit == "hours" else f"days={DAYS_IN[feature.unit]:g}"
    return f"({cells} - {literal(feature.origin)}) / pd.Timedelta({unit})"


def _formula(recipe: Engineered, fills: dict[str, float]) -> str:
    columns = (
        _column("table", name) + (f".fillna({literal(fills[name])})" if name in fills else "")
        for name in recipe.columns
    )
    return FORMULAS[recipe.operation].format(*columns, power=literal(recipe.power))


def _column(table: str, name: str) -> str:
    return f"{table}[{literal(name)}]"
