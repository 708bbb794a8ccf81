"""One feature, one straight line."""

from pages.ui.navigation import enter
from pages.ui.regression_page import regression_page
from pages.ui.topics import TOPICS
from pages.ui.views import by_hand, diagnostics

enter()
regression_page(
    TOPICS["linear"],
    explore={"Fit by hand": by_hand.fit_by_hand, "Residuals": diagnostics.residuals},
)
