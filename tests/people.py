"""The callers that tests act as."""

import json
from io import BytesIO, StringIO
from urllib.parse import urljoin
from uuid import uuid4

from django.core.management import call_command
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from guardian.shortcuts import assign_perm

from hyperstruck import jobs
from hyperstruck.boundaries import tenant_models
from hyperstruck.home import home
from hyperstruck.keys import DEFAULT_SCOPES, create_key
from hyperstruck.models import Agent
from hyperstruck.organizations import add_member, create_organization, ensure_agent
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, end_user_key, scoped
from tests.markup import form_in, link_in, text_of
from tests.steps import ASHGROVE, episode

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

    def write(self, path, **body):
        """A curation write."""
        return self.post(f"{self.path}/{path}", {"request_id": str(uuid4()), **body})

    def verdict(self, statement, outcome="stands", **body):
        return self.write("verdicts", statement_id=statement["id"], outcome=outcome, **body)

    def undo(self, reply, **body):
        return self.write(f"decisions/{reply['request_id']}/undo", **body)

    def set_nature(self, attribute, **nature):
        (found,) = [each for each in ok(self.get(f"{self.path}/attributes"))["items"] if each["name"] == attribute]
        return self.write(f"attributes/{found['id']}/nature", **nature)

    def bind(self, attribute, entity=ASHGROVE, **more):
        return ok(self.post(f"{self.path}/bind", {"entity": entity, "attribute": attribute, **more}))["value"]

    def check(self, attribute, value, entity=ASHGROVE, **more):
        return ok(self.post(f"{self.path}/check", {"entity": entity, "attribute": attribute, "value": value, **more}))[
            "ok"
        ]

    def to_decide(self, **query):
        return ok(self.get(f"{self.path}/to-decide", **query))["entries"]

    def document(self, doc_id, **query):
        return ok(self.get(f"{self.path}/documents/{doc_id}", **query))

    def cited_by(self, doc_id, **more):
        return ok(self.post(f"{self.path}/documents/cited-by", {"doc_id": doc_id, **more}))

    def passages(self, question, **more):
        return ok(self.post(f"{self.path}/documents/passages:search", {"question": question, **more}))["items"]

    def put(self, doc_id, content, metadata=None, **headers):
        """`type="pdf"` is the header X-Document-Type. With `metadata` it is sent as multipart."""
        headers = {f"X-Document-{name.replace('_', '-')}": value for name, value in headers.items()}
        body, kind = content.encode() if isinstance(content, str) else content, "application/octet-stream"
        if metadata:
            body = encode_multipart(BOUNDARY, {"content": BytesIO(body), "metadata": json.dumps(metadata)})
            kind = MULTIPART_CONTENT
        return self.client.put(f"{self.path}/documents/{doc_id}", body, kind, headers=headers)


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

    def wake(self):
        """Does the jobs that were put off."""
        jobs.Job.objects.filter(agent_id=self.id, state="queued").update(due_at=jobs.timezone.now())
        self.work()

    def command(self, name, *arguments):
        printed = StringIO()
        call_command(name, *map(str, arguments), org=self.org.name, agent=self.name, stdout=printed)
        return printed.getvalue()

    def status(self, run_id):
        return ok(self.get(f"/learning-runs/{run_id}/status"))

    def run(self, *steps, **fields):
        """Reports a run, does the worker's part, and returns the run's status."""
        run_id = self.report(*steps, **fields)["run_id"]
        self.work()
        status = self.status(run_id)
        assert status["state"] == "finished", status
        return status

    def upload(self, doc_id, content, metadata=None, **headers):
        """Sends a version, does the worker's part, and returns the document."""
        ok(self.put(doc_id, content, metadata, **headers), 202)
        self.work()
        document = self.document(doc_id)
        assert document["state"] == "ready", document
        return document

    def distill(self, *evidence, **fields):
        body = {"agent_name": self.name, "run_id": f"distill:{uuid4().hex}", "evidence": evidence, **fields}
        run_id = ok(self.post("/distill", body), 202)["run_id"]
        self.work()
        return self.status(run_id)

    def resolve(self, goal, **more):
        return ok(self.post("/resolve", {"agent_name": self.name, "run_id": "next", "goal": goal, **more}))

    def told(self, goal, **more):
        return self.resolve(goal, **more)["injected_facts_text"] or ""

    def everything_stored(self):
        """The agent's rows as text, and every file in the blob store."""
        with self.scope("curate"):
            rows = [fetch(f"SELECT t::text FROM {model._meta.db_table} t") for model in tenant_models()]
        blobs = [path.read_bytes() for path in (home() / "blobs").rglob("*") if path.is_file()]
        return str(rows).encode() + b"".join(blobs)

    def scope(self, purpose, user_id=None):
        return scoped(Scope(self.org.id, (self.id,), Purpose(purpose), end_user_key(user_id)))


class Member(Caller):
    def __init__(self, org, role, agent):
        self.membership = add_member(organization=org, email=f"{uuid4().hex}@example.com", password=PASSWORD, role=role)
        self.user, self.path, self.client = self.membership.user, agent.path, Client()
        self.client.force_login(self.user)

    def grant(self, permission, agent):
        """Such as steward_space, on the agent's space, or erase_agent, on the agent."""
        with agent.scope("curate"):
            row = Agent.objects.get(id=agent.id)
            assign_perm(permission, self.user, row.space if permission.endswith("space") else row)
        return self

    def read(self, url, **query):
        """What a page says."""
        response = self.client.get(url, query or None)
        assert response.status_code == 200, text_of(response)
        return text_of(response)

    def follow(self, url, *links):
        """Where the links that begin with those words lead, one after another."""
        for words in links:
            url = urljoin(url, link_in(self.client.get(url), words))
        return url

    def submit(self, url, button=None, **values):
        """Opens a page, and sends the form that has the button, as a browser without JavaScript would."""
        action, fields = form_in(self.client.get(url), button)
        return self.client.post(action or url, fields | values)

    def sign_in(self):
        """With the password, so that the session counts as fresh."""
        self.client.logout()
        assert self.client.post("/accounts/login/", {"login": self.user.email, "password": PASSWORD}).status_code == 302
        return self

    def unfiled(self):
        return ok(self.get("/org/claims/abstained"))["items"]

    def proposals(self):
        return ok(self.get("/org/claims/split-proposals"))["items"]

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


def code(response):
    return response.status_code, response.json()["detail"]["code"]
