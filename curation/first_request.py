"""A request that gives a new agent its first claim."""

import json
import shlex


def first_request(address: str, agent_name: str, token: str | None) -> str:
    """Quoted for a shell, since an agent's name is its maker's to choose."""
    step = {"id": "1", "name": "get_carrier", "args": {"carrier": "Example Cartage"}, "result": {"export_limit": 100}}
    episode = {"run_id": "first", "goal": "Look up a carrier", "outcome": {"is_success": True}, "steps": [step]}
    body = json.dumps({"agent_name": agent_name, "episode": episode}, ensure_ascii=False)
    return (
        f'curl {shlex.quote(address)} \\\n  -H "Authorization: Bearer {token or "$KEY"}" \\\n  -d {shlex.quote(body)}'
    )
