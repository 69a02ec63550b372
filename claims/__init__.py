"""Readers, identity, admission, the rules of a line, recall, and the agents' API."""
