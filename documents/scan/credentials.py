"""What a credential looks like. Entropy is no guide: harmless ids have just as much."""

import re
from collections.abc import Iterator

_NAME = re.compile(
    r"(?:^| )(?:pass ?words?|passwd|pwd|pass ?phrase|pass ?code|secrets?|credentials?|cookies?|authorization"
    r"|(?<!page )(?<!next )(?<!sync )(?<!continuation )token|(?:access|refresh|auth|api|bearer) ?tokens?|bearer"
    r"|(?:api|access|secret|private|signing|encryption|licen[cs]e|master|auth|ssh|app|account|aws) ?keys?"
    r"|(?:db|user|admin|smtp|ftp) pass|^pass|^auth|jwt|otp|totp|pin|pin (?:number)|cvv|cvc|security (?:code|answer)"
    r"|(?:recovery|backup|access|mfa) codes?|(?:seed|recovery) phrase|mnemonic|session (?:key|cookie)"
    r"|client ?secret|connection string)"
    r"(?: (?:hash|value|string|plain|text|id|header|encrypted|\d+))*$"
)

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

# Each has one group, which is the secret.
_IN_CONTEXT = [
    re.compile(r"://[^\s:/@]{0,200}:([^\s/]{1,200})@"),
    re.compile(r"(?i)[?&;](?:sig|signature|x-amz-signature|key|auth|code)=([^\s&\"']{12,})"),
    re.compile(r"\b(?:[Bb]earer|Basic) +((?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{12,})"),
    re.compile(
        r"(?i)(?:pass(?:word|wd|phrase|code)|pwd|secret|(?<!page)(?<!page_)token|\bpin|\bcvv|\bcvc"
        r"|(?:api|access|secret|private|account)[ _-]?key)"
        r"[\"']? {0,3}[:=] {0,3}(\"[^\"\n]{1,200}\"|'[^'\n]{1,200}'|[^\s,;&]+)"
    ),
    # In a sentence, only a word that no sentence would have: "the password is wrong" holds no secret.
    re.compile(
        r"(?i:\b(?:pass(?:word|phrase|code)|pin|token|secret|(?:api|access|secret) key)"
        r"(?: (?:for|of|on)(?: \S{1,40}){1,4}?)?(?: (?:is|was|to|now|been|has|reset|changed|set)){0,4}):? "
        r"[\"'`]?((?=\S{0,60}(?:\d|[!@#$%^&*_]\w|[a-z][A-Z]|\w-\w+-\w))[^\s\"'`]{4,})"
    ),
]
_CONTEXT_HINT = re.compile(r"(?i)[:=]|pass|pin|token|secret|key|bearer|basic")
_CALENDAR = re.compile(r"\d{4}-\d\d-\d\d")


def is_secret_name(phrase: str) -> bool:
    return bool(_NAME.search(phrase))


def find_credentials(text: str) -> Iterator[tuple[int, int]]:
    for match in _SHAPE.finditer(text):
        yield match.span()
    if _CONTEXT_HINT.search(text):
        for pattern in _IN_CONTEXT:
            yield from (match.span(1) for match in pattern.finditer(text) if not _CALENDAR.match(match[1]))
