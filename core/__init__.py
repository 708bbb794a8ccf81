"""The maths of Regression Lab, and its table reader.

Data goes one way: bytes → table → examples → design → cost → solver → model.
To read the heart of it, open losses.py, cost.py, descent.py and normal_equation.py.
"""

from .common.errors import DataError
from .data.engineering import Engineered
from .data.examples import Examples, prepare
from .design.design import Design
from .reading import ReadOptions, Table, read_table
from .solving.fitting import fit
from .solving.model import Model
from .solving.problem import Problem

__all__ = [
    "DataError",
    "Design",
    "Engineered",
    "Examples",
    "Model",
    "Problem",
    "ReadOptions",
    "Table",
    "fit",
    "prepare",
    "read_table",
]
