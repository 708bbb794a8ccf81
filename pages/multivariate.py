"""Many features: scaling, feature engineering and the normal equation."""

from pages.ui.navigation import enter
from pages.ui.regression_page import regression_page
from pages.ui.topics import TOPICS
from pages.ui.views import scaling

enter()
regression_page(TOPICS["multivariate"], explain={"Scaling": scaling.before_and_after})
