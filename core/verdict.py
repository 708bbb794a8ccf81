"""Whether descent and the exact solution agree, why, and what to change if they do not."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from .common.limits import LONGEST_OFFERED_RUN
from .common.wording import about, count, listing, names, number, quote, round_up
from .solving.agreement import CONVERGED_DIGITS, Yardstick
from .solving.curvature import round_down
from .solving.descending import step_price
from .solving.methods import MOMENTUM
from .solving.model import Descent
from .solving.problem import Problem
from .solving.run import Run
from .solving.separation import OneSided, one_sided_groups

# In cheap steps: a longer run would be cut short before it ended.
DEAREST_OFFERED_RUN = 4_000_000
NARROW, LONG = 300, 500
# Labels are rare if together they hold at most this many rows, or this share of them.
RARE_ROWS, RARE_SHARE = 10, 0.1


@dataclass(frozen=True)
class Fix:
    """One click's worth of change: new values of `fit`'s options, or features to drop."""

    label: str
    options: dict[str, object] = field(default_factory=dict)
    drop: tuple[str, ...] = ()


SCALE = Fix("Turn on scaling", {"scaling": "zscore", "centre": True, "alpha": None})
ACCELERATE = Fix("Use momentum", {"solver": "momentum", "alpha": None, "iterations": None})


@dataclass(frozen=True)
class Verdict:
    """`kind` is 'agree', 'unfinished', 'diverged', 'many' or 'separated'."""

    kind: str
    headline: str
    reason: str
    fixes: tuple[Fix, ...] = ()


def judge(problem: Problem, descent: Descent) -> Verdict:
    run, yardstick = descent.run, problem.bowl.yardstick
    if descent.status == "separated":
        return _separated(problem)
    if descent.status == "diverged":
        return _diverged(problem, run)
    if yardstick is None:
        unscaled = [SCALE] if problem.scaling == "none" and problem.l2 else []
        return Verdict(
            "unfinished",
            "No exact answer to compare with",
            f"The cost is so flat that Newton's method had not settled after {problem.exact.steps}"
            " steps. The numbers below are only where each method stopped.",
            (*unscaled, *more_penalty(problem)),
        )
    if problem.many_solutions:
        return _many_solutions(problem, descent)
    if descent.status == "unfinished":
        return _unfinished(problem, run)
    how = "solved for it" if problem.family.is_quadratic else f"took {problem.exact.steps}"
    return Verdict(
        "agree",
        f"Both methods agree to {int(run.digits)} digits",
        f"The cost has one lowest point. {descent.method.capitalize()} {_arrival(run)};"
        f" {problem.exact.method} {how}.{_zeros(problem, yardstick)}",
    )


def _separated(problem: Problem) -> Verdict:
    examples, penalty = problem.examples, more_penalty(problem)
    ending = (
        " Neither method can finish, and the numbers below are only where each stopped. A penalty "
        "on large weights gives the cost a lowest point."
    )
    if problem.exact.cost * examples.m < math.log(2):
        reason = "A boundary has every row on its right side, so larger weights always cost less."
        return Verdict("separated", "No best fit: the classes separate", reason + ending, penalty)
    if not (groups := one_sided_groups(examples)):
        reason = (
            "One boundary has no row on its wrong side: some are on their right side, and the "
            "others lie exactly on it. Leaning on it harder always costs less."
        )
        return Verdict("separated", "No best fit: some rows separate", reason + ending, penalty)

    classes = examples.target.negative, examples.target.positive
    facts = listing((f"{g} ({count(g.rows, 'row')}, {quote(classes[g.y])})" for g in groups), 4)
    if len(groups) == 1:
        cause, reason = str(groups[0]), f"The rows with {facts} are all of one class."
    else:
        cause = f"each of {len(groups):,} groups"
        reason = f"Within each of these, the rows are all of one class: {facts}."
    reason += " Being ever surer of those rows always costs less, and harms no others."
    fixes = (*_label_fixes(problem, groups), *penalty, *_drop_fix(problem, groups))
    return Verdict("separated", f"No best fit: only one class in {cause}", reason + ending, fixes)


def _label_fixes(problem: Problem, groups: list[OneSided]) -> list[Fix]:
    """Merging or dropping rare labels, where they are the only one-sided groups."""
    examples = problem.examples
    rare = tuple((g.feature, g.label) for g in groups if g.label is not None)
    rows = sum(g.rows for g in groups)
    if len(rare) < len(groups) or rows > min(
        max(RARE_ROWS, RARE_SHARE * examples.m), examples.m / 4
    ):
        return []
    if len(groups) == 1:
        merge = f"Merge {quote(rare[0][1])} into the commonest label"
        drop = f"Leave out its {count(rows, 'row')}"
    else:
        merge, drop = f"Merge these {len(rare)} labels into the commonest", "Leave out their rows"
    return [
        Fix(merge, {"merged_labels": (*examples.merged, *rare)}),
        Fix(drop, {"dropped_labels": (*examples.dropped, *rare)}),
    ]


def _drop_fix(problem: Problem, groups: list[OneSided]) -> list[Fix]:
    return _dropping(problem, list(dict.fromkeys(group.feature for group in groups)))


def _dropping(problem: Problem, features: list[str]) -> list[Fix]:
    if not 0 < len(features) < len(problem.examples.encoder.features):
        return []
    label = quote(features[0]) if len(features) == 1 else count(len(features), "column")
    return [Fix(f"Drop {label}", drop=tuple(features))]


def _arrival(run: Run) -> str:
    if run.arrived is None or run.arrived == run.steps:
        return f"reached it in {count(run.steps, 'step')}"
    return f"reached it by step {run.arrived:,} of {run.steps:,}"


def _zeros(problem: Problem, yardstick: Yardstick) -> str:
    """Two tiny numbers can differ in every digit and still be the same answer."""
    exact = problem.exact
    assert yardstick.sizes is not None
    tiny = np.flatnonzero(np.abs(exact.solution.coefficients) < yardstick.sizes / 10)
    if not len(tiny):
        return ""
    terms = names(exact.names[j] for j in tiny)
    return f" For {terms}, both are as good as zero, so the digits there may differ."


def more_penalty(problem: Problem) -> tuple[Fix, ...]:
    """Its pull is λ/m, so more rows need a larger λ; past m it would flatten the model."""
    m = problem.examples.m
    l2 = float(min(max(round_up(m / 1_000), 10 * problem.l2), m))
    return (_penalty_of(problem, l2),) if l2 > problem.l2 else ()


def _penalty_of(problem: Problem, l2: float) -> Fix:
    return Fix(f"{'Use' if problem.l2 else 'Add'} λ = {number(l2)}", {"l2": l2})


def _better_scaling(problem: Problem) -> list[Fix]:
    """Offered only where it makes the bowl much rounder."""
    if problem.scaling == "zscore" and (problem.centre or problem.design.origin is None):
        return []
    if problem.bowl.curvature.condition < 3 * problem.design.redundancy.condition:
        return []
    return [SCALE if problem.scaling == "none" else replace(SCALE, label="Use centred z-scores")]


def _diverged(problem: Problem, run: Run) -> Verdict:
    curvature = problem.bowl.curvature
    limit = number(round_down(run.method.reach * curvature.limit, 3))
    fixes = (Fix("Use a safe α", {"alpha": None}), *_better_scaling(problem))
    overshoot = f"With α = {number(run.alpha)}, a step jumps over the lowest point"
    if curvature.is_bound:
        reason = f"{overshoot}, so descent cannot settle there."
        return Verdict("diverged", f"Diverged: α below {limit} is safe here", reason, fixes)
    reason = f"{overshoot} and lands at least as high on the other side, so it never settles."
    if run.costs[-1] < run.costs[0]:
        reason += " The cost has fallen so far, but it will not reach the bottom."
    return Verdict("diverged", f"Diverged: α must be below {limit} here", reason, fixes)


def _unfinished(problem: Problem, run: Run) -> Verdict:
    bowl = problem.bowl
    more = max(run.method.steps_for(bowl.steps_needed(run.alpha, run.thetas[-1])), 1)
    reason = f"After {count(run.steps, 'step')} they agree to {count(int(run.digits), 'digit')}; "
    reason += f"{CONVERGED_DIGITS} counts as converged. "
    if run.cut_short:
        reason += "Descent was cut short, to keep the page quick. "
    why, fixes = _why_slow(problem, run, more)

    # The estimate is rougher where the curvature changes on the way, or speed builds up.
    wanted = (
        run.steps + (3 if run.method.remembers else 1.5 if bowl.curvature.is_bound else 1.1) * more
    )
    if wanted <= min(LONGEST_OFFERED_RUN, DEAREST_OFFERED_RUN / step_price(bowl)):
        total = round_up(wanted)
        fixes.insert(0, Fix(f"Run {total:,} steps", {"iterations": total}))
    if _momentum_would_finish(problem, run, more):
        fixes.insert(int(fixes[:1] == [SCALE]), ACCELERATE)
    headline = f"Still on its way: {about(more)} more {'steps' if more > 1 else 'step'}"
    return Verdict("unfinished", headline, reason + why, tuple(fixes) or more_penalty(problem))


def _momentum_would_finish(problem: Problem, run: Run, more: float) -> bool:
    """Offered where the bowl is what slows descent, and not a tiny α or a short run."""
    bowl = problem.bowl
    if run.method is MOMENTUM or min(more, bowl.steps_needed(bowl.curvature.safe_alpha)) < LONG:
        return False
    steps = MOMENTUM.steps_for(bowl.steps_needed(MOMENTUM.safe_alpha(bowl.curvature)))
    return steps <= min(LONGEST_OFFERED_RUN, DEAREST_OFFERED_RUN / step_price(bowl)) / 4


def _why_slow(problem: Problem, run: Run, more: float) -> tuple[str, list[Fix]]:
    curvature, at_minimum = problem.bowl.curvature, problem.bowl.curvature_at_minimum
    scaling, penalty = _better_scaling(problem), list(more_penalty(problem))
    alpha, limit = run.alpha, run.method.reach * curvature.limit
    if alpha < run.method.safe_alpha(curvature) / 3:
        why = f"α is far below its limit of {number(limit, 3)}, so each step is tiny."
        return why, [*scaling, Fix("Use a larger, safe α", {"alpha": None})]
    if alpha > 0.95 * run.method.reach * at_minimum.limit:
        why = "α is so near its limit that each step lands almost as high on the other side."
        return why, [Fix("Use a safe α", {"alpha": None}), *scaling]
    if problem.cost.shrinkage.max() > curvature.values[0] / 2 and curvature.condition > NARROW:
        why = "So large a λ forces a tiny α, and the intercept, which it does not pull, crawls."
        return why, [_penalty_of(problem, float(problem.examples.m))]
    if scaling:
        return (
            "As scaled now, the cost is a long, narrow valley, and descent crawls along it.",
            scaling,
        )
    if curvature.condition > NARROW:
        return (
            f"{_look_alikes(problem)}, so the cost is a narrow valley where descent crawls.",
            penalty,
        )
    if more > 2_000 and at_minimum.values[-1] < curvature.values[-1] / 10:
        why = "Rows that are predicted with confidence stop pulling, so the cost is very flat near"
        return f"{why} its lowest point.", penalty
    return "It only needs more steps.", []


def _look_alikes(problem: Problem) -> str:
    """The terms that make up the flattest direction of the cost."""
    flattest = np.abs(problem.bowl.curvature.directions[-1][int(problem.design.intercept) :])
    terms = [problem.design.names[j] for j in np.flatnonzero(flattest > flattest.max() / 3)]
    if len(terms) < 2 or problem.scaling != "zscore":
        return "Some directions are far steeper than others"
    if len(terms) == 2:
        return f"{names(terms)} carry nearly the same information"
    return f"Each of {names(terms)} nearly follows from other terms"


def _many_solutions(problem: Problem, descent: Descent) -> Verdict:
    design = problem.design
    first, *others = design.redundancy.causes(design.names, design.examples.m)
    reason = "".join(f"Also, {cause}. " for cause in others[:2])
    reason += "So different coefficients give the very same predictions, and none of them is "
    reason += "the answer. The exact side shows the smallest. "
    fixes = [*_drop_redundant(problem), *more_penalty(problem)]
    if descent.status == "converged":
        reason += f"The two sides' predictions agree to {int(descent.run.digits)} digits."
    else:
        on_its_way = _unfinished(problem, descent.run)
        reason += f"Descent is {on_its_way.headline[0].lower()}{on_its_way.headline[1:]}."
        fixes += [fix for fix in on_its_way.fixes if fix not in fixes]
    return Verdict("many", f"Many solutions: {first}", reason, tuple(fixes))


def _drop_redundant(problem: Problem) -> list[Fix]:
    design, encoder = problem.design, problem.examples.encoder
    follows = design.redundancy.follows
    culprits = sorted({encoder.columns[j][0] for j in follows if j < design.terms.n})
    if fixes := _dropping(problem, [encoder.features[j].name for j in culprits]):
        return fixes
    if design.terms.products:
        first_spare = min(follows, default=design.redundancy.rank - design.intercept)
        degree = max(1, len(design.terms.factors[first_spare]) - 1)
        return [Fix(f"Lower the degree to {degree}", {"degree": degree})]
    return []
