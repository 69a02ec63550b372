from django.db import models

from hyperstruck import policies
from hyperstruck.models import AgentRow
from hyperstruck.policies import BEHIND_THE_SCENES, Policy, purpose_in, tenant_keys
from hyperstruck.purposes import Purpose


class ToolProfile(AgentRow):
    """A curator's word on how one tool's results are read."""

    tool = models.CharField()
    settings = models.JSONField()  # a reading.profiles.Profile
    revision = models.IntegerField()
    changed_by = models.UUIDField()
    changed_at = models.DateTimeField()

    class Meta:
        rls_policies = [
            policies.ORGANIZATION,
            policies.AGENT,
            Policy("curators", BEHIND_THE_SCENES, writes=purpose_in(Purpose.CURATE)),
        ]
        constraints = tenant_keys("toolprofile")
        indexes = [models.Index(fields=["agent"], name="profiles_of_agent")]
