"""Regression Lab. Start it with `streamlit run streamlit_app.py`."""

from pages.ui.navigation import navigate

navigate()
