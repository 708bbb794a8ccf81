"""The Improve tab: is my model any good, and how do I better it?"""

from ...analysis import Analysis, View
from ...workspace.address import Link
from . import certainty, features, misses, mistakes, more_rows, scores, testing, tuning

# Links name the views of earlier releases too.
FORMER_VIEWS = {
    "Residuals": {"view": "Misses"},
    "Build a feature": {"view": "Features", "part": "Build a feature"},
    "√x and log x": {"view": "Features", "part": "Build a feature"},
    "Under and over": {"view": "Degree and λ", "part": "Under and over"},
    "Best degree": {"view": "Degree and λ"},
    "Best λ": {"view": "Degree and λ"},
}
# A link leaves out the first view of a tab.
OPENED_EXPLORE = {
    "linear": "Fit by hand",
    "multivariate": "Scaling",
    "polynomial": "Under and over",
    "logistic": "Probabilities",
}


def in_place_of(link: Link) -> dict[str, str]:
    """The parts that lead to where a view of the former Explore tab now is."""
    view = link.parts.get("view")
    if view is None and link.parts.get("tab") == "Explore":
        view = OPENED_EXPLORE[link.page]
    return FORMER_VIEWS.get(view, {"view": view}) if view else {}


def views(analysis: Analysis) -> dict[str, View]:
    """Those that suit this model, in the order in which they tend to pay."""
    topic, target = analysis.topic, analysis.examples.target
    found: dict[str, View] = {"Score": scores.show}
    if not topic.single:
        found["Features"] = features.show
        found["Degree and λ" if topic.degree else "Penalty λ"] = tuning.show
    found["Misses"] = misses.show
    if target.classes:
        found["Classes"] = mistakes.classes
    elif target.labels:
        found["Threshold"] = mistakes.threshold
    found["More rows"] = more_rows.show
    if target.labels:
        found["Odds ratios"] = certainty.odds_ratios
    elif not topic.degree:
        found["How sure"] = certainty.intervals
    return found | {"Test set": testing.show}
