from typing import NamedTuple

# The steward stewards the agent's space, the stranger is a curator with no grant, and the outsider is another
# organization's admin. A key is no way into a page.
PEOPLE = ["admin", "steward", "curator", "viewer", "stranger", "outsider", "key", "nobody"]
EVERYONE = "200 200 200 200 200 200 302 302"
# For a URL that names one agent's things:
VIEWERS = "200 200 200 200 404 404 302 302"
CURATORS = "200 200 200 403 404 404 302 302"
STEWARDS = "200 200 403 403 404 404 302 302"
ADMINS = "200 403 403 403 404 404 302 302"
NO_GET = NO_POST = "405 405 405 405 405 405 405 405"


class Row(NamedTuple):
    """The statuses of a GET, and of an empty POST, for which 422 means that only the form stood in the way.

    Each scene is called with the agent's key and a curator, and returns more ids for the URL and its query.
    """

    get: str
    post: str | None = None
    scenes: tuple = ()
    query: str = ""


def posting(statuses, status=422):
    return statuses.replace("200", str(status))
