"""Backing up, restoring and verifying a whole installation."""
