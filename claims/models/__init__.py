from claims.models.decisions import Decision, Duplicate, Proposal
from claims.models.entities import Attribute, Entity, Resemblance, Term
from claims.models.evidence import Claim, Retirement, Support
from claims.models.lines import Line, ValueWord
from claims.models.notices import Delivery, Mailbox, Notice, Webhook
from claims.models.runs import Offer, Run
from claims.models.tallies import Activity, Source
from claims.models.tools import ToolProfile

__all__ = [
    "Activity",
    "Attribute",
    "Claim",
    "Decision",
    "Delivery",
    "Duplicate",
    "Entity",
    "Line",
    "Mailbox",
    "Notice",
    "Offer",
    "Proposal",
    "Resemblance",
    "Retirement",
    "Run",
    "Source",
    "Support",
    "Term",
    "ToolProfile",
    "ValueWord",
    "Webhook",
]
