"""Vega-Lite charts. They draw what `core.pictures` computes."""
