"""A conversation as an episode: OpenAI's chat messages and Responses items, and Anthropic's messages."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from hyperstruck import jsontext
from hyperstruck.errors import Refusal

Json = dict[str, Any]

_ROLES = ("system", "developer", "user", "assistant", "tool", "function")
_CALLS = ("function_call", "custom_tool_call", "mcp_call", "tool_use", "server_tool_use", "mcp_tool_use")
_ITEM_ENDINGS = ("message", "reasoning", "_call", "_call_output", "mcp_list_tools")
_FAILURES = ("error", "failed", "incomplete")
_LONGEST_GOAL, _LONGEST_NAME = 8000, 200


def is_message(value: Any) -> bool:
    if not isinstance(value, dict) or "steps" in value or "messages" in value:
        return False
    return "role" in value or str(value.get("type")).endswith(_ITEM_ENDINGS)


def messages_in(record: Json) -> list[Any] | None:
    """Those of a request, a response, or both in one object."""
    said = record.get("input")
    found = [record.get("messages"), [{"role": "user", "content": said}] if isinstance(said, str) else said]
    found += [record.get("output")]
    if isinstance(choices := record.get("choices"), list):
        found.append([each.get("message") for each in choices[:1] if isinstance(each, dict)])
    lists = [each for each in found if isinstance(each, list)]
    return [message for each in lists for message in each] if lists else None


def episode_of(messages: list[Any]) -> Json:
    steps: list[Json] = []
    waiting: dict[str, Json | None] = {}
    goal = answer = ""
    for number, message in enumerate(messages, 1):
        if not isinstance(message, dict) or not ("role" in message or "type" in message):
            raise Refusal(f"Message {number} has neither a `role` nor a `type`.")
        if message.get("role", "user") not in _ROLES:
            raise Refusal(f"Message {number} has a `role` that is none of {', '.join(_ROLES)}.")
        for part in _parts(message):
            kind = str(part.get("type"))
            if kind in _CALLS:
                steps.append(step := _step(part, len(steps) + 1))
                # Two calls with one id, or with none, might get each other's results.
                waiting[_call_id(part)] = None if _call_id(part) in waiting else step
            if kind.endswith(("tool_result", "_call_output")) or kind == "mcp_call":
                if not (called := waiting.pop(_call_id(part), None)):
                    # Nothing says which tool it is from, so an outsider may have written it.
                    steps.append(called := _step({"name": "unknown"}, len(steps) + 1))
                    called["declared_sensitivity"] = {"provenance": {"channel": "unknown"}}
                is_failed = part.get("is_error") or part.get("error") or part.get("status") in _FAILURES
                called["result"] = part.get("content", part.get("output"))
                called["status"] = "failed" if is_failed else "completed"
        if message.get("role") == "user":
            goal = goal or _text(message)
        elif message.get("role") == "assistant":
            answer = _text(message)
    return {"goal": goal[:_LONGEST_GOAL], "steps": steps, "outcome": {"is_success": True, "final_output": answer}}


def _parts(message: Json) -> Iterator[Json]:
    """A message's calls and results, with OpenAI's chat forms put as its Responses items are."""
    if message.get("role") in ("tool", "function"):
        call_id = message.get("tool_call_id") or message.get("name")
        yield message | {"type": "function_call_output", "call_id": call_id}
        return
    yield message
    yield from _objects(message.get("content"))
    for call in _objects(message.get("tool_calls")):
        (inner,) = _objects([call.get("function") or call.get("custom") or call]) or [{}]
        yield inner | {"type": "function_call", "call_id": call.get("id")}
    for call in _objects([message.get("function_call")]):
        yield call | {"type": "function_call"}


def _call_id(part: Json) -> str:
    return str(part.get("call_id") or part.get("tool_use_id") or part.get("id") or part.get("name"))


def _step(call: Json, number: int) -> Json:
    """It is skipped until its result is found."""
    if not (name := call.get("name")):
        raise Refusal(f"Tool call {number} has no name.")
    if server := call.get("server_label") or call.get("server_name"):
        name = f"mcp__{server}__{name}"
    args = call.get("arguments", call.get("input", call.get("args"))) or {}
    if isinstance(args, str):
        with suppress(ValueError):
            args = jsontext.loads(args)
    args = args if isinstance(args, dict) else {"input": args}
    return {"id": str(number), "name": str(name)[:_LONGEST_NAME], "args": args, "status": "skipped"}


def _text(message: Json) -> str:
    if isinstance(content := message.get("content"), str):
        return content
    return "\n".join(block["text"] for block in _objects(content) if isinstance(block.get("text"), str))


def _objects(value: Any) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
