"""One feature, one straight line."""

from pages.ui.navigation import enter
from pages.ui.regression_page import regression_page
from pages.ui.topics import TOPICS
from pages.ui.views import diagnostics

enter()
regression_page(
    TOPICS["linear"],
    explore={"Residuals": diagnostics.residuals},
)
