"""Newton's method on many small problems at once.

On a small table a step's time goes to calling NumPy, not to arithmetic, so fifty problems in one
stack take little longer than one. Any that does not settle here is left to the careful form.
"""

from contextlib import suppress

import numpy as np

from ..common.arrays import Mask

MOST_STEPS = 20
# Past this many numbers in one X, the arithmetic takes longer than the calls.
MOST_TOGETHER = 10_000


def newton_together(
    X: np.ndarray, y: np.ndarray, penalty: np.ndarray, theta: np.ndarray, tolerance: float = 1e-7
) -> tuple[np.ndarray, Mask]:
    """Each problem's θ, and whether its last step moved no score by the `tolerance`.

    The last axes are as in the textbook. Any before them count the problems, and are broadcast.
    """
    # With the rows of class 0 negated, a positive score is a right one.
    signed = np.ascontiguousarray(X.mT) * (2 * y[..., None, :] - 1)
    pull = penalty[..., None] * np.eye(theta.shape[-1])
    z, settled = np.vecmat(theta, signed), np.zeros(theta.shape[:-1], dtype=bool)
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        for _ in range(MOST_STEPS):
            doubt = 1 / (1 + np.exp(z))
            gradient = penalty * theta - np.matvec(signed, doubt)
            H = signed * (doubt * (1 - doubt))[..., None, :] @ signed.mT + pull
            theta = theta - np.linalg.solve(H, gradient[..., None])[..., 0]
            before, z = z, np.vecmat(theta, signed)
            settled = np.abs(z - before).max(axis=-1) < tolerance
            if settled.all():
                break
    return theta, settled
