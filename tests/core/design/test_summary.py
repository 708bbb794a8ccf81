import numpy as np
from numpy.testing import assert_allclose

from core.design.summary import pooled, summarise
from core.design.terms import Terms


def assert_sums_up(summary, columns):
    assert summary.m == len(columns)
    assert_allclose(summary.mean, columns.mean(axis=0), atol=1e-10)
    assert_allclose(summary.sigma, columns.std(axis=0), 1e-10)
    assert_allclose(summary.factor.T @ summary.factor, np.cov(columns.T, ddof=0), atol=1e-9)


def test_summaries_pool_shorten_and_recentre_as_their_rows_would(random):
    X, y = random.normal(3, 1, (300, 2)), random.normal(size=300)
    origin, cubic, square = np.array([2.5, 3.5]), Terms(2, (0, 1), 3), Terms(2, (0, 1), 2)
    cuts = slice(0, 4), slice(4, 120), slice(120, 300)
    whole = pooled([summarise(cubic.expand(X[cut], origin), y[cut], origin) for cut in cuts])
    assert_sums_up(whole, np.column_stack([cubic.expand(X, origin), y]))
    assert_sums_up(whole.of_first(square), np.column_stack([square.expand(X, origin), y]))
    assert_sums_up(whole.of_first(Terms(2, (0, 1), 1)), np.column_stack([X, y]))
    assert_sums_up(whole.recentred(cubic), np.column_stack([cubic.expand(X, X.mean(axis=0)), y]))
