"""The installed wheel under `hyperstruck up`, and web, worker and beat as processes that share no home."""

import json
import os
import signal
import socket
import subprocess
import sys
import sysconfig
import time
import venv

import httpx
import pytest
from celery import Celery
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from hatchling.builders.wheel import WheelBuilder

from bench.drill import wait_for
from bench.installation import Client, Installation, family_of, free_port
from bench.team import Team, recall, scrape, wait_until_live
from hyperstruck.errors import CannotStart
from tests.steps import ASHGROVE, crm, episode
from tests.steps import web as from_the_web

MARKER = "zanzibarquartz"


def all_end(pids):
    def is_running(pid):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
        return bool(state.strip()) and "Z" not in state

    deadline = time.monotonic() + 30
    while any(map(is_running, pids)) and time.monotonic() < deadline:
        time.sleep(0.1)
    return not any(map(is_running, pids))


def get(port, path, **options):
    return httpx.get(f"http://127.0.0.1:{port}{path}", timeout=60, trust_env=False, **options)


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


@pytest.fixture
def wheel(tmp_path):
    """Installed in a folder, with the checks' own libraries. Nothing else is on its path, the checkout least of all."""
    built, site = next(WheelBuilder(str(settings.CHECKOUT)).build(directory=str(tmp_path))), tmp_path / "site"
    venv.create(site, symlinks=True)
    pip = [sys.executable, "-m", "pip", f"--python={site}/bin/python", "install", "--no-deps", "--no-compile", built]
    subprocess.run(pip, env=os.environ | {"PYTHONPATH": ""}, capture_output=True, check=True)
    # The .pth files of a folder that is added in this way, such as an editable install's, are not read.
    next(site.glob("lib/*/site-packages")).joinpath("libraries.pth").write_text(sysconfig.get_path("purelib"))
    return site


def check_that_pages_come_from(wheel, port):
    (style,) = wheel.glob("lib/*/site-packages/curation/static/hyperstruck/ledger.css")
    assert get(port, "/static/hyperstruck/ledger.css").content == style.read_bytes()
    template = style.parents[2] / "templates/account/login.html"
    template.write_text(f"From the wheel{template.read_text()}")
    assert "From the wheel" in get(port, "/accounts/login/").text


def test_the_wheel_starts_does_the_main_job_stops_cleanly_and_keeps_its_data(tmp_path, wheel):
    home, command = tmp_path / ("a home with a long name " * 4), [str(wheel / "bin" / "hyperstruck")]
    installation = Installation(home, settings={"PYTHONPATH": ""}, command=command)
    client = Client(installation.port, installation.first_key("billing"), "billing")  # which must outlast a stop
    with installation.up() as (launcher, printed):
        assert f"http://127.0.0.1:{installation.port}/accounts/login/" in printed
        client.observe(episode(crm({"export_limit": 100}), run_id="r"))
        assert client.wait_for("r", 60)["claim_count"] == 1
        assert "export limit: 100" in recall(client, ASHGROVE)
        assert get(installation.port, "/healthz", headers={"Host": "a.example"}).status_code == 400
        assert get(installation.port, "/metrics").status_code == 404
        check_that_a_cut_body_stores_nothing_and_chunked_json_is_read(installation, client)
        check_that_pages_come_from(wheel, installation.port)
        family = family_of(launcher.pid)
        launcher.send_signal(signal.SIGINT)
        assert launcher.wait(60) == 0
    assert all_end(family)
    assert {path.stat().st_mode & 0o077 for path in installation.home.glob("secrets/*")} == {0}

    with installation.start("up", f"--port={installation.port}") as launcher:
        wait_for(lambda: "granian" in str(family_of(launcher.pid)) or launcher.poll() is not None)
        assert launcher.poll() is None
        family = family_of(launcher.pid)
        os.kill(launcher.pid, signal.SIGKILL)
    assert all_end(family)


def check_the_metrics(web, client):
    path = client.agent_path()
    assert get(web.port, "/metrics", headers={"Authorization": f"Bearer {client.key}"}).status_code == 401
    for _ in range(12):  # a connection for each, so that both of its processes get some
        assert "seats: 4" in recall(Client(web.port, client.key, client.agent), MARKER)
    client.ask(f"{path}/claims/search", {"question": MARKER})
    client.ask(f"{path}/bind", {"entity": MARKER, "attribute": "seats"})
    client.ask(f"{path}/check", {"entity": MARKER, "attribute": "seats", "value": 4})
    found = scrape(web)
    counts = [found[f"recall_seconds_count {call} 2xx"] for call in ("resolve", "search", "bind", "check")]
    assert counts == [12, 1, 1, 1]
    assert [found[each] for each in ("queue_depth held", "queue_depth routes", "jobs_waiting harvest")] == [1, 0, 0]
    assert found["queue_oldest_seconds held"] > 0 and found["worker_up"] == 1
    assert MARKER not in str(found)


def fail_with_the_marker(team, web, worker, client):
    """In a value, a name, a path, a query, a header, and the message of an error in a request, a job and a task."""
    path = client.agent_path()
    assert get(web.port, f"/{MARKER}?{MARKER}", headers={"Host": f"{MARKER}.example"}).status_code == 400
    with Celery(broker=f"{settings.CELERY_BROKER_URL}?db=1", set_as_current=False) as app:
        app.conf.broker_transport_options = settings.CELERY_BROKER_TRANSPORT_OPTIONS
        app.send_task("hyperstruck.tasks.work", kwargs={MARKER: MARKER})
    team.as_owner(f"ALTER TABLE claims_claim ADD CONSTRAINT {MARKER} CHECK (false) NOT VALID")
    client.observe(episode(crm({"city": MARKER}, MARKER)))
    wait_for(lambda: "IntegrityError" in worker.log.read_text() and "TypeError" in worker.log.read_text())
    team.as_owner(f"ALTER TABLE hyperstruck_spool ADD CONSTRAINT {MARKER} CHECK (false) NOT VALID")
    with pytest.raises(RuntimeError, match="answered 500"):
        client.request("PUT", f"{path}/documents/{MARKER}?user_id={MARKER}", b"Words", {"User-Agent": MARKER})


def check_that_every_connection_came_through_the_gate():
    held = "SELECT FROM pg_locks l WHERE l.pid = a.pid AND locktype = 'advisory' AND mode = 'ShareLock'"
    cursor = connections["admin"].cursor()
    cursor.execute(f"SELECT count(*) > 1, bool_and(EXISTS({held})) FROM pg_stat_activity a WHERE usename = 'team_app'")
    assert cursor.fetchone() == (True, True)


def test_web_worker_and_beat_run_apart_with_metrics_and_logs_that_hold_no_value(services, s3, tmp_path):
    team = Team.set_up(tmp_path, connections["admin"].get_connection_params(), f"{settings.REDIS_URL}?db=1", "memory")
    web, worker, beat = map(team.machine, ("web", "worker", "beat"))
    with web.start("web", f"--port={web.port}", "--workers=2") as serving, beat.start("beat") as beating:
        client = Client(web.port, team.machine("desk").first_key(MARKER), MARKER)
        wait_until_live(web, serving)
        client.observe(episode(crm({"seats": 4}, MARKER), from_the_web({"city": MARKER}, MARKER), run_id="r"))
        waiting = scrape(web)
        assert (waiting["jobs_waiting harvest"], waiting["worker_up"]) == (1, 0) and waiting["job_lag_seconds harvest"]
        assert get(web.port, "/healthz").status_code == 503

        with worker.start("worker") as working:
            assert client.wait_for("r", 90)["claim_count"] == 1
            check_the_metrics(web, client)
            check_that_every_connection_came_through_the_gate()
            for pid in family_of(working.pid):
                os.kill(pid, signal.SIGKILL)
            fail_with_the_marker(team, web, worker, client)
            family = family_of(working.pid) | family_of(serving.pid)
    assert [each.returncode for each in (serving, working, beating)] == [0, 0, 0] and all_end(family)
    assert [*tmp_path.glob("*/secrets/*_key"), *tmp_path.glob("*/keys"), *tmp_path.glob("*/blobs")] == []

    printed = "".join(each.log.read_text() for each in (web, worker, beat))
    lines = [json.loads(line) for line in printed.replace("\nworker: Warm shutdown (MainProcess)\n", "").splitlines()]
    assert MARKER not in printed and all({"time", "level", "logger", "message"} <= line.keys() for line in lines)
    failed = [(each["route"], each["status"]) for each in lines if "route" in each]
    assert failed == [("/agents/<agent_id>/documents/<text:doc_id>", 500)]
    assert [each["task"] for each in lines if "task" in each] == ["hyperstruck.tasks.work"]
    assert any(each["message"] == "Jobs finished." and each["kind"] == "harvest" for each in lines)


def test_a_taken_port_or_home_is_refused(services):
    with pytest.raises(CannotStart, match="already running"):
        call_command("up", port=free_port())
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        for command in ("up", "web"):
            with pytest.raises(CannotStart, match=f"port {port}"):
                call_command(command, port=port)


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
