import hashlib
from uuid import UUID

import orjson


def digest(*parts: object) -> str:
    return hashlib.sha256(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)).hexdigest()


def derived_id(*parts: object) -> UUID:
    """An id that follows from what it names, so that finding the row takes no look-up."""
    return UUID(digest(*parts)[:32], version=5)
