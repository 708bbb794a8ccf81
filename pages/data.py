"""The table: how it was read, what is in it, and how a row becomes a row of X."""

from pages.ui.navigation import enter
from pages.ui.views.data import data_page

enter()
data_page()
