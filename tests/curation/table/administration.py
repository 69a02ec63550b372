"""Administration and signing in."""

from tests.curation.table.rows import EVERYONE, Row

PAGES = {
    "accounts/login/": Row("302 302 302 302 302 302 200 200"),
    "accounts/logout/": Row(EVERYONE),
    "accounts/inactive/": Row("200 200 200 200 200 200 200 200"),
    "accounts/reauthenticate/": Row(EVERYONE),
}
