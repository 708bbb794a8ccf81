"""What this is, and a path through it."""

from pages.ui.navigation import enter
from pages.ui.views.home import home

enter()
home()
