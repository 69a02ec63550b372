"""Reads what a person would see in a file."""
