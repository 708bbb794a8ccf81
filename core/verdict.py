"""Whether descent and the exact solution agree, why, and what to change if they do not."""

from dataclasses import dataclass, field, replace

import numpy as np

from .common.wording import about, count, names, number, quote, round_up
from .solving.agreement import CONVERGED_DIGITS
from .solving.curvature import round_down
from .solving.model import Model
from .solving.problem import Problem
from .solving.run import Run

LONGEST_OFFERED_RUN = 1_000_000


@dataclass(frozen=True)
class Fix:
    """One click's worth of change: new values of `fit`'s options, or features to drop."""

    label: str
    options: dict[str, object] = field(default_factory=dict)
    drop: tuple[str, ...] = ()


SCALE = Fix("Turn on scaling", {"scaling": "zscore", "centre": True, "alpha": None})


@dataclass(frozen=True)
class Verdict:
    """`kind` is 'agree', 'unfinished', 'diverged', 'many' or 'separated'."""

    kind: str
    headline: str
    reason: str
    fixes: tuple[Fix, ...] = ()


def judge(problem: Problem, descent: Model) -> Verdict:
    run = descent.run
    assert run is not None
    if descent.status == "separated":
        return Verdict(
            "separated",
            "No best fit: the classes separate",
            "Some boundary has no example on its wrong side, so larger weights always lower the "
            "cost and neither method can finish. The numbers below are only where each stopped. "
            "A penalty on large weights gives the cost a lowest point.",
            (_add_penalty(problem),),
        )
    if descent.status == "diverged":
        return _diverged(problem, run)
    if problem.exact.status != "converged":
        return Verdict(
            "unfinished",
            "No exact answer to compare with",
            "The classes so nearly separate that Newton's method did not settle either.",
            (*[SCALE] * (problem.scaling == "none" and problem.l2 > 0), _add_penalty(problem)),
        )
    if problem.many_solutions:
        return _many_solutions(problem, descent, run)
    if descent.status == "unfinished":
        return _unfinished(problem, run)
    exact = (
        "the normal equation solved for it"
        if problem.is_linear
        else f"Newton's method took {problem.exact.steps}"
    )
    return Verdict(
        "agree",
        f"Both methods agree to {int(run.digits)} digits",
        f"The cost has one lowest point. Gradient descent {_arrival(run)};"
        f" {exact}.{_zeros(problem)}",
    )


def _arrival(run: Run) -> str:
    if run.arrived is None or run.arrived == run.steps:
        return f"reached it in {count(run.steps, 'step')}"
    return f"reached it by step {run.arrived:,} of {run.steps:,}"


def _zeros(problem: Problem) -> str:
    """Two tiny numbers can differ in every digit and still be the same answer."""
    yardstick, exact = problem.yardstick, problem.exact
    assert yardstick is not None and yardstick.sizes is not None
    tiny = np.flatnonzero(np.abs(exact.solution.coefficients) < yardstick.sizes / 10)
    if not len(tiny):
        return ""
    terms = names(exact.names[j] for j in tiny)
    return f" For {terms}, both are as good as zero, so the digits there may differ."


def _add_penalty(problem: Problem) -> Fix:
    """Its pull is λ/m, so more rows need a larger λ; past m it would flatten the model."""
    m = problem.examples.m
    l2 = float(min(max(round_up(m / 1_000), 10 * problem.l2), m))
    return Fix(f"{'Use' if problem.l2 else 'Add'} λ = {number(l2)}", {"l2": l2})


def _better_scaling(problem: Problem) -> list[Fix]:
    """Offered only where it makes the bowl much rounder."""
    if problem.scaling == "zscore" and (problem.centre or problem.design.degree == 1):
        return []
    if problem.curvature.condition < 3 * problem.design.redundancy.condition:
        return []
    return [SCALE if problem.scaling == "none" else replace(SCALE, label="Use centred z-scores")]


def _diverged(problem: Problem, run: Run) -> Verdict:
    limit = number(round_down(problem.curvature.limit, 3))
    fixes = (Fix("Use a safe α", {"alpha": None}), *_better_scaling(problem))
    overshoot = f"With α = {number(run.alpha)}, a step jumps over the lowest point"
    if not problem.is_linear:
        reason = f"{overshoot}, so the cost bounces up and down instead of settling."
        return Verdict("diverged", f"Diverged: α below {limit} is safe here", reason, fixes)
    reason = f"{overshoot} and lands at least as high on the other side, so the error only grows."
    if run.costs[-1] < run.costs[0]:
        reason += " The cost has fallen so far, but more steps will drive it up."
    return Verdict("diverged", f"Diverged: α must be below {limit} here", reason, fixes)


def _unfinished(problem: Problem, run: Run) -> Verdict:
    more = problem.steps_needed(run.alpha, run.thetas[-1])
    curvature, fixes = problem.curvature, _better_scaling(problem)
    reason = f"After {count(run.steps, 'step')} they agree to {count(int(run.digits), 'digit')}; "
    reason += f"{CONVERGED_DIGITS} counts as converged. "
    if run.cut_short:
        reason += "Descent was cut short, to keep the page quick. "

    if run.alpha < curvature.safe_alpha / 3:
        reason += f"α is far below its limit of {number(curvature.limit, 3)}, so each step is tiny."
        fixes.append(Fix("Use a larger, safe α", {"alpha": None}))
    elif problem.cost.penalty.max() > curvature.values[0] / 2 and curvature.condition > 300:
        reason += "So large a λ forces a tiny α, and the intercept, which it does not pull, crawls."
        fixes = [_add_penalty(problem)]
    elif fixes:
        reason += "As scaled now, the cost is a long, narrow valley, and descent crawls along it."
    elif curvature.condition > 300:
        reason += f"{_look_alikes(problem)}, so the cost is a narrow valley where descent crawls."
        fixes.append(_add_penalty(problem))
    elif not problem.is_linear and more > 2_000:
        reason += "The classes nearly separate, so the cost is very flat near its lowest point."
        fixes.append(_add_penalty(problem))
    else:
        reason += "It only needs more steps."

    if run.steps + more <= LONGEST_OFFERED_RUN and not run.cut_short:
        total = round_up(run.steps + (1.1 if problem.is_linear else 1.5) * more)
        fixes.insert(0, Fix(f"Run {total:,} steps", {"iterations": total}))
    elif not fixes:
        fixes.append(_add_penalty(problem))
    headline = f"Still on its way: {about(more)} more step{'s' * (more > 1)}"
    return Verdict("unfinished", headline, reason, tuple(fixes))


def _look_alikes(problem: Problem) -> str:
    """The terms that make up the flattest direction of the cost."""
    flattest = np.abs(problem.curvature.directions[-1][int(problem.design.intercept) :])
    terms = [problem.design.names[j] for j in np.flatnonzero(flattest > flattest.max() / 3)]
    if len(terms) < 2 or problem.scaling != "zscore":
        return "Some directions are far steeper than others"
    return f"{names(terms)} carry nearly the same information"


def _many_solutions(problem: Problem, descent: Model, run: Run) -> Verdict:
    design = problem.design
    first, *others = design.redundancy.causes(design.names, design.examples.m)
    reason = "".join(f"Also, {cause}. " for cause in others[:2])
    reason += "So different coefficients give the very same predictions, and none of them is "
    reason += "the answer. The exact side shows the smallest. "
    fixes = [*_drop_redundant(problem), _add_penalty(problem)]
    if descent.status == "converged":
        reason += f"The two sides' predictions agree to {int(run.digits)} digits."
    else:
        on_its_way = _unfinished(problem, run)
        reason += f"Descent is {on_its_way.headline[0].lower()}{on_its_way.headline[1:]}."
        fixes += [fix for fix in on_its_way.fixes if fix not in fixes]
    return Verdict("many", f"Many solutions: {first}", reason, tuple(fixes))


def _drop_redundant(problem: Problem) -> list[Fix]:
    design, encoder = problem.design, problem.examples.encoder
    follows = design.redundancy.follows
    culprits = {encoder.columns[j][0] for j in follows if j < design.terms.n}
    if culprits and len(culprits) < len(encoder.features):
        dropped = tuple(encoder.features[j].name for j in sorted(culprits))
        label = quote(dropped[0]) if len(dropped) == 1 else count(len(dropped), "column")
        return [Fix(f"Drop {label}", drop=dropped)]
    if design.degree > 1:
        rank = design.redundancy.rank
        first_spare = min(follows, default=rank - design.intercept)
        degree = max(1, len(design.terms.factors[first_spare]) - 1)
        return [Fix(f"Lower the degree to {degree}", {"degree": degree})]
    return []
