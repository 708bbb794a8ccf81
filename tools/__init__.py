"""Helpers for development: real browsers on a real server, a slow network, the README's film."""
