"""One fit, as a script and a notebook that need nothing from this project."""

import io
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import ClassVar

import numpy as np
import pandas as pd

from ..common.lazy import lazy
from ..data.features import Built
from ..solving.model import Descent
from ..solving.problem import Problem
from .data_code import build_features, read_data
from .dataset import Dataset, cleaned
from .design_code import build_design, design_imports
from .documents import as_notebook, as_script
from .plan import Plan
from .results_code import check_with_sklearn, predict_case, show_results
from .solver_code import define_cost, descend, solve_exactly
from .source import Section, lines
from .spreadsheet import safe_csv

LONGEST_STEM = 40


@dataclass(frozen=True, eq=False)
class Export:
    """`frame` is the whole table that the problem's examples came from.

    `case` is one raw row, by column name, whose prediction the script prints.
    """

    problem: Problem
    descent: Descent
    frame: pd.DataFrame
    file_name: str
    case: Mapping[str, object] | None = None

    # Not named after the user's file: a script called numpy.py could not import NumPy.
    script_name: ClassVar[str] = "regression.py"
    notebook_name: ClassVar[str] = "regression.ipynb"

    @property
    def data_name(self) -> str:
        """The file that the script reads. Its name is plain, and never that of the original."""
        stem = PureWindowsPath(self.file_name).stem  # This splits at both kinds of slash.
        plain = "_".join(re.findall(r"\w+", stem))[:LONGEST_STEM]
        return f"{plain or 'data'}_clean.csv"

    def script(self) -> str:
        return as_script(self._sections)

    def notebook(self) -> bytes:
        return as_notebook(self._sections)

    def data(self) -> bytes:
        return safe_csv(self._dataset.table())

    def archive(self) -> bytes:
        """A zip of the script, the notebook and their data."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(self.script_name, self.script())
            archive.writestr(self.notebook_name, self.notebook())
            archive.writestr(self.data_name, self.data())
        return file.getvalue()

    @lazy
    def _dataset(self) -> Dataset:
        return Dataset(self.problem.examples, self.frame)

    @lazy
    def _sections(self) -> list[Section]:
        plan, case = Plan(self.problem), self._clean_case()
        return [
            self._heading(plan, case_left_out=self.case is not None and case is None),
            read_data(self._dataset, self.data_name),
            build_features(self._dataset, case),
            build_design(plan),
            define_cost(plan),
            descend(plan, self.descent),
            solve_exactly(plan),
            show_results(plan),
            *([] if case is None else [predict_case(plan, case)]),
            # scikit-learn refuses a design with no columns.
            *([check_with_sklearn(plan)] if self.problem.design.names else []),
        ]

    def _heading(self, plan: Plan, case_left_out: bool) -> Section:
        exact = self.problem.exact
        title = f"{exact.target.kind.capitalize()} regression, by gradient descent and by "
        explanation = lines(
            "This repeats a fit made in Regression Lab. It needs NumPy and pandas.",
            "Run it in the folder that holds the CSV file which came with it.",
            case_left_out and "It predicts nothing, as a feature of the case has no usable value.",
        )
        standard = design_imports(plan)
        code = lines(*standard, bool(standard) and "", "import numpy as np", "import pandas as pd")
        return Section(title + exact.method, explanation, code)

    def _clean_case(self) -> pd.DataFrame | None:
        """The case as a row of the cleaned table, or None if the script cannot predict it."""
        if self.case is None:
            return None
        row = pd.DataFrame([dict(self.case)])
        if not np.isfinite(self.problem.exact.predict(row)[0]):
            return None
        case = cleaned(row, self._dataset.inputs)
        undefined = any(
            np.isnan(feature.read(case)[0])
            and case[[*feature.recipe.columns]].notna().all(axis=None)
            for feature in self.problem.examples.encoder.features
            if isinstance(feature, Built)
        )
        return None if undefined else case
