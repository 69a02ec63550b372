"""Two web servers, two workers and two beats that share no home: python -m bench.apart BUCKET

It starts its own PostgreSQL and Redis. The bucket is yours, at the S3 server that the AWS_* variables name, and it
writes only under a random prefix. It stops with an error at the first thing that is not as it should be.
"""

import argparse
import os
import re
import signal
from contextlib import ExitStack, suppress

import boto3
import httpx

from bench import workload
from bench.drill import wait_for
from bench.installation import PASSWORD, Client, Installation, family_of, own_home
from bench.team import Team, recall, scrape, wait_until_live
from hyperstruck.connections import admin_database, redis_url
from hyperstruck.home import make_home
from hyperstruck.launcher.postgres import postgres
from hyperstruck.launcher.redis import redis_server

RUNS, AGENT = 200, "billing"


def expect(is_so: object, what: str) -> None:
    if not is_so:
        raise SystemExit(f"FAILS {what}")
    print(f"ok    {what}", flush=True)


def objects_of(team: Team, document: str) -> int:
    bucket, _, prefix = team.shared["HYPERSTRUCK_KEY_STORE"].removeprefix("s3://").removesuffix("keys").partition("/")
    stored = boto3.resource("s3").Bucket(bucket).objects.filter(Prefix=prefix)
    return sum(document.replace("-", "") in each.key for each in stored)


def share_a_session(first: Installation, second: Installation) -> None:
    with httpx.Client(trust_env=False, timeout=60) as browser:
        address = f"http://127.0.0.1:{first.port}/accounts/login/"
        (token,) = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(address).text)
        browser.post(address, data={"login": "owner@example.com", "password": PASSWORD, "csrfmiddlewaretoken": token})
        page = browser.get(f"http://127.0.0.1:{second.port}/admin/members/")
    expect(page.status_code == 200 and "owner@example.com" in page.text, "a sign-in on one holds on the other")


def report_and_kill(writer: Client, reader: Client, worker: int) -> None:
    firms = workload.firms(RUNS, seed=1)
    for at, firm in enumerate(firms):
        writer.observe(workload.episode(f"run-{at}", [firm]))
        for pid in (worker, *family_of(worker)) if at == RUNS // 2 else ():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    counts = [reader.wait_for(f"run-{at}", 120)["claim_count"] for at in range(RUNS)]
    expect(counts == [len(facts) for _, facts in firms], f"{RUNS} runs are read, though a worker is killed halfway")
    expect(all(name in recall(reader, f"Review {name}") for name, _ in firms), "the other web server recalls each")


def upload_and_withdraw(team: Team, writer: Client, reader: Client) -> None:
    path = f"{writer.agent_path()}/documents"
    writer.upload(f"{path}/kept.md", b"Kelmere Cartage's home port is Perth.")
    document = writer.upload(f"{path}/notes.md", b"Norwell Cartage's home port is Albany.")
    (passage, *_) = reader.ask(f"{path}/passages:search", {"question": "Norwell Cartage's port"})["items"]
    quote = reader.ask(f"{path}/citations:resolve", {"citation": passage["citation"]})["quote"]
    expect("Albany" in quote and "Albany" in recall(reader, "Norwell Cartage"), "the other quotes an upload")
    before = objects_of(team, document["id"])
    reader.request("DELETE", f"{path}/notes.md", None, {})
    expect(
        before and not objects_of(team, document["id"]), f"withdrawing it takes its {before} objects from the bucket"
    )
    expect("Albany" not in recall(writer, "Norwell Cartage"), "and its claim from the first")


def drill(team: Team) -> None:
    key, owner, backups = team.machine("desk").first_key(AGENT), team.owners_machine, str(team.folder / "backups")
    webs = [team.machine(f"web-{at}") for at in (1, 2)]
    writer, reader = (Client(web.port, key, AGENT) for web in webs)
    with ExitStack() as stack:
        serving = [stack.enter_context(web.start("web", f"--port={web.port}")) for web in webs]
        duties = [(duty, at) for duty in ("worker", "beat") for at in (1, 2)]
        doomed, *others = [stack.enter_context(team.machine(f"{duty}-{at}").start(duty)) for duty, at in duties]
        for web, process in zip(webs, serving, strict=True):
            wait_until_live(web, process)
        wait_for(lambda: all(family_of(each.pid) for each in (doomed, others[0])))
        share_a_session(*webs)
        report_and_kill(writer, reader, doomed.pid)
        finished = [team.machine(f"worker-{at}").log.read_text().count('"kind":"harvest"') for at in (1, 2)]
        print(f"      the killed worker committed {finished[0]} batches of them, and the other {finished[1]}")
        owner.succeed("backup", backups)
        upload_and_withdraw(team, writer, reader)
        recalls = sum(scrape(web)["recall_seconds_count resolve 2xx"] for web in webs)
        expect(recalls == RUNS + 2, "their metrics add up to every recall")
        owner.succeed("backup", backups)
        expect("No faults" in owner.succeed("verify"), "backup and verify work beside them")
        refused = owner.run("restore", backups, "--replace")
        expect("Stop it first" in refused.stderr, "restore is refused beside them")
    expect({each.returncode for each in serving + others} == {0}, "SIGTERM stops each with status 0")
    expect("No faults" in owner.succeed("restore", backups, "--replace"), "restore works once they have stopped")
    with webs[0].up():
        expect("Perth" in recall(writer, "Kelmere Cartage"), "`up` serves the same installation, as the application")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bucket")
    bucket = parser.parse_args().bucket
    if not os.environ.get("AWS_ENDPOINT_URL") or not os.environ.get("AWS_ACCESS_KEY_ID"):
        parser.error("Set AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
    with own_home() as folder:
        make_home()
        with postgres(), redis_server():
            admin = admin_database()
            superuser = {name.lower(): admin[name] for name in ("USER", "PASSWORD", "HOST")} | {"dbname": "postgres"}
            drill(Team.set_up(folder, superuser, redis_url(), bucket))


if __name__ == "__main__":
    main()
