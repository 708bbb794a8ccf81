"""For columns that follow from others, or nearly do, so that XᵀX has no usable inverse.

Both functions first give every column a length of 1, so that its units do not count against it.
"""

import numpy as np

from ..common.arrays import Matrix, Vector


def least_squares(X: Matrix, y: Vector, penalty: Vector) -> Vector:
    """The normal equation's answer, without forming XᵀX. Of equally good θ, the shortest."""
    # The penalty is the squared error of extra rows, each asking one weight to be 0.
    rows = np.vstack([np.diag(np.sqrt(penalty)), X])
    targets = np.append(np.zeros(len(penalty)), y)
    lengths = column_lengths(rows)
    return np.linalg.lstsq(rows / lengths, targets, rcond=1e-12)[0] / lengths


def useful_directions(X: Matrix) -> Matrix:
    """Columns D, along which θ changes the predictions. XD has no two columns alike.

    Fit XD in place of X, and D times that fit is θ.
    """
    lengths = column_lengths(X)
    _, stretch, directions = np.linalg.svd(X / lengths, full_matrices=False)
    useful = stretch > 1e-12 * stretch[0]
    return (directions[useful] / lengths).T / stretch[useful]


def column_lengths(X: Matrix) -> Vector:
    """A column of zeros counts as endless, so that dividing by this gives it no weight."""
    lengths = np.hypot.reduce(X, axis=0)
    return np.where(lengths > 0, lengths, np.inf)
