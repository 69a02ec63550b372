"""What an agent's own process imports. It needs the server's address and a key, and nothing of Django."""

from hyperstruck.client.calls import AsyncClient, Client
from hyperstruck.client.episodes import Declaration, Episode, Step
from hyperstruck.client.replies import Accepted, Bound, Checked, Found, Recall, RunStatus
from hyperstruck.client.wire import HyperstruckError

__all__ = [
    "Accepted",
    "AsyncClient",
    "Bound",
    "Checked",
    "Client",
    "Declaration",
    "Episode",
    "Found",
    "HyperstruckError",
    "Recall",
    "RunStatus",
    "Step",
]
