"""Finds every URL, and the ids that it takes. One that is new is walked too, or fails for want of an id."""

import re
from uuid import uuid4

from django.apps import apps
from django.db import connections
from django.test import RequestFactory

from curation.urls import urlpatterns
from hyperstruck.urls import api_urls
from tests.curation.test_page_permissions import patterns

# With the methods that each takes.
API = {str(url.pattern): url.callback(RequestFactory().options("/"))["Allow"].split(", ") for url in api_urls}
PAGES = list(patterns(urlpatterns))
# Any other name that ends in `x_id` is a row of the model X.
_MODEL_OF = {
    **dict.fromkeys(["statement_id", "rival_id", "item_id", "replaces"], "claim"),
    **dict.fromkeys(["synonym_id", "home_id"], "attribute"),
    **dict.fromkeys(["decided_by", "request_id"], "decision"),
    "receipt_id": "erasure",
    **dict.fromkeys(["twin_id", "into", "from", "entity", "owner"], "entity"),
    "key_id": "apikey",
}


def everyones(sql, params=()):
    """Past the policies, as the database's superuser."""
    with connections["admin"].cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall()


def columns_of(model):
    return {field.attname for field in model._meta.concrete_fields}


class Ids(dict):
    """For each name in a URL or a body, the id of such a row of the agent's, or of its end user's."""

    def __init__(self, agent, end_user="", **known):
        super().__init__(agent_id=agent.id, **known)
        self.owner = {"organization_id": agent.org.id, "agent_id": agent.id, "end_user": end_user}

    def __missing__(self, name):
        found = self.all_for(name)
        assert found, f"Say in _MODEL_OF what <{name}> is the id of."
        return self.setdefault(name, found[0])

    def all_for(self, name):
        if name in self:
            return [self[name]]
        wanted = _MODEL_OF.get(name, name.removesuffix("_id").rpartition("_")[2])
        models = [model for model in apps.get_models() if model._meta.model_name == wanted]
        if not models:
            return []
        owner = {column: value for column, value in self.owner.items() if column in columns_of(models[0])}
        where = " AND ".join(f"{column} = %s" for column in owner) or "false"
        column = "request_id" if wanted == "decision" else "id"
        rows = everyones(f"SELECT {column} FROM {models[0]._meta.db_table} WHERE {where} LIMIT 50", [*owner.values()])
        return [row_id for (row_id,) in rows] or [uuid4()]


def uuids_in(text):
    return set(re.findall(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", text))
