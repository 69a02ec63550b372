"""Who may use each URL. A URL with no row fails."""

import re

from tests.curation.table import administration, api, curating, erasure, library, notices

ROUTES = api.ROUTES | erasure.ROUTES
PAGES = curating.PAGES | library.PAGES | administration.PAGES | erasure.PAGES | notices.PAGES


def filled(text, ids):
    return re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(ids[name[1]]), text)
