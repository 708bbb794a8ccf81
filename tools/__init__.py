"""Helpers for development: a real browser on a real server, and the screenshot."""
