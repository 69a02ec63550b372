"""The erasures, as a caller asks for them."""

from tests.people import ok


def withdraw(caller, doc_id, query=""):
    return ok(caller.client.delete(f"{caller.path}/documents/{doc_id}?{query}"))


def entity_id(caller, name):
    (found,) = [each["id"] for each in caller.entities(limit=200) if each["name"] == name]
    return found


def erase_entity(caller, name, query=""):
    return ok(caller.post(f"{caller.path}/entities/{entity_id(caller, name)}/erasure?{query}", b""))


def withdraw_source(caller, source, query=""):
    return ok(caller.post(f"{caller.path}/sources/withdrawal?{query}", {"source": source}))


def erase_end_user(caller, user_id, query=""):
    return ok(caller.post(f"/org/end-users/erasure?{query}", {"user_id": user_id}))


def delete_agent(caller, query=""):
    return ok(caller.post(f"{caller.path}/erasure?{query}", b""))


def counts(receipt):
    return {scope["scope"]: scope.get("count") for scope in receipt["scopes"]}
