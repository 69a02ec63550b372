"""An installation on given servers, whose processes each have an empty home, as separate machines would."""

import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import Any, Self

import psycopg
from prometheus_client.parser import text_string_to_metric_families

from bench.drill import wait_for
from bench.installation import Client, Installation

_BY_ADDRESS = {"Host": "192.0.2.1"}  # as a load balancer or Prometheus would name it


@dataclass
class Team:
    folder: Path
    shared: dict[str, str]
    owners_url: str

    @classmethod
    def set_up(cls, folder: Path, superuser: dict[str, Any], redis_url: str, bucket: str) -> Self:
        """As docs/deploying.md says. The owner is no superuser, and cannot make roles."""
        passwords = {role: token_hex(16) for role in ("owner", "app")}
        with psycopg.connect(**superuser, autocommit=True) as server:
            server.execute(f"CREATE ROLE team_owner LOGIN BYPASSRLS PASSWORD '{passwords['owner']}'")
            server.execute(f"CREATE ROLE team_app LOGIN PASSWORD '{passwords['app']}'")
            server.execute("CREATE DATABASE team OWNER team_owner")
        within: dict[str, Any] = superuser | {"dbname": "team"}
        with psycopg.connect(**within, autocommit=True) as database:
            database.execute("CREATE EXTENSION vector")
        urls = {
            role: f"postgresql://team_{role}:{word}@/team?host={superuser['host']}" for role, word in passwords.items()
        }
        shared = {f"HYPERSTRUCK_{name}": token_hex(32) for name in ("SECRET_KEY", "MASTER_KEY", "METRICS_TOKEN")}
        prefix = f"s3://{bucket}/{token_hex(4)}"
        shared |= {"HYPERSTRUCK_BLOB_STORE": f"{prefix}/blobs", "HYPERSTRUCK_KEY_STORE": f"{prefix}/keys"}
        shared |= {"HYPERSTRUCK_APP_DATABASE_URL": urls["app"], "REDIS_URL": redis_url, "HYPERSTRUCK_LOG_LEVEL": "info"}
        team = cls(folder, shared, urls["owner"])
        team.owners_machine.succeed("migrate")
        return team

    def machine(self, name: str, **settings: str) -> Installation:
        """It has only the application's role."""
        return Installation(self.folder / name, settings=self.shared | settings)

    @property
    def owners_machine(self) -> Installation:
        return self.machine("owner", DATABASE_URL=self.owners_url)

    def as_owner(self, statement: str) -> None:
        with psycopg.connect(self.owners_url) as database:
            database.execute(statement)


def wait_until_live(web: Installation, process: "subprocess.Popen[bytes]") -> None:
    def is_live() -> bool:
        if process.poll() is not None:
            raise RuntimeError(f"It did not start: {web.log.read_text()}")
        with suppress(ConnectionError):
            return bool(Client(web.port, "", "").request("GET", "/livez", None, _BY_ADDRESS))
        return False

    wait_for(is_live)


def recall(client: Client, goal: str) -> str:
    asked = {"agent_name": client.agent, "run_id": token_hex(8), "goal": goal}
    return str(client.ask("/resolve", asked)["injected_facts_text"])


def scrape(web: Installation) -> dict[str, float]:
    """By name and labels, such as "queue_depth held"."""
    text = Client(web.port, web.settings["HYPERSTRUCK_METRICS_TOKEN"], "").request("GET", "/metrics", None, _BY_ADDRESS)
    return {
        " ".join([sample.name.removeprefix("hyperstruck_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(text.decode())
        for sample in family.samples
    }
