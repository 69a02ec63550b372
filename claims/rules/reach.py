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
_OPEN_CHANNELS = vocabulary("web email chat meeting unknown")

_OPEN_TOOL = re.compile(
    r"\b(?:web(?:search|fetch|page|site|browser)?|internet|online search|browser?|browse|scraper?|crawler?|https?"
    r"|curl|wget|urls?|bing|brave|tavily|exa|serp(?:api|er)?|duck ?duck ?go|ddg|perplexity|firecrawl|playwright"
    r"|puppeteer|wikipedia|news|rss|google search|search google|search engine"
    r"|g?mail(?:box)?|inbox|outlook|imap|slack|chat|discord|whats ?app|telegram|sms|messages?|transcripts?"
    r"|(?:ms|microsoft) teams|twitter|tweets?|reddit|forum"
    r"|(?<!customer )(?<!user )(?<!contact )(?<!billing )e ?mails?(?! address))\b"
    r"|^(?:mcp \w+ )?(?:search|google|fetch|(?:fetch|open|read|get|visit) (?:page|link))$"
)
_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_HTML_PAGE = re.compile(r"<(?:!doctype html|html[ >]|body[ >])", re.IGNORECASE)
_LINK_FIELDS = vocabulary("url link href source_url")
_PAGE_FIELDS = vocabulary("snippet content raw_content page_content markdown html excerpt")
_SENDER_FIELDS = vocabulary("from sender")


def channel_of(declared: str | None) -> str:
    return "api" if not declared else declared if declared in CHANNELS else "unknown"


def is_reachable(*, is_declared: bool, channel: str, tool: str, args: dict[str, Any], result: Any) -> bool:
    return (
        is_declared
        or channel in _OPEN_CHANNELS
        or bool(_OPEN_TOOL.search(phrase_of(tool).partition(" by ")[0]))  # "by email" only says how it looks
        or any(isinstance(value, str) and _URL.fullmatch(value.strip()) for value in args.values())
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
    return bool(fields & _LINK_FIELDS and fields & _PAGE_FIELDS) or bool(
        "subject" in fields and fields & _SENDER_FIELDS
    )


def _nodes(value: Any) -> Iterator[Any]:
    pending = [value]
    while pending:
        yield (node := pending.pop())
        pending += node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
