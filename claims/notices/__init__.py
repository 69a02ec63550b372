"""Tells people and their programs what waits and what has happened. Nothing here reads a value or a name."""
