"""The calls that an agent makes. Recall fails open, steering fails closed, and the rest raise."""

import asyncio
import logging
import os
from collections.abc import Callable, Coroutine, Mapping
from functools import wraps
from typing import Any, ParamSpec, Self, TypeVar
from urllib.parse import quote

from hyperstruck.client.episodes import LONGEST_TEXT, Episode, new_run_id, parts_of
from hyperstruck.client.replies import Accepted, Agent, Agents, Bound, Checked, Found, Recall, RunStatus
from hyperstruck.client.wire import HyperstruckError, Patience, Reply, Wire

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Qualifiers = Mapping[str, str] | None

logger = logging.getLogger("hyperstruck.client")


class Client:
    """Threads may share one. `agent` is needed only if the key is for several."""

    def __init__(
        self,
        base_url: str | None = None,
        api_key: str | None = None,
        *,
        agent: str | None = None,
        recall_timeout: float = 2,
        check_timeout: float = 5,
        timeout: float = 30,
    ) -> None:
        self._wire = Wire(_given(base_url, "BASE_URL"), _given(api_key, "API_KEY"))
        self._name = _given(agent, "AGENT")
        self._agent: Agent | None = None
        self._recalling, self._steering = Patience(recall_timeout, 1), Patience(check_timeout, 2)
        self._patient = Patience(timeout, 4)

    def recall(self, goal: str, *, run_id: str | None = None, user_id: str | None = None) -> Recall:
        """Give the `run_id` that the run will be reported under, and the claims that it used stay fresh."""
        body = {"run_id": run_id or new_run_id(), "goal": goal[:LONGEST_TEXT], "user_id": user_id}
        try:
            return self._in_run_loop("/resolve", body, Recall, self._recalling)
        except HyperstruckError as error:
            logger.warning("Nothing was recalled. %s", error)
            return Recall(outcome="failed", error=str(error))

    def search(self, question: str, *, limit: int = 20, user_id: str | None = None) -> Found:
        """It finds no held claim, even with a key that may curate."""
        body = {"question": question, "limit": limit, "user_id": user_id, "as_agent": True}
        return self._of_agent("claims/search", body, Found, self._patient)

    def bind(self, entity: str, attribute: str, *, qualifiers: Qualifiers = None, user_id: str | None = None) -> Bound:
        body = {"entity": entity, "attribute": attribute, "qualifiers": qualifiers, "user_id": user_id}
        try:
            return self._of_agent("bind", body, Bound, self._steering)
        except HyperstruckError as error:
            logger.warning("No value was bound. %s", error)
            return Bound(value=None, reason=f"Memory could not be asked. {error}")

    def check(
        self, entity: str, attribute: str, value: object, *, qualifiers: Qualifiers = None, user_id: str | None = None
    ) -> Checked:
        body = {"entity": entity, "attribute": attribute, "value": value, "qualifiers": qualifiers, "user_id": user_id}
        try:
            return self._of_agent("check", body, Checked, self._steering)
        except HyperstruckError as error:
            logger.warning("A value could not be checked. %s", error)
            return Checked(ok=False, reason=f"It could not be checked. {error}")

    def observe(self, episode: Episode, *, user_id: str | None = None) -> Accepted:
        return self._report("/observe", episode, {"user_id": user_id})

    def reinforce(self, episode: Episode, *, is_delivered: bool = True, user_id: str | None = None) -> Accepted:
        """As `observe`, and says whether the model saw what was recalled."""
        return self._report("/reinforce", episode, {"is_delivered": is_delivered, "user_id": user_id})

    def decline(self, run_id: str, reason: str = "nothing to report", *, user_id: str | None = None) -> Accepted:
        body = {"run_id": run_id, "reason": reason, "user_id": user_id}
        return self._in_run_loop("/decline", body, Accepted, self._patient)

    def status(self, run_id: str) -> RunStatus:
        return self._wire.ask(f"/learning-runs/{quote(run_id, safe='')}/status", None, RunStatus, self._patient)

    def close(self) -> None:
        self._wire.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _report(self, path: str, episode: Episode, more: dict[str, Any]) -> Accepted:
        parts = [self._in_run_loop(path, more | {"episode": p}, Accepted, self._patient) for p in parts_of(episode)]
        return parts[0]

    def _in_run_loop(self, path: str, body: dict[str, Any], shape: type[Reply], patience: Patience) -> Reply:
        name = self._name or self._own_agent(patience).name
        return self._wire.ask(path, body | {"agent_name": name}, shape, patience)

    def _of_agent(self, path: str, body: dict[str, Any], shape: type[Reply], patience: Patience) -> Reply:
        return self._wire.ask(f"/agents/{quote(self._own_agent(patience).id)}/{path}", body, shape, patience)

    def _own_agent(self, patience: Patience) -> Agent:
        cursor: str | None = ""
        while not self._agent:
            if cursor is None:
                raise HyperstruckError(f"This key has no agent{self._name and f' named {self._name}'}.")
            page = self._wire.ask(f"/agents?limit=200&cursor={quote(cursor)}", None, Agents, patience)
            if not self._name and len(page.items) > 1:
                raise HyperstruckError("This key is for several agents. Name one in HYPERSTRUCK_AGENT.")
            self._agent = next((each for each in page.items if self._name in ("", each.name)), self._agent)
            cursor = page.next_cursor
        return self._agent


class AsyncClient:
    """The same calls, each made on a thread so that the event loop goes on."""

    def __init__(self, client: Client | None = None) -> None:
        client = client or Client()
        self.recall, self.search = on_thread(client.recall), on_thread(client.search)
        self.bind, self.check = on_thread(client.bind), on_thread(client.check)
        self.observe, self.reinforce = on_thread(client.observe), on_thread(client.reinforce)
        self.decline, self.status = on_thread(client.decline), on_thread(client.status)
        self.close = on_thread(client.close)


def on_thread(call: Callable[Arguments, Result]) -> Callable[Arguments, Coroutine[Any, Any, Result]]:
    @wraps(call)
    async def awaited(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return await asyncio.to_thread(call, *args, **kwargs)

    return awaited


def _given(value: str | None, variable: str) -> str:
    return (os.environ.get(f"HYPERSTRUCK_{variable}", "") if value is None else value).strip()
