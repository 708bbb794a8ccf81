"""Classification."""

from pages.ui.navigation import enter
from pages.ui.regression_page import regression_page
from pages.ui.topics import TOPICS
from pages.ui.views import classification, overfitting, why_logistic

enter()
regression_page(
    TOPICS["logistic"],
    explore={
        "Probabilities": classification.probabilities,
        "Threshold": classification.threshold,
        "Why not a line": why_logistic.why_not_a_line,
        "Log loss": why_logistic.losses,
        "Why not squared error": why_logistic.surfaces,
        "Under and over": overfitting.three_fits,
        "Best degree": overfitting.best_degree,
        "Best λ": overfitting.best_penalty,
    },
)
