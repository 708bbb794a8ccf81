"""The script's design matrix, and its way back to the data's own units."""

from ..design.design import Design
from .plan import SHIFTING, Plan
from .source import Section, block, bracketed, lines, literal

SCALES = {
    "zscore": "terms.std(axis=0)",
    "mean": "np.ptp(terms, axis=0)",
    "max": "np.abs(terms).max(axis=0)",
    "size": "np.sqrt(np.mean(terms**2, axis=0))",
}
SCALING_WORDS = {
    "zscore": "Each column is scaled to its z-score, (x − μ) / σ, with the population σ.",
    "mean": "Each column is mean-normalised: (x − μ) / (max − min).",
    "max": "Each column is divided by its largest size: x / max|x|.",
    "none": "The columns are not scaled.",
}
MULTIPLY_OUT_ONE = """\
# Multiply out the powers of (x − origin), by the binomial theorem.
c = np.append(b, w)
return np.array([
    sum(c[p] * comb(p, k) * (-origin[0]) ** (p - k) for p in range(k, len(c)))
    for k in range(len(c))
])"""
MULTIPLY_OUT_MANY = """\
# Multiply out each product of (x − origin), one bracket at a time.
total = Counter({(): b})
for product, weight in zip(products, w):
    parts = {(): weight}
    for j in product:
        grown = Counter()
        for term, value in parts.items():
            grown[(*term, j)] += value
            grown[term] -= value * origin[j]
        parts = grown
    total.update(parts)
return np.array([total[term] for term in [(), *products]])"""


def design_imports(plan: Plan) -> list[str]:
    centred = "origin" in plan.steps
    if not plan.has_powers or plan.problem.design.terms.n == 1:
        return ["from math import comb"] * centred
    return ["from collections import Counter"] * centred + [
        "from itertools import combinations_with_replacement"
    ]


def build_design(plan: Plan) -> Section:
    problem = plan.problem
    explanation = lines(
        plan.has_powers and f"Numbers are raised to each power up to {problem.design.degree}.",
        plan.has_powers and len(problem.design.terms.numeric) > 1 and "Cross terms come too.",
        problem.basis.origin is not None
        and "Centring x first keeps its powers from looking alike.",
        SCALING_WORDS[problem.scaling],
        "A column of ones stands first, so θ holds b and then each w."
        if plan.intercept
        else "There is no intercept, so nothing is subtracted, and θ holds only the weights w.",
    )
    terms = _terms(plan, "table")
    if "shift" in plan.steps:
        terms = f"({terms} - shift)"
    if "scale" in plan.steps:
        terms += " / scale"
    design = block(
        f"def design(table{_defaults(plan)}):",
        f"columns = {terms}",
        "return np.column_stack([np.ones(len(table)), columns])"
        if plan.intercept
        else "return columns",
    )
    parts = (
        _powers(problem.design) if plan.has_powers else "",
        _measure(plan, problem.working_design, problem.scaling),
        design,
        "X = design(data)",
    )
    return Section("Build the design matrix", explanation, "\n\n\n".join(filter(None, parts)))


def standard_basis(plan: Plan) -> str:
    """Code for the basis in which the app solves exactly when λ = 0."""
    scaling = "zscore" if plan.intercept else "size"
    measured = block(
        "def standard_basis():",
        _measure(plan, plan.problem.design, scaling),
        bracketed("return {", (f'"{name}": {name}' for name in plan.steps), "}"),
    )
    return f"{measured}\n\n\nstandard = standard_basis()\nX_exact = design(data, **standard)\n"


def own_units(plan: Plan) -> str:
    unscaled = " / scale" * ("scale" in plan.steps)
    opening = f"def own_units(theta{_defaults(plan)}):"
    if not plan.intercept or not plan.steps:
        return block(opening, f"return theta{unscaled}")
    if "origin" not in plan.steps:
        ending = "return np.append(b, w)"
    else:
        ending = MULTIPLY_OUT_ONE if plan.problem.design.terms.n == 1 else MULTIPLY_OUT_MANY
    shifted = " - w @ shift" * ("shift" in plan.steps)
    return block(opening, f"w = theta[1:]{unscaled}", f"b = theta[0]{shifted}", ending)


def term_names(plan: Plan) -> str:
    return bracketed("names = [", map(literal, plan.problem.exact.names), "]")


def has_constant(design: Design) -> bool:
    return not design.summary.sigma[:-1].all()


def _defaults(plan: Plan) -> str:
    """With two bases, functions take either, and descent's is the default."""
    return "".join(f", {name}={name}" for name in plan.steps if plan.second_basis)


def _terms(plan: Plan, table: str) -> str:
    x = f"features({table})" + " - origin" * ("origin" in plan.steps)
    return f"powers({x})" if plan.has_powers else x


def _powers(design: Design) -> str:
    terms = design.terms
    if terms.n == 1:
        return block("def powers(x):", f"return x ** np.arange(1, {terms.degree + 1})")
    return lines(
        "# Each term is a product of columns: (0, 0, 1) is x₁²x₂.",
        f"products = [(j,) for j in range({terms.n})]",
        block(
            f"for power in range(2, {terms.degree + 1}):",
            f"products += combinations_with_replacement({list(terms.numeric)}, power)",
        ),
        "\n",
        block(
            "def powers(x):",
            "return np.column_stack([x[:, product].prod(axis=1) for product in products])",
        ),
    )


def _measure(plan: Plan, design: Design, scaling: str) -> str:
    """Code that sets each of the plan's steps. One that this basis lacks changes nothing."""
    terms, scaled = design.terms, scaling in SCALES
    constant = has_constant(design)
    shifted = plan.intercept and scaling in SHIFTING
    dummies = [j for j in range(terms.n) if j not in terms.numeric]
    centred = design.origin is not None
    return lines(
        centred and f"origin = {_mean('features(data)', constant)}",
        centred
        and bool(dummies)
        and f"origin[{dummies}] = 0  # These get no powers, so are not centred.",
        not centred and "origin" in plan.steps and f"origin = np.zeros({terms.n})",
        scaled and f"terms = {_terms(plan, 'data')}",
        shifted and f"shift = {_mean('terms', constant)}",
        not shifted and "shift" in plan.steps and f"shift = np.zeros({len(terms)})",
        scaled and f"scale = {SCALES[scaling]}",
        scaled and constant and _spare_constants(scaling),
        not scaled and "scale" in plan.steps and "scale = 1",
    )


def _mean(matrix: str, constant: bool) -> str:
    """The mean of a constant column can be off by a rounding, unless it is clipped."""
    clipped = f".clip({matrix}.min(axis=0), {matrix}.max(axis=0))" * constant
    return f"{matrix}.mean(axis=0){clipped}"


def _spare_constants(scaling: str) -> str:
    flat = "np.ptp(terms, axis=0)" if scaling == "zscore" else "scale"
    return f"scale[{flat} == 0] = 1  # A constant column may leave nothing to divide by."
