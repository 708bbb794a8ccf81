import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import core
from core.misses import misses


@pytest.mark.parametrize(("kind", "target"), [("linear", "price"), ("logistic", "sold")])
def test_influence_is_cooks_distance(houses, kind, target):
    X = houses[["size", "age"]]
    problem = core.Problem(core.Design(core.prepare(X, houses[target], kind)), scaling="none")
    family = sm.families.Gaussian() if kind == "linear" else sm.families.Binomial()
    oracle = sm.GLM(problem.examples.y, sm.add_constant(X), family).fit(tol=1e-12)
    found, distance = (
        misses(problem, problem.exact),
        np.asarray(oracle.get_influence().cooks_distance[0]),
    )
    assert_allclose(found.influence, distance, 1e-6)
    assert list(found.most_influential(3)) == list(np.argsort(-distance)[:3])
    assert list(found.worst(3)) == list(np.argsort(-np.abs(oracle.resid_response.to_numpy()))[:3])
