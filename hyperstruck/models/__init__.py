from hyperstruck import rows  # noqa: F401  (registers the `any` lookup)
from hyperstruck.models.agents import Agent, AgentRow, ApiKey, AuditEvent, Space, TenantRow
from hyperstruck.models.erasures import Erasure, Tombstone
from hyperstruck.models.installation import MasterKey
from hyperstruck.models.jobs import Job, Spool
from hyperstruck.models.people import Invitation, Membership, Organization, Role, User

__all__ = [
    "Agent",
    "AgentRow",
    "ApiKey",
    "AuditEvent",
    "Erasure",
    "Invitation",
    "Job",
    "MasterKey",
    "Membership",
    "Organization",
    "Role",
    "Space",
    "Spool",
    "TenantRow",
    "Tombstone",
    "User",
]
