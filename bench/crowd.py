"""Fills an agent with 100,000 claims, of which about 10,000 wait, in every queue."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from bench import workload
from bench.installation import Client

WIDE = "Widemouth Trading"
_FIRMS_IN_A_RUN = 100


def account_of(number: int) -> tuple[str, str]:
    return "062-000", str(55_000_000 + number)


def fill(client: Client, claims: int) -> None:
    firms, runs = workload.firms(claims * 87 // 1000, seed=5), count()
    names, few = [name for name, _ in firms], max(claims // 200, 40)

    def report(source: str, looked_up: Sequence[workload.Firm], channel: str = "system_of_record") -> None:
        for at in range(0, len(looked_up), _FIRMS_IN_A_RUN):
            episode = workload.episode(f"run-{next(runs)}", list(looked_up[at : at + _FIRMS_IN_A_RUN]))
            for step in episode["steps"]:
                step["declared_sensitivity"] = {"provenance": {"source_id": source, "channel": channel}}
            goal = {"agent_name": client.agent, "run_id": episode["run_id"], "goal": f"Review {looked_up[at][0]}"}
            client.send("/resolve", goal)
            client.observe(episode)
            client.wait_for(episode["run_id"])

    def each(first: int, facts: Callable[[int], dict[str, Any]], many: int = few) -> list[workload.Firm]:
        return [(names[(first * few + n) % len(names)], facts(n)) for n in range(many)]

    report("crm", firms)
    report("crm", [(WIDE, {f"item_{n}_price": n for n in range(claims // 100)})])
    for site in range(16):
        found = each(site, lambda n: {"staff_count": 9000 + n, "risk_rating": "severe"}, few // 2)
        report(f"site-{site}.example", found, "web")
    report("crm", each(0, lambda n: {"phone": f"03 5550 {n:04}", "delivery_address": f"{n} Quay Street"}))
    report("erp", each(0, lambda n: dict(zip(("bsb", "account_number"), account_of(n), strict=True))))
    report("crm", each(0, lambda n: {"delivery_address": f"{n} Dock Road"}))
    report("crm", each(1, lambda n: {f"billing_contact_{n}": "Ann Lee"}, few // 2))
    report("erp", each(1, lambda n: {f"contact_{n}_for_billing": "Bo Ray"}, few // 2))
    for source, status in [("crm", "open"), ("erp", "closed")] * 2:
        report(source, each(2, lambda _, status=status: {"status": status}, few // 2))  # type: ignore[misc]
    report("crm", [(name[:-2] + name[-1], {"buyer": "Ann Lee"}) for name in names[:10]])  # misspelt, so look-alikes
    _upload(client, names[:few])


def _upload(client: Client, names: Sequence[str]) -> None:
    path = client.agent_path()
    for at in range(0, len(names), 5):
        said = [
            f"{name}'s clinic town is Perth. {name}'s clinic town is Leith. "
            f"{name} must return the pallets by {1 + at % 28} March 2031."
            for name in names[at : at + 5]
        ]
        client.upload(f"{path}/documents/note-{at}.md", "\n\n".join(said).encode())
    for version in (said[:-1], said[1:]):
        client.upload(f"{path}/documents/note-{at}.md", "\n\n".join(version).encode())
