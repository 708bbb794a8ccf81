"""The quick ways through long tables end where slow and exact arithmetic does."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

import core
from core.common import arrays
from core.inference import Uncertainty

M = 30_000


def drawn(random, z):
    return (z + random.logistic(size=len(z)) > 0).astype(float)


def awkward(random, shape):
    X = random.normal(size=(M, 6))
    y = drawn(random, X[:, 0] - X[:, 1])
    match shape:
        case "rare class":
            y = drawn(random, X[:, 0] - 7)
        case "heavy tails":
            X = random.standard_t(1.5, size=X.shape)
            y = drawn(random, X[:, 0] - X[:, 1])
        case "sorted":
            X, y = X[np.argsort(y)], np.sort(y)
        case "sampled rows mislead":
            y = drawn(random, np.where(np.arange(M) % 11, 9, -9) * X[:, 0])
        case "rare dummies":
            X[:, 2:] = random.random((M, 4)) < 1e-3
        case "nearly separate":
            y = drawn(random, 100 * X[:, 0])
        case "offset":
            X += [0, 50, 1e3, 1e5, 0, 0]
        case "past single precision":
            X *= [1e30, 1e-30, 1, 1, 1, 1]
        case "wide and short":
            X = random.normal(size=(900, 60))
            y = drawn(random, X[:, :9].sum(axis=1))
    return X, y


@pytest.mark.parametrize("most_kept", [0, arrays.MOST_KEPT_CELLS])
@pytest.mark.parametrize("l2", [0, 2])
@pytest.mark.parametrize(
    "shape",
    [
        "rare class", "heavy tails", "sorted", "sampled rows mislead", "rare dummies",
        "nearly separate", "offset", "past single precision", "wide and short",
    ],
)  # fmt: skip
def test_a_true_newton_step_has_nothing_left_to_do(random, monkeypatch, shape, l2, most_kept):
    monkeypatch.setattr(arrays, "MOST_KEPT_CELLS", most_kept)
    X, y = awkward(random, shape)
    model = core.fit(X, y, "logistic", l2=l2)
    Z = np.column_stack([np.ones(len(y)), (X - X.mean(axis=0)) / X.std(axis=0)])
    b, w = model.coefficients.iloc[0], model.coefficients.to_numpy()[1:]
    theta = np.append(b + w @ X.mean(axis=0), w * X.std(axis=0))
    f, penalty = expit(Z @ theta), np.append(0, np.full(len(w), l2))
    H = Z.T * (f * (1 - f)) @ Z + np.diag(penalty)
    step = np.linalg.solve(H, (f - y) @ Z + penalty * theta)
    assert model.status == "converged"
    assert np.abs(step).max() < 1e-11 * np.abs(theta).max()


@pytest.mark.parametrize("sureness", [0, 10, 20, 40])
def test_one_row_with_a_column_of_its_own_separates_however_sure_it_is(random, sureness):
    x = np.append(sureness, random.normal(size=M))
    y = np.append(1, drawn(random, x[1:]))
    assert (
        core.fit(np.column_stack([x, np.arange(M + 1) == 0]), y, "logistic").status == "separated"
    )


@pytest.mark.parametrize(("offset", "level"), [(0, 5), (40, 5), (0, 1e11)])
@pytest.mark.parametrize("apart", [0.3, 3e-2, 1e-2, 1e-4])
def test_correlated_columns_keep_their_digits(random, apart, offset, level):
    X = random.normal(size=(4_000, 1)) + apart * random.normal(size=(4_000, 4)) + offset
    y = X @ [1, -2, 3, 4] + level + random.normal(size=len(X))
    rows = np.vectorize(Fraction)(np.column_stack([np.ones(len(y)), X, y]))
    with mpmath.workdps(60):
        sums = mpmath.matrix(
            [[mpmath.mpf(s.numerator) / s.denominator for s in row] for row in rows.T @ rows]
        )
        inverse = sums[:5, :5] ** -1
        truth = inverse * sums[:5, 5]
        variance = (sums[5, 5] - (sums[5, :5] * truth)[0]) / (len(y) - 5)
        errors = [float(mpmath.sqrt(variance * inverse[j, j])) for j in range(5)]
    found = Uncertainty.of(core.Problem(core.Design(core.prepare(X, y)))).coefficients()
    assert_allclose(found["coefficient"], [float(value) for value in truth], 2e-12, 2e-12)
    assert_allclose(found["standard error"], errors, 1e-11)
    if apart == 1e-2 and level == 5:  # The error-free pass is taken, and leaves the last digit.
        assert_allclose(found["coefficient"], [float(value) for value in truth], 2e-15)


def test_each_class_shares_the_pass_over_the_rows_but_has_its_own_share(random):
    X, y = random.normal(size=(300, 2)), random.choice(3, 300, p=[0.6, 0.3, 0.1])
    design = core.Design(core.prepare(X, y, "one_vs_all"), degree=2)
    for k, each in enumerate(design.per_class()):
        assert each.expanded is design.expanded
        assert_allclose(
            [each.summary.mean[-1], each.summary.sigma[-1]], [np.mean(y == k), np.std(y == k)]
        )
