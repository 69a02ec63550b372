"""The scan for credentials and personal identifiers, which comes before anything readable is stored."""

from documents.scan.scanner import Scanner, has_marker

__all__ = ["Scanner", "has_marker"]
