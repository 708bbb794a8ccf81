"""One feature, one straight line."""

from pages.ui.navigation import enter
from pages.ui.topics import TOPICS
from pages.ui.views import by_hand, diagnostics
from pages.ui.workbench import workbench

enter()
workbench(
    TOPICS["linear"],
    explore={"Fit by hand": by_hand.fit_by_hand, "Residuals": diagnostics.residuals},
)
