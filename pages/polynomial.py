"""Curves, overfitting and regularisation."""

from pages.ui.navigation import enter
from pages.ui.regression_page import regression_page
from pages.ui.topics import TOPICS
from pages.ui.views import build_feature, overfitting

enter()
regression_page(
    TOPICS["polynomial"],
    explore={
        "Under and over": overfitting.three_fits,
        "Best degree": overfitting.best_degree,
        "Best λ": overfitting.best_penalty,
        "More rows": overfitting.more_rows,
        "Variance": overfitting.variance,
        "√x and log x": build_feature.build_feature,
    },
)
