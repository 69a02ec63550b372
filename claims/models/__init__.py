from claims.models.entities import Attribute, Entity, Term
from claims.models.evidence import Claim, Decision, Retirement, Support
from claims.models.lines import Line
from claims.models.runs import Offer, Run

__all__ = ["Attribute", "Claim", "Decision", "Entity", "Line", "Offer", "Retirement", "Run", "Support", "Term"]
