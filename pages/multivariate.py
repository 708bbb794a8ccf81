"""Many features: scaling, feature engineering and the normal equation."""

from pages.ui.navigation import enter
from pages.ui.topics import TOPICS
from pages.ui.views import build_feature, diagnostics, scaling
from pages.ui.workbench import workbench

enter()
workbench(
    TOPICS["multivariate"],
    explore={
        "Scaling": scaling.before_and_after,
        "Build a feature": build_feature.build_feature,
        "How sure": diagnostics.intervals,
        "Residuals": diagnostics.residuals,
    },
)
