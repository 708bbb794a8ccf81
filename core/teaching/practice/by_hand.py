"""Exercises for pencil and paper. They are marked from the rounded numbers that are shown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...common.arrays import Vector
from ...common.wording import number
from ...solving.cost import RowCost
from ...textbook.descent import Evaluate, gradient_descent
from ...textbook.scaling import shift_and_scale
from .exercise import Desk, Exercise, Feedback
from .notation import in_notation, parameter_names
from .rows import ShortRows, short_rows
from .slips import faulty_objectives, faulty_steps, faulty_totals

# Room for rounding to three decimals along the way.
TOLERANCE = 0.002
PRECISION = "Give three decimals."
WEIGHTS = (0.5, 0.3, 0.8, 0.4, 0.7)


@dataclass(frozen=True)
class Lesson:
    """A family's starting b and α, which keep the sums short, and its words."""

    b: float
    alpha: float
    model: str
    losses: str


LESSONS = {
    "linear": Lesson(2.0, 0.1, "{z}", "Half of each error's square"),
    "logistic": Lesson(
        -1.0,
        0.5,
        "g({z}), where g(z) = 1 / (1 + e⁻ᶻ)",
        "The loss is −ln p where y = 1 and −ln(1 − p) where y = 0, for a prediction p. That",
    ),
}


@dataclass(frozen=True, eq=False)
class Sheet:
    """A small cost, a θ to start from, and the words that set them out."""

    lesson: Lesson
    rows: ShortRows
    cost: RowCost
    theta: Vector
    names: list[str]
    setting: str

    @property
    def start(self) -> str:
        first = self.cost.loss.predict(self.cost.X[:1] @ self.theta)
        return f"Start with each row's prediction: the first is {_list(first)}."

    def working(self) -> str:
        f = self.cost.loss.predict(self.cost.X @ self.theta)
        return f"The predictions are {_list(f)}, so the errors are {_list(f - self.cost.y)}."


def cost_by_hand(desk: Desk, *, squared_term: bool = False, l2: float = 0.0) -> Exercise:
    sheet = _sheet(desk, 1, squared_term, l2)
    cost, thetas = sheet.cost, sheet.theta[None]
    J, penalty = cost.values(thetas), cost.penalties(thetas)
    slips = [(slip.advice, total) for slip, total in faulty_totals(cost, J, penalty)]
    for slip, objective, factor in faulty_objectives(cost):
        if factor == 1:
            slips.append((slip.advice, objective.values(thetas)))
    if desk.problem.family.classifies:
        slips.append(("That uses logarithms to base 10. Use ln.", J / np.log(10)))
        slips.append(("The minus sign is missing: a loss is never below 0.", -J))
    each = cost.loss.each(cost.X @ sheet.theta, cost.y)
    losses = sheet.lesson.losses
    working = f"{sheet.working()} {losses} gives {_list(each)}, with mean {number(each.mean(), 5)}."
    if l2:
        working += f" The penalty, λ/2m times the sum of squared weights, adds {_list(penalty)}."
    return Exercise(
        f"{sheet.setting} What is the cost J on these rows? {PRECISION}",
        marker(J, ["J"], _worded(slips, desk, sheet), working, sheet.start),
        sheet.rows.table,
        blanks=("J",),
    )


def step_by_hand(desk: Desk, *, features: int = 1, l2: float = 0.0) -> Exercise:
    sheet = _sheet(desk, features, False, l2)
    cost, alpha = sheet.cost, sheet.lesson.alpha

    def step(evaluate: Evaluate, alpha: float = alpha) -> Vector:
        return next(islice(gradient_descent(evaluate, alpha, sheet.theta), 1, None))[0]

    slips = [(slip.advice, step(evaluate)) for slip, evaluate in faulty_steps(cost, alpha)]
    slips.append(("That goes uphill. Subtract α × the gradient.", step(cost.evaluate, -alpha)))
    gradient = cost.evaluate(sheet.theta)[1]
    slips.append(("That is the gradient. Now subtract α times it from each parameter.", gradient))
    pull = ", plus λ/m × the weight," if l2 else ""
    working = (
        f"{sheet.working()} The gradient is the mean error for {sheet.names[0]}, and the mean of "
        f"error × feature{pull} for a weight: {_list(gradient)}. "
        "Subtract α times each."
    )
    return Exercise(
        f"{sheet.setting} Take one step of gradient descent on these rows, with α = {alpha}. "
        f"Where does it land? {PRECISION}",
        marker(step(cost.evaluate), sheet.names, _worded(slips, desk, sheet), working, sheet.start),
        sheet.rows.table,
        blanks=tuple(sheet.names),
    )


def zscore_by_hand(desk: Desk) -> Exercise:
    rows = short_rows(desk.problem.examples, 1, desk.turn)
    x, mean, sigma = rows.X, rows.X.mean(axis=0), rows.X.std(axis=0)

    def scaled(method: str, sigma: Vector) -> Vector:
        shift, scale = shift_and_scale(method, mean, sigma, lambda: (x.min(axis=0), x.max(axis=0)))
        return (x[-1] - shift) / scale

    slips = [
        ("That σ divides by m − 1. The course's divides by m.", scaled("zscore", x.std(0, ddof=1))),
        ("That divides by the variance. Take its square root.", scaled("zscore", sigma**2)),
        ("That divides by max − min, which is mean normalisation.", scaled("mean", sigma)),
        ("The mean was not subtracted first.", x[-1] / sigma),
    ]
    working = f"The mean is μ = {_list(mean)} and σ = {_list(sigma)}. The z-score is (x − μ) / σ."
    return Exercise(
        f"{rows.legend} Among these rows alone, what is the z-score of the last x? Use the "
        f"population σ, which divides by m. {PRECISION}",
        marker(scaled("zscore", sigma), ["z-score"], slips, working, "Start with the mean."),
        rows.table,
        blanks=("z-score",),
    )


def _sheet(desk: Desk, features: int, squared_term: bool, l2: float) -> Sheet:
    examples = desk.problem.examples
    rows = short_rows(examples, features, desk.turn)
    family, terms = desk.problem.family, rows.names
    lesson, X = LESSONS[family.kind], np.column_stack([np.ones(len(rows.y)), rows.X])
    if squared_term:
        terms, X = [*terms, "x²"], np.column_stack([X, rows.X**2])
    theta = np.array([lesson.b, WEIGHTS[desk.turn % len(WEIGHTS)], -0.2])[: 1 + len(terms)]
    cost = RowCost(family.loss, np.array([0.0, *[l2] * len(terms)]), X, rows.y)

    names = parameter_names(desk.notation, len(theta))
    products = [f"{weight}{term}" for weight, term in zip(names[1:], terms, strict=True)]
    z = " + ".join([*products, "b"] if desk.notation == "wb" else [names[0], *products])
    model = lesson.model.format(z=z)
    penalty = f" The penalty is λ = {number(l2)}." if l2 else ""
    setting = f"{rows.legend}\n\nThe model predicts {model}, with {_equations(names, theta)}."
    return Sheet(lesson, rows, cost, theta, names, setting + penalty)


def _worded(slips: list[tuple[str, Vector]], desk: Desk, sheet: Sheet) -> list[tuple[str, Vector]]:
    return [(in_notation(text, desk.notation, len(sheet.theta)), value) for text, value in slips]


def marker(
    right: Vector, names: list[str], slips: list[tuple[str, Vector]], working: str, start: str
) -> Callable[[Sequence[float]], Feedback]:
    """Marks typed numbers. Each of the `slips` is a hint, with the numbers that call for it.

    Any other mistake is told how to `start`.
    """
    solution = f"{working} So {_equations(names, right)}."

    def judge(answer: Sequence[float]) -> Feedback:
        def near(values: Vector) -> bool:
            return np.allclose(answer, values, rtol=TOLERANCE / 10, atol=TOLERANCE)

        def miss(values: Vector) -> float:
            return float(np.abs(answer - values).max())

        # A slip can land within the tolerance too. It shows by being clearly the nearer.
        if near(right) and miss(right) < TOLERANCE / 2 + min(miss(v) for _, v in slips):
            return Feedback(True, solution)
        causes = dict.fromkeys(advice for advice, values in slips if near(values))
        cause = " Or else: ".join(causes) or f"None of the usual slips gives that. {start}"
        if not causes and np.allclose(answer, right, rtol=0, atol=5 * TOLERANCE):
            cause = "That is close. Keep more decimals along the way."
        return Feedback(False, cause, solution=solution)

    return judge


def _list(values: Iterable[float]) -> str:
    return ", ".join(number(round(float(value), 4), 8) for value in values)


def _equations(names: list[str], values: Vector) -> str:
    return ", ".join(f"{name} = {_list([v])}" for name, v in zip(names, values, strict=True))
