"""The scaled terms that θ multiplies, and the way back to the data's own units."""

from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Matrix, Tall, Unbuilt, Vector, in_blocks
from .terms import Terms

# A column this many spreads from zero loses digits unless its shift is subtracted first.
FAR_FROM_ZERO = 100


@dataclass(frozen=True, eq=False)
class Basis:
    """Column j of the design matrix is (term j of (x − origin) − shift) / scale.

    With an intercept, a column of ones stands first, so θ = (b, w₁, w₂, …).
    """

    terms: Terms
    origin: Vector | None
    shift: Vector
    scale: Vector
    intercept: bool

    @property
    def size(self) -> int:
        return self.intercept + len(self.scale)

    def design(self, expanded: Matrix) -> Matrix:
        """The design matrix for rows whose terms are already `expanded`."""
        design = np.empty((len(expanded), self.size), order="F")

        def write(block: slice) -> None:
            design[block, : int(self.intercept)] = 1
            scaled = design[block, int(self.intercept) :]
            scaled[:] = expanded[block]
            scaled -= self.shift
            scaled /= self.scale

        in_blocks(write, design.shape, most_rows=4_096)
        return design

    def rows(self, X: Matrix) -> Matrix:
        """The design matrix for these rows of X."""
        return self.design(self.terms.expand(X, self.origin))

    def near_zero(self, expanded: Tall) -> tuple[Tall, "Basis"]:
        """The same scaled terms, from rows so near zero that θ can be scaled in their place."""
        if (np.abs(self.shift) <= FAR_FROM_ZERO * self.scale).all():
            return expanded, self
        shifted = Unbuilt((len(expanded), len(self.shift)), lambda b: expanded[b] - self.shift)
        return shifted, replace(self, shift=0 * self.shift)

    def combine(self, expanded: Tall, theta: Vector) -> Vector:
        """z = w·x + b for each row, without building the design matrix."""
        expanded, basis = self.near_zero(expanded)
        unscaled = basis.unscale(theta)
        z = expanded @ unscaled[int(self.intercept) :]
        z += unscaled[0] if self.intercept else 0
        return z

    def scores(self, X: Matrix, theta: Vector) -> Vector:
        """z for these rows of X."""
        return self.combine(self.terms.expand(X, self.origin), theta)

    def unscale(self, theta: np.ndarray) -> np.ndarray:
        """Undo the scaling: w = w′ / scale, and b = b′ − Σ w · shift. θ is the last axis."""
        if not self.intercept:
            return theta / self.scale
        w = theta[..., 1:] / self.scale
        return np.concatenate([theta[..., :1] - w @ self.shift[:, None], w], axis=-1)

    def rescale(self, unscaled: Vector) -> Vector:
        """The reverse of `unscale`, where there is an intercept."""
        return np.append(unscaled[0] + unscaled[1:] @ self.shift, unscaled[1:] * self.scale)

    def own_units(self, theta: np.ndarray) -> np.ndarray:
        """The coefficients of the raw terms 1, x, x², …"""
        unscaled = self.unscale(theta)
        return unscaled if self.origin is None else self.terms.multiply_out(unscaled, self.origin)

    def reach(self, theta: Vector) -> Vector:
        """How large `own_units(theta)` would be if nothing in it cancelled."""
        origin = None if self.origin is None else -np.abs(self.origin)
        return replace(self, origin=origin, shift=-np.abs(self.shift)).own_units(np.abs(theta))

    def express(self, theta: np.ndarray, other: "Basis") -> np.ndarray:
        """The θ that gives the same model here as `theta` gives in the `other` basis."""
        if other is self:
            return theta.copy()
        if not self.intercept:
            return theta / other.scale * self.scale
        if self.origin is other.origin:
            b, w, shift = theta[..., :1], theta[..., 1:] / other.scale, self.shift - other.shift
        else:
            here, there = (0 if basis.origin is None else basis.origin for basis in (self, other))
            moved = self.terms.multiply_out(other.unscale(theta), np.subtract(there, here))
            b, w, shift = moved[..., :1], moved[..., 1:], self.shift
        return np.concatenate([b + w @ shift[:, None], w * self.scale], axis=-1)
