"""Reads sentences with a language model. The model only points: whatever it says is looked up in the text."""

from claims.reading.model.endpoint import Endpoint
from claims.reading.model.reader import read_with_model

__all__ = ["Endpoint", "read_with_model"]
