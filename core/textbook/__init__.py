"""The course in plain NumPy."""
