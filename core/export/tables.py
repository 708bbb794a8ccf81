"""A fit's results as tables. Everything is in the columns, since a CSV has no index."""

import pandas as pd

from ..solving.model import Descent
from ..solving.one_vs_all import OneVsAll
from ..validation import Fit


def coefficients_table(descent: Descent, exact: Fit) -> pd.DataFrame:
    """Each term's coefficient by both methods, in the data's own units.

    In one against all, the descent is that of one class, and each class has an exact column.
    """
    models = [descent, *(exact.models.values() if isinstance(exact, OneVsAll) else [exact])]
    columns = {}
    for model in models:
        target, title = model.target, model.method
        if descent.target.classes:
            title += f": {target.positive} against the rest"
        elif target.logged:
            title += f": {target.title}"
        columns[title] = model.solution.coefficients
    return pd.DataFrame({"term": descent.names, **columns})


def cost_history(descent: Descent) -> pd.DataFrame:
    """J at the start, which is step 0, and after every step."""
    return pd.DataFrame({"step": range(len(descent.run.costs)), "cost": descent.run.costs})
