"""What the middleware keeps of a run in a graph's state, and how it finds the run's tool calls among the messages."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Annotated, Any, NotRequired, TypedDict

from langchain.agents.middleware.types import AgentState, PrivateStateAttr, ToolCallRequest
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.types import Command

KEY, UNKNOWN_TOOL = "hyperstruck", "unknown"

Json = dict[str, Any]
Output = ToolMessage | Command[Any]


class Run(TypedDict):
    id: str
    goal: str
    user_id: str | None
    began_at: datetime
    recalled: list[str]
    calls: dict[str, Json]  # by message. They are copied here because a summary may remove the messages.


class MemoryState(AgentState[Any]):
    hyperstruck: NotRequired[Annotated[Run | None, PrivateStateAttr]]


def run_in(state: Any) -> Run | None:
    """A graph that wants only the guards may have any kind of state."""
    return state.get(KEY) if isinstance(state, Mapping) else None


def marked(output: Output, request: ToolCallRequest) -> Output:
    """Only what a tool really returned is reported: not a refusal, a structured answer or a caller's history."""
    if run := run_in(request.state):
        call = request.tool_call
        for message in (each for each in _tool_messages(output) if each.tool_call_id == call["id"]):
            message.response_metadata[KEY] = {"run": run["id"], "name": call["name"], "args": call["args"]}
    return output


def _tool_messages(output: Any) -> Iterator[ToolMessage]:
    if isinstance(output, ToolMessage):
        yield output
    elif isinstance(output, Command) and isinstance(output.update, dict):
        yield from _tool_messages(output.update.get("messages"))
    elif isinstance(output, list):
        for each in output:
            yield from _tool_messages(each)


def new_calls(state: Mapping[str, Any], run: Run) -> dict[str, Json]:
    return {
        str(message.id): message.response_metadata[KEY] | _outcome(message, "completed")
        for message in _tool_messages(state["messages"])
        if _is_of(run, message) and str(message.id) not in run["calls"]
    }


def other_calls(state: Mapping[str, Any], run: Run) -> list[Json]:
    """All else that the model had read by the run's last call: earlier turns, and a history that the caller keeps."""
    asked: dict[str | None, Mapping[str, Any]] = {}
    found: list[Json] = []
    read = 0
    for message in state["messages"]:
        if isinstance(message, AIMessage):
            asked |= {call["id"]: call for call in message.tool_calls}
        elif isinstance(message, ToolMessage) and _is_of(run, message):
            read = len(found)
        elif isinstance(message, ToolMessage) and (KEY in message.response_metadata or message.status != "error"):
            call = message.response_metadata.get(KEY) or asked.get(message.tool_call_id, {})
            found.append(
                {"name": call.get("name", UNKNOWN_TOOL), "args": call.get("args", {})} | _outcome(message, "skipped")
            )
    return found[:read]


def _is_of(run: Run, message: ToolMessage) -> bool:
    return bool(message.response_metadata.get(KEY, {}).get("run") == run["id"])


def _outcome(message: ToolMessage, status: str) -> Json:
    return {"result": message.content, "status": "failed" if message.status == "error" else status}
