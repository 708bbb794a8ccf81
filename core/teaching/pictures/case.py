"""One typed case: the numbers that it becomes, and what makes its prediction."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...common.wording import listing, number, quote, x_symbols
from ...data.encoding import Encoder
from ...data.features import Built, Date
from ...data.inputs import later_reading
from ...solving.problem import Problem

MOST_PARTS = 15


def derived_inputs(encoder: Encoder, case: Mapping[str, object]) -> str:
    """The x that each date and engineered feature stands for, so the equation can be checked."""
    [x] = encoder.encode(later_reading(case, encoder.features))
    derived = [
        f"{symbol} = {number(value, 10)} for {quote(feature.title)}"
        for symbol, value, (j, _) in zip(x_symbols(len(x)), x, encoder.columns, strict=True)
        if isinstance(feature := encoder.features[j], Date | Built)
    ]
    return f"In the equation, this case has {listing(derived, 12)}." if derived else ""


def largest_parts(itemised: pd.Series) -> dict[str, float]:
    """What the features add to the average case: the largest few, in their own order."""
    parts = itemised.iloc[1:]
    largest = parts.iloc[np.sort(np.argsort(-parts.abs().to_numpy())[:MOST_PARTS])]
    return dict(zip(largest.index, largest, strict=True))


def parts_finding(itemised: pd.Series, unit: str, problem: Problem) -> str:
    name, part = max(largest_parts(itemised).items(), key=lambda item: abs(item[1]))
    labelled = " with the commonest labels" if problem.examples.encoder.seen else ""
    average = f"For an average case{labelled}, the exact fit gives {quote(unit)} = "
    average += f"{number(itemised.iloc[0])}."
    if abs(part) <= 1e-9 * problem.family.natural_size(problem.design):
        return f"{average} It gives the same for this one."
    verb = "adds" if part > 0 else "takes off"
    return (
        f"{average} This one differs most through {quote(name)}, which {verb} {number(abs(part))}."
    )
