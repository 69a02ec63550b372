"""Backups of the data, the copy of the key store that goes with them, and changing the master key."""
