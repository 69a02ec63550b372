"""`hyperstruck up` as its own process, with a real worker and beat."""

import os
import re
import signal
import socket
import subprocess
import time
from pathlib import Path

import httpx
import pytest
from django.conf import settings
from django.db import connections

from bench.installation import Client, Installation, family_of, free_port
from hyperstruck.connections import admin_database
from tests.steps import ASHGROVE, crm, episode


def all_end(pids):
    def is_running(pid):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
        return bool(state.strip()) and "Z" not in state

    deadline = time.monotonic() + 30
    while any(map(is_running, pids)) and time.monotonic() < deadline:
        time.sleep(0.1)
    return not any(map(is_running, pids))


def last_line_of_refusal(result):
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr.splitlines()[-1]


def check_that_a_cut_body_stores_nothing_and_chunked_json_is_read(installation, client):
    """Only the real server shows these, and starting one takes long."""
    path, words = f"{client.agent_path()}/documents", b"Company: Norwell Cartage\nExport limit: 25"
    with socket.create_connection(("127.0.0.1", installation.port), timeout=10) as connection:
        head = f"PUT {path}/cut HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {client.key}\r\n"
        connection.sendall(f"{head}Content-Length: {len(words) + 3}\r\n\r\n".encode() + words)
        time.sleep(0.2)  # so that the server has begun to read
    time.sleep(0.5)
    with httpx.Client(base_url=f"http://127.0.0.1:{installation.port}", trust_env=False) as chunking:
        chunking.headers["Authorization"] = f"Bearer {client.key}"
        assert chunking.put(f"{path}/chunks", content=iter([words])).status_code == 411
        goal = b'{"agent_name": "billing", "run_id": "r", "goal": "Work"}'
        assert chunking.post("/resolve", content=iter([goal])).status_code == 200
    assert client.ask(path)["items"] == []


def test_it_starts_does_the_main_job_stops_cleanly_and_keeps_its_data(tmp_path):
    installation = Installation(tmp_path / ("a home with a long name " * 4))
    installation.run("createorg", "Bench", "--owner=owner@example.com").check_returncode()
    with installation.up() as (launcher, printed):
        assert f"http://127.0.0.1:{installation.port}/accounts/login/" in printed
        client = installation.client("billing")
        client.observe(episode(crm({"export_limit": 100}), run_id="r"))
        assert client.wait_for("r", 60)["claim_count"] == 1
        assert "already running" in last_line_of_refusal(installation.run("up", f"--port={free_port()}"))
        assert (
            httpx.get(f"http://127.0.0.1:{installation.port}/healthz", headers={"Host": "a.example"}).status_code == 400
        )
        check_that_a_cut_body_stores_nothing_and_chunked_json_is_read(installation, client)
        family = family_of(launcher.pid)
        launcher.send_signal(signal.SIGINT)
        assert launcher.wait(60) == 0
    assert all_end(family)
    assert {path.stat().st_mode & 0o077 for path in installation.home.glob("secrets/*")} == {0}

    with installation.up() as (launcher, _):
        client = Client(installation.port, client.key, "billing")
        assert (
            "export limit: 100"
            in client.ask("/resolve", {"agent_name": "billing", "run_id": "s", "goal": ASHGROVE})["injected_facts_text"]
        )
        family = family_of(launcher.pid)
        os.kill(launcher.pid, signal.SIGKILL)
    assert all_end(family)


def test_it_uses_the_servers_that_it_is_given_and_replaces_a_workers_killed_processes(services, tmp_path):
    connections["admin"].cursor().execute("CREATE DATABASE given")
    admin = admin_database()
    given = {
        "DATABASE_URL": f"postgresql://{admin['USER']}:{admin['PASSWORD']}@/given?host={admin['HOST']}",
        "REDIS_URL": f"{settings.REDIS_URL}?db=1",
    }
    installation = Installation(tmp_path, settings=given)
    with installation.up("--demo") as (launcher, printed):
        family = family_of(launcher.pid)
        assert not any("postgres" in Path(args.split()[0]).name or "redis-server" in args for args in family.values())
        client = Client(installation.port, re.search(r"hsk_\w+", printed)[0], "accounts-payable")
        worker = next(pid for pid, args in family.items() if "--without-heartbeat" in args)
        for pid in family_of(worker):
            os.kill(pid, signal.SIGKILL)
        client.observe(episode(crm({"seats": 4}, "Kelmere"), run_id="r"))
        assert client.wait_for("r", 90)["claim_count"] == 1


def test_a_taken_port_is_one_clear_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = Installation(tmp_path).run("up", f"--port={port}")
    assert result.stderr == f"{last_line_of_refusal(result)}\n"
    assert f"port {port}" in result.stderr


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"HYPERSTRUCK_CACHE": "{}/cache", "HYPERSTRUCK_CONDA_CHANNEL": "file://{}/none"}, "Could not download"),
        ({"DATABASE_URL": "postgresql://me:hunter22@/db?host={}"}, "Cannot reach PostgreSQL"),
        ({"DATABASE_URL": "mysql://me:hunter22@/db"}, "DATABASE_URL must look like"),
    ],
)
def test_what_stops_a_start_is_one_clear_line(tmp_path, variables, cause):
    variables = {name: value.format(tmp_path) for name, value in variables.items()}
    result = Installation(tmp_path, settings=variables).run("up", f"--port={free_port()}")
    assert cause in last_line_of_refusal(result)
    assert "hunter22" not in result.stderr
