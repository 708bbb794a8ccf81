"""The maths of Regression Lab, and its table reader.

Data goes one way: bytes → table → examples → design → cost → solver → model.
To read the heart of it, open losses.py, cost.py, descent.py and normal_equation.py.
"""

from .design import Design
from .engineering import Engineered
from .errors import DataError
from .examples import Examples, prepare
from .fitting import fit
from .model import Model
from .problem import Problem
from .reading import ReadOptions, Table, read_table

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
