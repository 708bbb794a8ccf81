"""Classification."""

from pages.ui.navigation import enter
from pages.ui.regression_page import regression_page
from pages.ui.topics import TOPICS
from pages.ui.views import probabilities, why_logistic

enter()
regression_page(
    TOPICS["logistic"],
    explain={
        "Probabilities": probabilities.probabilities,
        "Why not a line": why_logistic.why_not_a_line,
        "Log loss": why_logistic.losses,
        "Why not squared error": why_logistic.surfaces,
    },
)
