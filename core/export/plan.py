"""How much care the script needs. An easy fit gets the textbook's formulas, and nothing more."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import EPSILON
from ..common.lazy import lazy
from ..solving.problem import Problem

# Beyond this condition of XᵀX, solving with it would cost digits that the script prints.
WORST_TEXTBOOK_CONDITION = 1e8
# The scalings that subtract the mean.
SHIFTING = ("zscore", "mean")


@dataclass(frozen=True, eq=False)
class Plan:
    problem: Problem

    @property
    def intercept(self) -> bool:
        return self.problem.design.intercept

    @property
    def penalised(self) -> bool:
        return self.problem.l2 > 0

    @property
    def has_powers(self) -> bool:
        return bool(self.problem.design.terms.products)

    @property
    def separated(self) -> bool:
        return self.problem.exact.status == "separated"

    @lazy
    def _delicate_for_descent(self) -> bool:
        return bool(self.problem.bowl.curvature.condition > WORST_TEXTBOOK_CONDITION)

    @lazy
    def second_basis(self) -> bool:
        """Whether the exact side needs the app's standard basis, because descent's will not do."""
        problem = self.problem
        standard = (
            self.intercept
            and problem.scaling == "zscore"
            and problem.working_design is problem.design
        )
        needed = problem.many_solutions or self._delicate_for_descent
        return needed and not standard and not self.penalised

    @property
    def delicate(self) -> bool:
        """Whether the exact side must avoid forming XᵀX."""
        if self.second_basis:
            return bool(self.problem.design.redundancy.condition > WORST_TEXTBOOK_CONDITION)
        return self._delicate_for_descent

    @lazy
    def steps(self) -> list[str]:
        """Which of `origin`, `shift` and `scale` the script's design matrix uses."""
        problem, second = self.problem, self.second_basis
        used = {
            "origin": (problem.design if second else problem.working_design).origin is not None,
            "shift": self.intercept and (second or problem.scaling in SHIFTING),
            "scale": second or problem.scaling != "none",
        }
        return [name for name, is_used in used.items() if is_used]

    @lazy
    def cutoff(self) -> str:
        """A relative size that parts the design's real singular values from its rounding."""
        design = self.problem.design
        singular = np.linalg.svd(design.summary.reduced(design.standard)[0], compute_uv=False)
        relative = np.append(singular / singular[0], 0)
        real, rounding = relative[design.redundancy.rank - 1 :][:2]
        return f"{np.sqrt(real * max(rounding, EPSILON)):.0e}"

    @property
    def exact_X(self) -> str:
        """The script's name for the design matrix of the exact side."""
        return "X_exact" if self.second_basis else "X"

    @property
    def exact_basis(self) -> str:
        """The extra argument that puts a call in the exact side's basis."""
        return ", **standard" if self.second_basis else ""
