"""The script's design matrix, and its way back to the data's own units."""

from ..solving.problem import Problem
from ..textbook.scaling import shift_and_scale
from .source import Section, blocks, literal, source_of

POWERS = """
# Each term is a product of features: (0, 0, 1) is x₁²x₂.
products = [(j,) for j in range({n})]
for power in range(2, {degree} + 1):
    products += combinations_with_replacement({numeric}, power)


def powers(x):
    return np.column_stack([x[:, product].prod(axis=1) for product in products])
"""
BASIS = '''
class Basis:
    """From rows to the design matrix under one scaling, and from θ back to the data's units."""

    def __init__(self, scaling):
        terms = self.terms(data)
        least, greatest = terms.min(axis=0), terms.max(axis=0)
        mean = terms.mean(axis=0).clip(least, greatest)  # So that a constant's σ is exactly 0.
        sigma = np.sqrt(np.mean((terms - mean) ** 2, axis=0))
        self.shift, self.scale = shift_and_scale(scaling, mean, sigma, lambda: (least, greatest))

    def terms(self, table):
        return {terms}
'''
WITH_INTERCEPT = """
    def design(self, table):
        scaled = (self.terms(table) - self.shift) / self.scale
        return np.column_stack([np.ones(len(table)), scaled])

    def own_units(self, theta):
        w = theta[1:] / self.scale
        return np.append(theta[0] - w @ self.shift, w)
"""
WITHOUT_INTERCEPT = """
    def design(self, table):
        return self.terms(table) / self.scale

    def own_units(self, theta):
        return theta / self.scale
"""
CENTRED = '''
class CentredBasis(Basis):
    """Takes powers of x − mean, which keeps them from looking alike."""

    x = features(data)
    origin = np.zeros(x.shape[1])
    origin[{numeric}] = x.mean(axis=0).clip(x.min(axis=0), x.max(axis=0))[{numeric}]

    def terms(self, table):
        return powers(features(table) - self.origin)

    def own_units(self, theta):
        """Multiply out each product of (x − origin), one bracket at a time."""
        total = Counter()
        for product, weight in zip([(), *products], super().own_units(theta)):
            parts = {{(): weight}}
            for j in product:
                grown = Counter()
                for term, value in parts.items():
                    grown[(*term, j)] += value
                    grown[term] -= value * self.origin[j]
                parts = grown
            total.update(parts)
        return np.array([total[term] for term in [(), *products]])
'''


def build_design(problem: Problem, exact: Problem) -> Section:
    """`exact` is the problem as the exact side scales it."""
    terms, parts, remarks = problem.design.terms, [source_of(shift_and_scale)], []
    numeric = list(terms.numeric)
    if terms.products:
        remarks.append(f"The terms are all products of up to {terms.degree} numeric features.")
        parts.append(POWERS.format(n=terms.n, degree=terms.degree, numeric=numeric))
    basis = BASIS.format(terms="powers(features(table))" if terms.products else "features(table)")
    if problem.design.intercept:
        remarks.append("A column of ones stands first, so θ holds b and then each w.")
        parts.append(basis + WITH_INTERCEPT)
    else:
        remarks.append("There is no intercept, so nothing is subtracted, and θ holds only w.")
        parts.append(basis + WITHOUT_INTERCEPT)
    if _is_centred(problem) or _is_centred(exact):
        parts.append(CENTRED.format(numeric=numeric))
    ending = f"basis = {basis_of(problem)}\nX = basis.design(data)"
    return Section("Build the design matrix", remarks, blocks(*parts, ending))


def basis_of(problem: Problem) -> str:
    return f"{'CentredBasis' if _is_centred(problem) else 'Basis'}({literal(problem.scaling)})"


def _is_centred(problem: Problem) -> bool:
    return problem.working_design.origin is not None
