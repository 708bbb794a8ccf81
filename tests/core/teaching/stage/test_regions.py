"""The shaded regions of one against all are where scikit-learn predicts each class."""

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import core
from core.teaching.pictures.scene import Scene
from core.teaching.stage.fits import Fits, ways_to_look
from core.teaching.stage.reel import Reel
from core.teaching.stage.window import SPAN
from core.validation import exact_fit

IRIS = load_iris(as_frame=True)
X, Y = IRIS.data, IRIS.target_names[IRIS.target]


def fits_of(columns, shown):
    examples = core.prepare(X[columns], Y, "one_vs_all", positive=shown)
    problem = core.Problem(core.Design(examples), "none", l2=1.0)
    scene = Scene.of(examples, X.assign(y=Y))
    along = next(iter(ways_to_look(scene, problem)))
    reel = Reel.of(problem.descend(iterations=5).run)
    return Fits(scene, problem, reel, along, every_class=exact_fit(problem))


def is_inside(outlines, x, y):
    """A ray from a point inside crosses the outlines an odd number of times."""
    crossings = 0
    for outline in outlines:
        corners = np.reshape(outline, (-1, 2))
        for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
            crossings += (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
    return crossings % 2 == 1


@pytest.mark.parametrize("features", [1, 2, 4])
def test_each_region_is_where_its_class_wins(features, random):
    columns = list(X)[-features:]
    fits = fits_of(columns, "versicolor")
    drawing = fits.drawing()
    assert [drawing["classes"][k] for k in drawing["dots"]["classes"]] == list(Y)

    shares = random.random((100, 2))
    cases = X[columns].head(100) * 0 + X[columns].mean()
    for axis, values in zip(
        fits.axes, (fits.window.corner + shares * fits.window.size).T, strict=False
    ):
        cases[axis.name] = values
    oracle = OneVsRestClassifier(LogisticRegression(solver="newton-cholesky")).fit(X[columns], Y)
    shaded = [
        [layer["role"] for layer in drawing["layers"] if is_inside(layer["shape"], *place)]
        for place in SPAN * shares
    ]
    winners = oracle.decision_function(cases).argmax(axis=1)
    assert shaded == [[f"region class-{k}"] for k in winners]


@pytest.mark.parametrize("shown", ["setosa", "virginica"])
def test_the_picture_opens_on_the_petals_whichever_class_is_on_show(shown):
    assert [axis.name[:5] for axis in fits_of(list(X), shown).axes] == ["petal", "petal"]
