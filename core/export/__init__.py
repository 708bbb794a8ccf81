"""What a learner takes away: tables as CSV, and a fit as a script or a notebook."""

from .bundle import Export
from .spreadsheet import safe_csv, write_csv
from .tables import coefficients_table, cost_history

__all__ = ["Export", "coefficients_table", "cost_history", "safe_csv", "write_csv"]
