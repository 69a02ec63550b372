import redis
from django.conf import settings
from django.db import connections

from claims.models import Run
from documents import blobs
from documents.models import Version
from hyperstruck.home import home
from tests.steps import ASHGROVE, crm, step

AWS_KEY = "AKIA" + "Q7XW2MZL4TRB6NCD"
RUN_KEY = "ghp_" + "a1B2" * 9
SECRETS = [RUN_KEY, AWS_KEY, "tr0ub4dor", "4012888888881881", "4012 8888 8888 1881", "536-90-4399", "plain words only"]


def everything_stored(agent):
    """Tables, as the superuser; every file of the home, PostgreSQL's and the logs among them; and Redis."""
    with connections["admin"].cursor() as cursor:
        tables = connections["admin"].introspection.table_names(cursor)
        found = [str(cursor.execute(f"SELECT t::text FROM {table} t").fetchall()).encode() for table in tables]
    found += [path.read_bytes() for path in home().rglob("*") if path.is_file()]
    with agent.scope("curate"):
        for version in Version.objects.select_related("text"):
            found += [blobs.read(version.document_id, sha256) for sha256 in (version.sha256, version.text.sha256)]
    with redis.Redis.from_url(settings.REDIS_URL) as client:
        found += [key + (client.dump(key) or b"") for key in client.scan_iter()]
    return found


def test_only_the_order_id_is_kept_and_the_secrets_are_nowhere(agent, caplog):
    result = {
        "deploy": AWS_KEY,
        "dashboard": "https://admin:tr0ub4dor@db.example/app",
        "paid_with": "4012 8888 8888 1881",
        "card_number": 4012888888881881,
        "holder": "536-90-4399",
        "answer": "plain words only",
        "repeated": "it was tr0ub4dor",
        AWS_KEY: "a key",
        "order_id": "4111111111111111",
    }
    leaky = crm(result)
    leaky["declared_sensitivity"]["result"] = {"answer": "secret"}
    elsewhere = step(f"tool {AWS_KEY}", {"company": AWS_KEY}, {"was": "tr0ub4dor"}, source_id=AWS_KEY, author=AWS_KEY)
    agent.report(leaky, elsewhere, goal=f"Use {AWS_KEY}", run_id=f"run {RUN_KEY}")
    for _ in ("while it waits", "once it is read"):
        stored = [*everything_stored(agent), caplog.text.encode()]
        assert not [secret for secret in SECRETS if any(secret.encode() in each for each in stored)]
        agent.work()
    assert [item["current"]["statement"] for item in agent.claims()] == ["order_id: 4111111111111111"]
    assert any(b"order_id: 4111111111111111" in each for each in stored)
    with agent.scope("curate"):
        assert Run.objects.get().dropped.keys() == {
            "credential",
            "card_number",
            "personal_identifier",
            "labelled_secret",
        }


def test_a_results_words_are_in_no_file_unencrypted(agent):
    agent.run(crm({"motto": "quixotic"}))
    files = [path.read_bytes() for path in (home() / "blobs").rglob("*") if path.is_file()]
    assert files
    assert not any(b"quixotic" in content or ASHGROVE.encode() in content for content in files)
