"""Scanning, encrypted versions of what sources said, their units, and citations into them."""
