"""Turns tool results into candidates. A reader has no say in trust."""
