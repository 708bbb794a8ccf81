"""Classification."""

from pages.ui.navigation import enter
from pages.ui.topics import TOPICS
from pages.ui.views import classification, overfitting
from pages.ui.workbench import workbench

enter()
workbench(
    TOPICS["logistic"],
    explore={
        "Probabilities": classification.probabilities,
        "Threshold": classification.threshold,
        "Why not a line": classification.why_not_a_line,
        "Log loss": classification.losses,
        "Why not squared error": classification.surfaces,
        "Under and over": overfitting.three_fits,
        "Best degree": overfitting.best_degree,
        "Best λ": overfitting.best_penalty,
    },
)
