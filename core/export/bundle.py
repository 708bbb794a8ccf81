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
from ..data.features import Labels
from ..solving.model import Descent
from ..solving.one_vs_all import OneVsAll
from ..solving.problem import Problem
from ..validation import Fit, exact_fit
from .classes_code import check_classes_with_sklearn, fit_every_class, predict_class
from .data_code import build_features, read_data
from .dataset import Dataset, cleaned
from .design_code import build_design
from .documents import as_notebook, as_script
from .results_code import check_with_sklearn, compare_with_app, predict_case, show_results
from .solver_code import define_cost, descend, exact_side, solve_exactly
from .source import Section
from .spreadsheet import write_csv

LONGEST_STEM = 40
ABOUT = (
    "This repeats a fit made in Regression Lab, with the app's own textbook code. It needs NumPy "
    "and pandas. Run it in the folder that holds the CSV file which came with it."
)
IMPORTS = [
    "from collections.abc import Callable, Iterator",
    "from functools import partial",
    "from itertools import islice",
]
OPTIONAL_IMPORTS = {
    "Counter": "from collections import Counter",
    "combinations_with_replacement": "from itertools import combinations_with_replacement",
}
OPENING = """\
import sys
{imports}

import numpy as np
import pandas as pd

Vector = Matrix = np.ndarray
Evaluate, Steps = Callable, Iterator

if hasattr(sys.stdout, "reconfigure"):  # A console that lacks a character prints its code.
    sys.stdout.reconfigure(errors="backslashreplace")"""


@dataclass(frozen=True, eq=False)
class Export:
    """`frame` is the whole table that the problem's examples came from.

    `case` is one raw row, by column name, whose prediction the script prints. Its class is the
    positive one from a probability of `threshold` up. `fit` is `exact_fit(problem)`, if at hand.
    """

    problem: Problem
    descent: Descent
    frame: pd.DataFrame
    file_name: str
    case: Mapping[str, object] | None = None
    threshold: float = 0.5
    fit: Fit | None = None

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

    def archive(self) -> bytes:
        """A zip of the script, the notebook and their data."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(self.script_name, self.script())
            archive.writestr(self.notebook_name, self.notebook())
            with archive.open(self.data_name, "w") as data:
                write_csv(self._dataset.table(), data)
        return file.getvalue()

    @property
    def archive_size(self) -> int:
        """About the most that it comes to. Zipped, a number takes little more than a float."""
        return 9 * len(self.frame) * len(self._dataset.columns)

    @lazy
    def _dataset(self) -> Dataset:
        return Dataset(self.problem.examples, self.frame)

    @lazy
    def _sections(self) -> list[Section]:
        problem, case = self.problem, self._clean_case()
        exact, fit = problem.exact, self.fit or exact_fit(problem)
        sections = [
            read_data(self._dataset, self.data_name),
            build_features(self._dataset, case),
            build_design(problem, exact_side(problem)),
            define_cost(problem),
            descend(problem, self.descent),
            solve_exactly(problem),
            show_results(self.descent, exact),
            compare_with_app(problem, self.descent),
        ]
        if isinstance(fit, OneVsAll):
            sections.append(fit_every_class(problem, self._dataset, fit))
        remarks = [ABOUT]
        if case is not None:
            sections.append(predict_case(self.descent, exact, case, self.threshold))
            if isinstance(fit, OneVsAll):
                sections.append(predict_class())
        elif self.case is not None:
            remarks.append("It predicts nothing, as a feature of the case has no usable value.")
        if problem.design.names:  # scikit-learn refuses a design with no columns.
            sections.append(
                check_classes_with_sklearn(problem, fit)
                if isinstance(fit, OneVsAll)
                else check_with_sklearn(problem)
            )
        title = f"{exact.target.kind.capitalize()} regression, by {self.descent.method} and by "
        return [Section(title + exact.method, remarks, _opening(sections)), *sections]

    def _clean_case(self) -> pd.DataFrame | None:
        """The case as a row of the cleaned table, or None if the model cannot predict it."""
        if self.case is None:
            return None
        row = pd.DataFrame([dict(self.case)])
        if not np.isfinite(self.problem.exact.predict(row)[0]):
            return None
        case = cleaned(row, self._dataset.inputs)
        for column in self._dataset.inputs:  # A label that is new is no blank, and is not filled.
            if isinstance(column, Labels) and column.read(row)[0] == Labels.UNSEEN:
                case[column.name] = str(self.case[column.name])
        return case


def _opening(sections: list[Section]) -> str:
    code = "".join(section.code for section in sections)
    for_powers = (line for name, line in OPTIONAL_IMPORTS.items() if f"{name}(" in code)
    return OPENING.format(imports="\n".join(sorted([*IMPORTS, *for_powers])))
