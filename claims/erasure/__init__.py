"""Withdrawal and erasure. `actions` is the way in, and `steps` carries each one out."""
