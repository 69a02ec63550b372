"""Reads uploaded documents into claims, a version at a time."""
