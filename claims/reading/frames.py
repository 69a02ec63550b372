"""What a whole part of a document is about, which every reader of it needs."""

from dataclasses import dataclass, field
from datetime import datetime

from claims.rules.names import Mention


@dataclass(frozen=True)
class Frame:
    subject: Mention | None = None  # declared by the caller, or an invoice's issuer
    title: str = ""  # the subject of last resort
    qualifiers: dict[str, str] = field(default_factory=dict)  # what tells this invoice from the issuer's others
    sender: str = ""  # of a mail: its address
    dated: datetime | None = None  # the date that it gives itself
    is_outsiders: bool = False  # it reads as an invoice, a remittance notice or the like
