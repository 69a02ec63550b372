"""Addresses only. The words themselves are in the blob store, under each document's key."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from hyperstruck import policies
from hyperstruck.models import AgentRow
from hyperstruck.policies import COMPOSITE, Policy, tenant_keys

_POLICIES = [*policies.TENANT, Policy("never_steers", f"{policies.PURPOSE} <> 'steer'")]


class Document(AgentRow):
    """For a tool result, one for each source, tool and arguments."""

    doc_id = models.CharField()
    kind = models.CharField()
    title = models.CharField()
    head_version = models.CharField()
    created_at = models.DateTimeField()

    class Meta:
        rls_policies = _POLICIES
        triggers = [policies.only_erasure_deletes()]
        constraints = tenant_keys("document", is_parent=True)


class Text(AgentRow):
    """A document's text as one segmenter split it. Versions that read the same share one."""

    document = models.ForeignKey(Document, **COMPOSITE)
    sha256 = models.CharField()
    segmenter_version = models.CharField()

    class Meta:
        rls_policies = _POLICIES
        triggers = policies.append_only()
        constraints = tenant_keys("text", is_parent=True, document="documents_document")
        indexes = [models.Index(fields=["document"], name="texts_of_document")]


class Version(AgentRow):
    document = models.ForeignKey(Document, **COMPOSITE)
    text = models.ForeignKey(Text, **COMPOSITE)
    sha256 = models.CharField()
    size_bytes = models.IntegerField()
    channel = models.CharField()
    source = models.CharField()
    created_at = models.DateTimeField()

    class Meta:
        rls_policies = _POLICIES
        triggers = policies.append_only()
        constraints = tenant_keys("version", document="documents_document", text="documents_text")
        indexes = [models.Index(fields=["document"], name="versions_of_document")]


class Unit(AgentRow):
    text = models.ForeignKey(Text, **COMPOSITE)
    index = models.IntegerField()
    start = models.IntegerField()
    end = models.IntegerField()
    masked_spans = ArrayField(ArrayField(models.IntegerField(), size=2), default=list)  # payment routes

    class Meta:
        rls_policies = _POLICIES
        triggers = policies.append_only()
        constraints = tenant_keys("unit", is_parent=True, text="documents_text")
        indexes = [models.Index(fields=["text", "index"], name="units_of_text")]
