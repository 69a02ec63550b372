"""Reads what is laid out and not said: tables, `key: value` lines, invoices and JSON."""

from claims.reading.layout.framing import frames_of
from claims.reading.layout.payments import read_routes
from claims.reading.layout.reader import contexts_of, read_layout
from claims.reading.layout.survey import Survey

__all__ = ["Survey", "contexts_of", "frames_of", "read_layout", "read_routes"]
