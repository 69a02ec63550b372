from dataclasses import dataclass, field
from urllib.parse import urlsplit

from hyperstruck.errors import CannotStart

_MAKERS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}


@dataclass(frozen=True)
class Endpoint:
    protocol: str  # "openai" or "anthropic"
    model: str
    url: str = ""  # empty for the maker's own
    key: str = field(default="", repr=False)  # empty for a local server
    timeout: float = 120  # in seconds, for one request

    def __post_init__(self) -> None:
        if self.protocol not in _MAKERS:
            raise CannotStart("The language model's protocol must be openai or anthropic.")
        if not self.model:
            raise CannotStart("The language model needs a name.")
        if self.url and not _is_plain_url(self.url):
            raise CannotStart("The language model's URL must look like http://localhost:8080/v1, with no password.")
        if not self.url and not self.key:
            raise CannotStart("The language model needs a key, or the URL of a server that asks for none.")
        if not (self.key.isascii() and self.key.isprintable() and self.key == self.key.strip()):
            raise CannotStart(
                "The language model's key holds a line break, a stray space or a character outside ASCII."
            )
        if not self.timeout > 0:
            raise CannotStart("The language model's timeout must be above zero.")

    @property
    def base_url(self) -> str:
        """Never empty, or an SDK would take one from the environment."""
        url = self.url.rstrip("/") or _MAKERS[self.protocol]
        return url.removesuffix("/v1") if self.protocol == "anthropic" else url  # its SDK adds that itself


def _is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    is_one_word = url.isprintable() and " " not in url
    return parts.scheme in ("http", "https") and has_host and is_one_word and not (parts.query or "@" in parts.netloc)
