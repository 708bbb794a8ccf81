"""Curves, overfitting and regularisation."""

from pages.ui.navigation import enter
from pages.ui.regression_page import regression_page
from pages.ui.topics import TOPICS

enter()
regression_page(TOPICS["polynomial"])
