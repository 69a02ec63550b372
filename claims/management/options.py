"""Options that several commands take."""

from datetime import UTC, datetime

from django.core.management import CommandParser

from claims.episodes import in_utc


def add_agent_options(parser: CommandParser) -> None:
    parser.add_argument("--org", metavar="NAME", help="needed if there are several")
    parser.add_argument("--agent", metavar="NAME", help="needed if there are several; made if it is new")


def moment(text: str) -> datetime:
    given = datetime.fromisoformat(text)
    return in_utc(given if given.tzinfo else given.replace(tzinfo=UTC))
