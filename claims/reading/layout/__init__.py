"""Reads what is laid out and not said: tables, `key: value` lines, invoices and JSON."""
