"""Helpers for development: a real browser on a real server, a slow network, and the screenshot."""
