"""Recorded runs, from files."""
