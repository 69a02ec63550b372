"""Erasure."""

ROUTES = {}
PAGES = {}
