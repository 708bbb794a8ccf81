"""A fit's results as tables. Everything is in the columns, since a CSV has no index."""

import pandas as pd

from ..solving.model import Descent, Model


def coefficients_table(descent: Descent, exact: Model) -> pd.DataFrame:
    """Each term's coefficient by both methods, in the data's own units."""
    by_method = {model.method: model.solution.coefficients for model in (descent, exact)}
    return pd.DataFrame({"term": exact.names, **by_method})


def cost_history(descent: Descent) -> pd.DataFrame:
    """J at the start, which is step 0, and after every step."""
    return pd.DataFrame({"step": range(len(descent.run.costs)), "cost": descent.run.costs})
