"""One cost to minimise, and both ways of doing so."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Vector
from ..common.errors import DataError
from ..common.lazy import lazy
from ..common.limits import check_alpha, check_iterations, check_penalty
from ..common.wording import listing, names, quote
from ..data.encoding import Encoder
from ..data.examples import Examples
from ..data.target import Target
from ..design.basis import Basis
from ..design.design import Design
from ..textbook.scaling import SCALINGS
from .bowl import Bowl
from .cost import Cost
from .descending import PATIENCE, descend
from .exact import solve
from .family import Family, family_of
from .methods import PLAIN, Method
from .model import Descent, Model
from .run import Progress
from .separation import one_sided_groups
from .solution import Solution


@dataclass(frozen=True, eq=False)
class Problem:
    """A design, with the scaling that descent works in and the penalty λ on those weights."""

    design: Design
    scaling: str = "zscore"
    centre: bool = True
    l2: float = 0.0

    def __post_init__(self) -> None:
        if self.scaling not in SCALINGS:
            raise DataError(f"The scalings are {names(SCALINGS)}, not {quote(self.scaling)}.")
        check_penalty(self.l2)

    @property
    def examples(self) -> Examples:
        return self.design.examples

    @property
    def family(self) -> Family:
        return family_of(self.examples.target)

    @property
    def many_solutions(self) -> bool:
        return not self.l2 and self.design.redundancy.found

    def on(self, examples: Examples) -> "Problem":
        """The same settings on other examples."""
        return replace(self, design=Design(examples, self.design.degree, self.design.intercept))

    def at(self, degree: int, l2: float) -> "Problem":
        """The same examples and scaling, with another degree and λ."""
        same = degree == self.design.degree
        design = self.design if same else Design(self.examples, degree, self.design.intercept)
        return replace(self, design=design, l2=l2)

    def per_class(self) -> Iterator["Problem"]:
        """One problem for each class, if it is one against all; or else only itself."""
        for design in self.design.per_class():
            yield self if design is self.design else replace(self, design=design)

    @property
    def working_design(self) -> Design:
        """Powers of centred x when scaling, unless the course's order is asked for."""
        return self.design if self.centre and self.scaling != "none" else self.design.uncentred

    @lazy
    def basis(self) -> Basis:
        return self.working_design.basis(self.scaling)

    @property
    def penalised_basis(self) -> Basis:
        """The basis whose weights λ acts on. With no λ any will do, so none is built for it."""
        return self.basis if self.l2 else self.design.safest

    @lazy
    def cost(self) -> Cost:
        return self.family.cost(self.working_design, self.basis, self.l2)

    @lazy
    def exact(self) -> Model:
        with np.errstate(all="ignore"):
            solution = solve(self.design, self.penalised_basis, self.l2)
        return Model(solution, *self._about(solution))

    @lazy
    def optimum(self) -> Vector:
        """The exact solution, as descent's θ."""
        exact = self.exact.solution
        if self.basis.origin is None and exact.basis.origin is not None:
            return self.basis.rescale(exact.coefficients)  # Multiplying out again would cancel.
        return self.basis.express(exact.theta, exact.basis)

    @lazy
    def bowl(self) -> Bowl:
        exact = self.exact.solution
        return Bowl(self.design, self.working_design, self.basis, self.cost, exact, self.optimum)

    def descend(
        self,
        alpha: float | None = None,
        iterations: int | None = None,
        *,
        method: Method = PLAIN,
        start: Vector | None = None,
        patience: int = PATIENCE,
        progress: Progress | None = None,
    ) -> Descent:
        """Run gradient descent: for `iterations` steps, or else until it converges."""
        check_alpha(alpha)
        check_iterations(iterations)
        solution, run = descend(self.bowl, method, alpha, iterations, start, patience, progress)
        return Descent(solution, *self._about(solution), run)

    def scores(self, model: Model) -> Vector:
        """A model's z on every training row."""
        basis, theta = model.solution.basis, model.solution.theta
        if basis.origin is self.design.origin:
            return basis.combine(self.design.expanded, theta)
        return model.scores(self.examples.values)

    def _about(self, solution: Solution) -> tuple[Encoder, Target, int, tuple[str, ...]]:
        examples, notes = self.examples, self.design.notes()
        if solution.status == "separated":
            notes.append(_no_minimum(examples))
        return examples.encoder, examples.target, examples.m, tuple(notes)


def _no_minimum(examples: Examples) -> str:
    if groups := one_sided_groups(examples):
        cause = f"Rows with {listing(map(str, groups))} do not vary in class"
    else:
        cause = "Some boundary has no row on its wrong side"
    return f"{cause}. With such a separation no weights are best. Add a penalty λ."
