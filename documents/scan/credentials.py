"""What a credential looks like. Entropy is no guide: harmless ids have just as much."""

import re
from collections.abc import Iterator

from documents.wording import phrase_of

_NAME = re.compile(
    r"(?:pass ?wor[dt]s?|passwd|\bpwd?|\bpass ?(?:phrase|code)|\bsecrets?|\bcookies?|\bcreds|\bbearer|\bjwt|\bt?otp"
    r"|\b(?:access|refresh|auth|api|bearer|session|id) ?tokens?|\bcv[vcn]|\bmnemonic|client ?secret"
    r"|\b(?:api|access|secret|private|signing|encryption|licen[cs]e|master|auth|ssh|account|aws|session) ?keys?"
    r"|\b(?:db|user|admin|smtp|ftp|wifi|root|mail) pass|\bsecurity (?:code|answer)|\bconnection string"
    r"|\b(?:recovery|backup|access|mfa|verification) codes?|\b(?:seed|recovery) phrase)\b"
)
# A name that goes on with one of these is about the secret, and does not hold it.
_ABOUT_A_SECRET = re.compile(
    r"\b(?:at|on|date|time|ttl|age|days|changed|updated|set|expir\w+|policy|length|count|limit|name|type|status|url"
    r"|required|enabled|rotation|reset|manager|provider|scopes?|prefix|banner|consent|arn|path|strength)$"
)
# Each of these is also an everyday word, so the value must look like a secret too.
_MAY_BE = re.compile(
    r"(?<!page )(?<!next )(?<!sync )(?<!continuation )\btokens?$|^auth$|^pass$|(?<!prior )\bauthorization$"
    r"|\bcredentials?$"
)
_PIN = re.compile(r"\bpin(?: number)?$")
_VENDORS_KEY = re.compile(
    r"\b(?<!idempotency )(?<!foreign )(?<!primary )(?<!partition )(?<!cache )(?<!object )(?<!public )key$"
)
_OPAQUE = re.compile(r"(?![0-9a-f]{8}-)(?=.*\d)(?=.*[a-z])[\w+=-]{15,}")

_SHAPE = re.compile(
    r"""-----BEGIN[ A-Z0-9]{0,30}PRIVATE[ ]KEY(?:[ ]BLOCK)?-----(?s:.*?)(?:-----END[ A-Z0-9]{0,50}-----|\Z)
    | (?<![A-Za-z0-9_-])(?:
        (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])
      | (?:gh[pousr]_|github_pat_|hsk_|hf_|npm_|dop_v1_|shp(?:at|ss|ca)_|whsec_|gsk_|lin_api_|ntn_)\w{20,}
      | (?:glpat-|xox[abeoprs]-|xapp-|pypi-AgE|sq0(?:atp|csp)-|GOCSPX-|ya29\.|hvs\.)[\w.-]{10,}
      | (?:sk|xai|pplx|tvly)-(?=[\w-]{0,200}[0-9A-Z])[\w-]{20,}
      | [sr]k_(?:live|test)_\w{10,}
      | AIza[\w-]{30,} | SG\.[\w-]{16,}\.[\w-]{16,} | (?:SK|key-|dapi)[0-9a-f]{32}\b
      | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*
      | \d{8,10}:AA[\w-]{30,}
      | \$(?:2[aby]|argon2(?:id|i|d))\$\S{20,}
    )
    | hooks\.slack\.com/services/\S+ | discord(?:app)?\.com/api/webhooks/\S+""",
    re.VERBOSE,
)

_STATES = r"\w+ed|incorrect|invalid|missing|correct|strong|secure|unknown|optional|forgotten|temporary"
# Each has one group, which is the secret.
_IN_CONTEXT = [
    re.compile(r"://[^\s:/@]{0,200}:(?!\d{1,5}/)(\S{1,200})@[\w\[]"),
    re.compile(r"\b\w{1,60}:([^\s@]{1,200})@(?:tcp|unix)\("),
    re.compile(r"\bcurl\b[^\n]{0,200}? (?:-u|--user) [^\s:]{1,60}:(\S+)"),
    re.compile(r"\bmysql\w{0,8} [^\n]{0,200}?-p(\S{4,})"),
    re.compile(r"(?i)[?&;](?:sig|signature|x-amz-signature|key|auth|code)=([^\s&\"']{12,})"),
    re.compile(r"\b[Bb]earer +((?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{12,})"),
    re.compile(r"(?i)authorization\W{1,4}(?:bearer|token|basic) +(\S{8,})"),
    re.compile(rf"(?i)\bpass(?:word|phrase) is (?!(?:{_STATES})\b)([a-z]{{6,40}})(?=[.,;]|$)"),
    re.compile(r"\bBasic +((?=[A-Za-z+/]{0,200}[\d=])[A-Za-z0-9+/]{12,}={0,2})(?![\w-])"),
    re.compile(r"(?i)\bpin(?: is|:| ?=)? (\d{4,8})\b"),
    # In a sentence, only a word that no sentence would have: "the password is wrong" holds no secret.
    re.compile(
        r"(?i:\b(?:pass(?:word|phrase|code)|token|secret|(?:api|access|secret) key)"
        r"(?: (?:for|of|on)(?: \S{1,40}){1,4}?)?(?: (?:is|was|to|now|been|has|reset|changed|set)){0,4}):? "
        r"[\"'`]?((?=\S{0,60}(?:\d|[!@#$%^&*_]\w|[a-z][A-Z]|\w-\w+-\w))[^\s\"'`]{6,})"
    ),
]
# NAME=value, "name": "value" and <name>value</name>. The value is only looked ahead at, since it may hold another.
_NAMED = re.compile(
    r"(?<![\w.-])(?P<name>(?:(?i:api|access|secret|private) )?[A-Za-z_][\w.-]{1,60}+)(?:[\"']? {0,3}[:=] {0,3}|>)"
    r"(?=(?P<value>\"[^\"\n]{1,200}\"|'[^'\n]{1,200}'|[^\s,;&<]{1,4000}))"
)
_CONTEXT_HINT = re.compile(r"(?i)[:=>]|pass|pin|token|secret|key|bearer|basic|mysql")
_CALENDAR = re.compile(r"\d{4}-\d\d-\d\d")


def is_secret(phrase: str, value: object) -> bool:
    """Whether a field's name, in plain words, says that this value is a credential."""
    if _NAME.search(phrase):
        return not _ABOUT_A_SECRET.search(phrase)
    if _PIN.search(phrase):
        return not isinstance(value, dict | list) and str(value).isdigit()
    if _MAY_BE.search(phrase):
        is_label = isinstance(value, str) and (
            len(value) < 6 or re.fullmatch(r"[A-Z][A-Za-z]{0,5}(?:, [A-Za-z]+)+", value)
        )
        return not is_label and not isinstance(value, int | float)
    return isinstance(value, str) and bool(_VENDORS_KEY.search(phrase) and _OPAQUE.fullmatch(value[:500]))


def find_credentials(text: str) -> Iterator[tuple[int, int]]:
    for match in _SHAPE.finditer(text):
        yield match.span()
    if _CONTEXT_HINT.search(text):
        for pattern in _IN_CONTEXT:
            yield from (match.span(1) for match in pattern.finditer(text) if not _CALENDAR.match(match[1]))
        for match in _NAMED.finditer(text):
            if is_secret(phrase_of(match["name"]), match["value"].strip("\"'")):
                yield match.span("value")
