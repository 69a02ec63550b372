"""Times the administration pages against the sign-in page, among 100,000 audit events: python -m bench.administration

The organization has 50 members, 30 agents and 30 keys. Requests go through Django's own client, with no socket.
"""

import argparse
import os
import tempfile
from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

from bench.installation import PASSWORD

# One event a minute. Most are one key's checks, so the owner and the rare kind each match few, and never together.
_ADD = """
INSERT INTO hyperstruck_auditevent (id, organization_id, kind, actor_id, subject_id, detail, at)
SELECT gen_random_uuid(), %(organization)s,
    CASE WHEN n %% 1000 = 1 THEN 'revealed' WHEN n %% 5 = 0 THEN 'claim_released' ELSE 'check_passed' END,
    CASE WHEN n %% 5 = 0 THEN (%(people)s::uuid[])[1 + n / 5 %% 49] ELSE %(key)s END,
    gen_random_uuid(), '', now() - n * interval '1 minute'
FROM generate_series(1, %(count)s::int) n
"""


def fill(count: int) -> dict[str, str]:
    """Returns the pages to time."""
    from django.db import connections

    from hyperstruck.accounts import create_account
    from hyperstruck.keys import create_key
    from hyperstruck.models import ApiKey, Role
    from hyperstruck.organizations import add_member, create_organization, ensure_agent

    organization = create_organization(name="Bench", owner_email="owner@example.com", password=PASSWORD)
    people = [create_account(f"member-{number}@example.com", None) for number in range(49)]
    for user in people:
        add_member(organization=organization, email=user.email, password=None, role=Role.CURATOR)
    for number in range(30):
        create_key(organization=organization, label=f"Key {number}", agent_name=f"agent-{number}")
    key, agent = ApiKey.objects.latest("created_at").id, ensure_agent(organization_id=organization.id, name="agent-0")
    admin = connections["admin"].cursor()
    admin.execute(_ADD, {"organization": organization.id, "people": [p.id for p in people], "key": key, "count": count})
    admin.execute("VACUUM ANALYZE")
    admin.execute("SELECT id, subject_id, at::date FROM hyperstruck_auditevent ORDER BY at OFFSET 100 LIMIT 1")
    old, subject, day = admin.fetchone()
    member, trail = f"/admin/members/{people[0].id}/", "/admin/audit/?"
    return {
        **{f"/admin/{part}": f"/admin/{part}" for part in ("", "keys/", "members/", "spaces/", "organization/")},
        **{
            url: url
            for url in ("/admin/keys/new/", "/admin/invitations/new/", "/accounts/", "/accounts/second-factor/")
        },
        "An agent": f"/admin/agents/{agent.id}/",
        "A space": f"/admin/spaces/{agent.space_id}/",
        "A member": member,
        "A member's access": f"{member}access/",
        "Audit trail": trail,
        "  its last pages": f"{trail}before={old}",
        "  by a rare kind": f"{trail}kind=revealed",
        "  by a person": f"{trail}actor={people[0].id}",
        "  by a key and a kind that never meet": f"{trail}actor={key}&kind=claim_released",
        "  by an old day": f"{trail}since={day}&until={day}",
        "  by a subject's id": f"{trail}id={subject}",
        "  by the busiest key's id": f"{trail}id={key}",
    }


def milliseconds(call: Callable[[], Any], status: int = 200) -> float:
    began = perf_counter()
    if (response := call()).status_code != status:
        raise RuntimeError(f"A page answered {response.status_code}.")
    return (perf_counter() - began) * 1000


def measure(count: int) -> None:
    from django.db import connections
    from django.test import Client

    from hyperstruck.trail import MOST_EXPORTED

    pages, owner, visitor = fill(count), Client(HTTP_HOST="localhost"), Client(HTTP_HOST="localhost")
    owner.post("/accounts/login/", {"login": "owner@example.com", "password": PASSWORD})
    sign_in = partial(visitor.get, "/accounts/login/")
    print(f"{'Median of 21':42}{'ms':>8}{'sign-in':>9}{'ratio':>7}")
    for name, url in pages.items():
        pairs = [(milliseconds(partial(owner.get, url)), milliseconds(sign_in)) for _ in range(21)]
        own, beside = (median(times) for times in zip(*pairs, strict=True))
        print(f"{name:42}{own:8.1f}{beside:9.1f}{own / beside:7.1f}")
    admin = connections["admin"].cursor()
    admin.execute("SELECT at::date + 1 FROM hyperstruck_auditevent ORDER BY at DESC OFFSET %s LIMIT 1", [MOST_EXPORTED])
    for (since,) in admin.fetchall():
        for file_type, dates, status in (("csv", since, 200), ("json", since, 200), ("csv", "", 422)):
            export = partial(owner.post, "/admin/audit/export/", {"file_type": file_type, "since": dates})
            name = (
                f"Export of nearly {MOST_EXPORTED:,} as {file_type}" if dates else "An export over the limit, refused"
            )
            print(f"{name:42}{milliseconds(export, status):8.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000)
    count = parser.parse_args().events
    with tempfile.TemporaryDirectory(prefix="hyperstruck-") as home:
        for name in ("DATABASE_URL", "REDIS_URL", "HYPERSTRUCK_APP_DATABASE_URL"):
            os.environ.pop(name, None)
        os.environ.update(HYPERSTRUCK_HOME=home, DJANGO_SETTINGS_MODULE="hyperstruck.settings")
        import django

        django.setup()
        from hyperstruck.launcher.services import serving

        with serving():
            measure(count)


if __name__ == "__main__":
    main()
