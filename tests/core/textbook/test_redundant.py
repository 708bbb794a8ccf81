import numpy as np
from sklearn.linear_model import Ridge

from core.textbook.redundant import least_squares, useful_directions


def test_least_squares_is_ridge_regression(random):
    X, y = random.normal(size=(30, 3)) * [1, 1e4, 1e-3], random.normal(size=30)
    theta = least_squares(np.column_stack([np.ones(30), X]), y, np.array([0, 2.0, 2, 2]))
    peer = Ridge(alpha=2, solver="svd").fit(X, y)
    np.testing.assert_allclose(theta, [peer.intercept_, *peer.coef_], rtol=1e-7)


def test_twin_columns_share_a_weight_and_zeros_get_none(random):
    x = random.normal(size=30)
    X = np.column_stack([np.ones(30), x, 10 * x, 0 * x])
    np.testing.assert_allclose(least_squares(X, 3 + 2 * x, np.zeros(4)), [3, 1, 0.1, 0])
    columns = X @ useful_directions(X)
    np.testing.assert_allclose(columns.T @ columns, np.eye(2), atol=1e-12)
