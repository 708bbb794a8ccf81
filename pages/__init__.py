"""One short script for each page. What they share is in `ui`."""
