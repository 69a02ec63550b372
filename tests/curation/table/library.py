"""Documents."""

PAGES = {}
