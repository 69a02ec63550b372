import pytest

from claims.metrics import measuring

TOKEN = "sixteen or more characters"


@pytest.mark.parametrize("header", [None, "Bearer ", TOKEN, f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}x", "Bearer é"])
def test_only_the_whole_token_is_given_the_metrics(settings, rf, header):
    settings.METRICS_TOKEN = TOKEN
    reply = measuring(None)(rf.get("/metrics", headers={"Authorization": header} if header else {}))
    assert reply.status_code == 401 and b"hyperstruck_" not in reply.content
