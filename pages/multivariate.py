"""Many features: scaling, feature engineering and the normal equation."""

from pages.ui.navigation import enter
from pages.ui.regression_page import regression_page
from pages.ui.topics import TOPICS
from pages.ui.views import build_feature, diagnostics, scaling

enter()
regression_page(
    TOPICS["multivariate"],
    explore={
        "Scaling": scaling.before_and_after,
        "Build a feature": build_feature.build_feature,
        "How sure": diagnostics.intervals,
        "Residuals": diagnostics.residuals,
    },
)
