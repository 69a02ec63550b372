from claims.models.decisions import Decision, Duplicate, Proposal
from claims.models.entities import Attribute, Entity, Resemblance, Term
from claims.models.evidence import Claim, Retirement, Support
from claims.models.lines import Line
from claims.models.runs import Offer, Run

__all__ = [
    "Attribute",
    "Claim",
    "Decision",
    "Duplicate",
    "Entity",
    "Line",
    "Offer",
    "Proposal",
    "Resemblance",
    "Retirement",
    "Run",
    "Support",
    "Term",
]
