from typing import Any

from django.core.management import BaseCommand


class Command(BaseCommand):
    """It is here for `help`. The bare `hyperstruck mcp` starts before Django is loaded."""

    help = (
        "Serves memory to an MCP client on standard input and output. It reads HYPERSTRUCK_BASE_URL and "
        "HYPERSTRUCK_API_KEY, and optionally HYPERSTRUCK_AGENT and HYPERSTRUCK_USER_ID."
    )
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        from hyperstruck.client.mcp_server import serve

        serve()
