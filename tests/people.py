"""The callers that tests act as."""

import json
from uuid import uuid4

from django.test import Client

from hyperstruck import jobs
from hyperstruck.keys import DEFAULT_SCOPES, create_key
from hyperstruck.organizations import add_member, create_organization, ensure_agent
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, end_user_key, scoped
from tests.steps import episode

PASSWORD = "a long enough phrase"


def new_organization():
    name = uuid4().hex
    return create_organization(name=name, owner_email=f"owner-{name}@example.com", password=PASSWORD)


class Caller:
    def get(self, path, **query):
        return self.client.get(path, query)

    def post(self, path, body):
        return self.client.post(path, body if isinstance(body, bytes) else json.dumps(body), "application/json")

    def claims(self, **query):
        return ok(self.get(f"{self.path}/claims", limit=200, **query))["items"]

    def line(self, attribute, **query):
        (found,) = [item for item in self.claims(**query) if item["attribute"]["name"] == attribute]
        return found

    def entities(self, **query):
        return ok(self.get(f"{self.path}/entities", **query))["items"]

    def search(self, question, **more):
        return ok(self.post(f"{self.path}/claims/search", {"question": question, **more}))

    def cite(self, citation, **more):
        return ok(self.post(f"{self.path}/documents/citations:resolve", {"citation": citation, **more}))


class AgentKey(Caller):
    def __init__(self, org, name, scopes=DEFAULT_SCOPES, for_all=False):
        self.org, self.name = org, name
        self.token = create_key(organization=org, label="Sync", agent_name=None if for_all else name, scopes=scopes)
        self.id = ensure_agent(organization_id=org.id, name=name).id
        self.path = f"/agents/{self.id}"
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"})

    def report(self, *steps, route="/observe", user_id=None, **fields):
        body = {"agent_name": self.name, "user_id": user_id, "episode": episode(*steps, **fields)}
        return ok(self.post(route, body), 202)

    def work(self):
        while jobs.Job.objects.filter(agent_id=self.id, due_at__lte=jobs.timezone.now()).exists():
            jobs.work(self.id)

    def status(self, run_id):
        return ok(self.get(f"/learning-runs/{run_id}/status"))

    def run(self, *steps, **fields):
        """Reports a run, does the worker's part, and returns the run's status."""
        run_id = self.report(*steps, **fields)["run_id"]
        self.work()
        status = self.status(run_id)
        assert status["state"] == "finished", status
        return status

    def resolve(self, goal, **more):
        return ok(self.post("/resolve", {"agent_name": self.name, "run_id": "next", "goal": goal, **more}))

    def told(self, goal, **more):
        return self.resolve(goal, **more)["injected_facts_text"] or ""

    def scope(self, purpose, user_id=None):
        return scoped(Scope(self.org.id, (self.id,), Purpose(purpose), end_user_key(user_id)))


class Member(Caller):
    def __init__(self, org, role, agent):
        self.membership = add_member(organization=org, email=f"{uuid4().hex}@example.com", password=PASSWORD, role=role)
        self.user, self.path, self.client = self.membership.user, agent.path, Client()
        self.client.force_login(self.user)

    def queue(self, **query):
        return ok(self.get("/org/claims/quarantine", limit=200, **query))["items"]

    def decide(self, row, verb, **body):
        return self.post(f"{self.path}/claims/{row['claim_id']}/{verb}", {"request_id": str(uuid4()), **body})

    def release_all(self, **query):
        for row in self.queue(**query):
            ok(self.decide(row, "release"))


def ok(response, status=200):
    assert response.status_code == status, response.content
    return response.json()


def value_of(statement):
    return statement["value"].get("number", statement["value"].get("text"))
