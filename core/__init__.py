"""The maths of Regression Lab, and its table reader.

Data goes one way: bytes → table → examples → design → cost → solver → model.
To read the heart of it, open `textbook`.
"""

from .common.errors import DataError
from .data.engineering import Engineered
from .data.examples import Examples, prepare
from .data.suggestions import suggest
from .design.design import Design
from .reading import ReadOptions, Table, read_table
from .solving.fitting import fit
from .solving.model import Descent, Model
from .solving.one_vs_all import OneVsAll
from .solving.problem import Problem
from .validation import cross_validate

__all__ = [
    "DataError",
    "Descent",
    "Design",
    "Engineered",
    "Examples",
    "Model",
    "OneVsAll",
    "Problem",
    "ReadOptions",
    "Table",
    "cross_validate",
    "fit",
    "prepare",
    "read_table",
    "suggest",
]
