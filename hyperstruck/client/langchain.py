"""Middleware for `create_agent`. In a plain LangGraph graph, its hooks are nodes and a ToolNode's wrappers.

All that belongs to one run is in the graph's state, so runs and threads can share one instance.
"""

import logging
import warnings
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from langchain.agents.middleware.types import (
    AgentMiddleware,
    ModelRequest,
    ModelResponse,
    ToolCallRequest,
)
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.errors import GraphBubbleUp
from langgraph.runtime import Runtime

from hyperstruck.client.calls import Client, on_thread
from hyperstruck.client.episodes import LONGEST_TEXT, MOST_STEPS, Declaration, Episode, Step, new_run_id
from hyperstruck.client.graph_state import (
    KEY,
    UNKNOWN_TOOL,
    Json,
    MemoryState,
    Output,
    Run,
    marked,
    new_calls,
    other_calls,
    run_in,
)
from hyperstruck.client.guards import Guard
from hyperstruck.client.wire import HyperstruckError

__all__ = ["Declaration", "Guard", "Memory", "MemoryState"]

MOST_RECALLS_A_TURN, MOST_RECALLED = 4, 24_000  # the second in characters
_OVERLAP = 200  # so that no name is cut in two

logger = logging.getLogger("hyperstruck.client")


class Memory(AgentMiddleware[MemoryState, Any]):
    """List it last, so that it checks the arguments that a tool really gets. `user_id` is given the run's context."""

    state_schema = MemoryState

    def __init__(
        self,
        client: Client | None = None,
        *,
        declarations: Mapping[str, Declaration] | None = None,
        guards: Iterable[Guard] = (),
        user_id: Callable[[Any], str | None] = lambda context: None,
    ) -> None:
        self._client, self._declarations = client or Client(), declarations or {}
        self._guards, self._user_id = tuple(guards), user_id

    def before_agent(self, state: MemoryState, runtime: Runtime[Any]) -> Json:
        self._report_failure(state)  # of the thread's last run, if that never came to its end
        goal = next((each.text for each in reversed(state["messages"]) if isinstance(each, HumanMessage)), "")
        user_id, now = self._user_id(runtime.context), datetime.now(UTC)
        run = Run(id=new_run_id(), goal=str(goal), user_id=user_id, began_at=now, recalled=[], calls={})
        return {KEY: self._with_recall(run, run["goal"])}

    def before_model(self, state: MemoryState, runtime: Runtime[Any]) -> Json | None:
        if not (run := run_in(state)) or not (new := new_calls(state, run)):
            return None
        said = "\n".join(f"{call['args']} {call['result']}" for call in new.values())
        return {KEY: self._with_recall({**run, "calls": run["calls"] | new}, said)}

    def after_agent(self, state: MemoryState, runtime: Runtime[Any]) -> Json:
        if run := run_in(state):
            last = state["messages"][-1]
            answer = str(last.text) if isinstance(last, AIMessage) else None
            self._report(run, replace(self._episode(state, run), final_output=answer))
        return {KEY: None}

    def recalled(self, state: Mapping[str, Any]) -> str:
        """For the system prompt. It is never put among the messages."""
        return "\n".join(run["recalled"]) if (run := run_in(state)) else ""

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        try:
            return handler(self._informed(request))
        except Exception as error:
            self._report_failure(request.state, error)
            raise

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Output]) -> Output:
        try:
            return self._refusal(request) or marked(handler(request), request)
        except Exception as error:
            self._report_failure(request.state, error)
            raise

    async def abefore_agent(self, state: MemoryState, runtime: Runtime[Any]) -> Json:
        return await on_thread(self.before_agent)(state, runtime)

    async def abefore_model(self, state: MemoryState, runtime: Runtime[Any]) -> Json | None:
        return await on_thread(self.before_model)(state, runtime)

    async def aafter_agent(self, state: MemoryState, runtime: Runtime[Any]) -> Json:
        return await on_thread(self.after_agent)(state, runtime)

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        try:
            return await handler(self._informed(request))
        except Exception as error:
            await on_thread(self._report_failure)(request.state, error)
            raise

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Output]]
    ) -> Output:
        try:
            return await on_thread(self._refusal)(request) or marked(await handler(request), request)
        except Exception as error:
            await on_thread(self._report_failure)(request.state, error)
            raise

    def _with_recall(self, run: Run, text: str) -> Run:
        """Only the server knows which entities a text names, so it is asked, and the lines that are new are kept."""
        recalled = list(run["recalled"])
        for start in range(0, len(text) or 1, LONGEST_TEXT - _OVERLAP)[:MOST_RECALLS_A_TURN]:
            if sum(map(len, recalled)) >= MOST_RECALLED:
                break
            found = self._client.recall(text[start:], run_id=run["id"], user_id=run["user_id"])
            if found.error:
                break
            known = {line for block in recalled for line in block.splitlines() if line.startswith("- ")}
            lines = [line for line in (found.text or "").splitlines() if line not in known]
            recalled += ["\n".join(lines)] if any(line.startswith("- ") for line in lines) else []
        return {**run, "recalled": recalled}

    def _informed(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        if not (recalled := self.recalled(request.state)):
            return request
        prompt = request.system_message or SystemMessage("")
        if isinstance(prompt.content, str):
            return request.override(system_message=SystemMessage(f"{prompt.content}\n\n{recalled}".lstrip()))
        return request.override(system_message=SystemMessage([*prompt.content, {"type": "text", "text": recalled}]))

    def _refusal(self, request: ToolCallRequest) -> ToolMessage | None:
        self._require_known([tool.name for tool in request.runtime.tools])
        call = request.tool_call
        for guard in (each for each in self._guards if each.tool == call["name"]):
            if objection := guard.objection(self._client, call["args"], self._user_id(request.runtime.context)):
                told = f"Refused, and not run. {objection} Tell the user, and do not try to get round this."
                return ToolMessage(told, tool_call_id=call["id"], name=call["name"], status="error")
        return None

    def _require_known(self, tools: list[str]) -> None:
        """A misspelt name, or a sub-agent's tool, would otherwise go unguarded without a word."""
        for guard in self._guards:
            if guard.tool not in tools and not guard.may_be_absent:
                raise ValueError(f"A guard names {guard.tool!r}, which is not among this agent's tools: {tools}.")
        for name in self._declarations.keys() - tools:
            warnings.warn(f"A declaration names {name!r}, which is not among this agent's tools.", stacklevel=1)

    def _episode(self, state: Mapping[str, Any], run: Run) -> Episode:
        """Earlier turns go first, as skipped steps. These give no claim, but show what came from an outsider."""
        own = list((run["calls"] | new_calls(state, run)).values())
        earlier, room = other_calls(state, run), max(0, MOST_STEPS - len(own)) if own else 0
        declared = {UNKNOWN_TOOL: Declaration(is_reachable=True), **self._declarations}
        steps = [
            Step(c["name"], c["args"], c["result"], declared.get(c["name"], Declaration()), c["status"])
            for c in earlier[max(0, len(earlier) - room) :] + own
        ]
        return Episode(run["goal"], steps, run["id"], occurred_at=run["began_at"])

    def _report_failure(self, state: Any, error: Exception | None = None) -> None:
        """Under an id of its own, since the run may yet be retried or resumed, and reported whole."""
        if (run := run_in(state)) and not isinstance(error, GraphBubbleUp):
            episode = self._episode(state, run)
            self._report(run, replace(episode, run_id=f"{run['id']}:failed:{len(episode.steps)}", is_success=False))

    def _report(self, run: Run, episode: Episode) -> None:
        try:
            self._client.reinforce(episode, is_delivered=bool(run["recalled"]), user_id=run["user_id"])
        except HyperstruckError as error:
            logger.error("Run %s was not reported, so nothing is learned from it. %s", episode.run_id, error)
