"""Whether an outsider could have written a tool's result. It is declared or detected, and never undone."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from documents.wording import phrase_of, vocabulary

CHANNELS = vocabulary("unknown chat email meeting api cursor mcp curl web") | {
    "document_store",
    "system_of_record",
    "claude_code",
}
OPEN_CHANNELS = vocabulary("web email chat meeting unknown")

_OPEN_TOOL = re.compile(
    r"\b(?:web(?:search|fetch|page|site|browser)?|internet search|search internet|online|kagi|articles?|navigate"
    r"|intercom|conversations?|comments|reviews|form submissions?|(?:page|fetch) content|browser?|browse|scraper?"
    r"|crawler?|https?"
    r"|curl|wget|urls?|bing|brave|tavily|exa|serp(?:api|er)?|duck ?duck ?go|ddg|perplexity|firecrawl|playwright"
    r"|puppeteer|wikipedia|news|rss|google search|search google|search engine"
    r"|g?mail(?:box)?|inbox|outlook|imap|slack|chat|discord|whats ?app|telegram|sms|messages?|transcripts?"
    r"|(?:ms|microsoft) teams|twitter|tweets?|reddit|forum"
    r"|e ?mails?)\b(?! (?:address|usage|server|plan|setting|quota|count))"
    r"|^(?:search|google|fetch|(?:fetch|open|read|get|visit) (?:page|link))$"
)
_SOMEONES_ADDRESS = re.compile(r"\b(?:customer|user|contact|billing|employee|supplier|vendor|member|manager) email$")
_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_OWN_ENDPOINT = re.compile(r"\b(?:base|instance|callback|webhook|server) url\b")
_HTML_PAGE = re.compile(r"<(?:!doctype html|html[ >]|body[ >])", re.IGNORECASE)
_LINK_FIELDS = vocabulary("url link href source_url")
_PAGE_FIELDS = vocabulary("snippet content raw_content page_content markdown html excerpt")
_SENDER_FIELDS = vocabulary("from sender")


def channel_of(declared: str | None) -> str:
    return "api" if not declared else declared if declared in CHANNELS else "unknown"


def is_reachable(*, is_declared: bool, channel: str, tool: str, args: dict[str, Any], result: Any) -> bool:
    about = phrase_of(tool).partition(" by ")[0]  # "by email" only says how it looks
    return (
        is_declared
        or channel in OPEN_CHANNELS
        or bool(_OPEN_TOOL.search(about) and not _SOMEONES_ADDRESS.search(about))
        or any(_URL.fullmatch(str(v).strip()) and not _OWN_ENDPOINT.search(phrase_of(k)) for k, v in args.items())
        or any(map(_is_page_or_mail, _nodes(result)))
    )


def site_of(args: dict[str, Any], result: Any) -> str | None:
    """The one site that a call fetched or that all its pages are from."""
    links = [value for value in args.values() if isinstance(value, str)]
    if not any(map(_URL.fullmatch, links)):
        records = (node for node in _nodes(result) if isinstance(node, dict))
        links = [v for r in records for k, v in r.items() if phrase_of(k) in _LINK_FIELDS and isinstance(v, str)]
    try:
        hosts = {(urlsplit(link).hostname or "").removeprefix("www.") for link in links if _URL.fullmatch(link)}
    except ValueError:
        return None
    return hosts.pop()[:200] if len(hosts) == 1 else None


def _is_page_or_mail(node: Any) -> bool:
    if not isinstance(node, dict):
        return isinstance(node, str) and bool(_HTML_PAGE.search(node))
    fields = {phrase_of(key) for key in node}
    is_mail = fields & _SENDER_FIELDS and fields & {"subject", "body"} and "status" not in fields  # a ticket has one
    return bool(is_mail or (fields & _LINK_FIELDS and fields & _PAGE_FIELDS))


def _nodes(value: Any) -> Iterator[Any]:
    pending = [value]
    while pending:
        yield (node := pending.pop())
        pending += node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
