"""Curves, overfitting and regularisation."""

from pages.ui.navigation import enter
from pages.ui.regression_page import regression_page
from pages.ui.topics import TOPICS
from pages.ui.views import variance

enter()
regression_page(TOPICS["polynomial"], explain={"Variance": variance.variance})
