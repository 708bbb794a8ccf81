"""Descent against the normal equation: speed, accuracy, and other kinds of descent."""

from pages.ui.navigation import enter
from pages.ui.views.solvers import solvers_page

enter()
solvers_page()
