"""The local reader of sentences: narrow rules over spaCy's parse. A wrong claim costs more than a missed one."""

from claims.reading.prose.parser import Parser, load_parser
from claims.reading.prose.reader import read_prose
from claims.reading.prose.subjects import context_of, payee_in

__all__ = ["Parser", "context_of", "load_parser", "payee_in", "read_prose"]
