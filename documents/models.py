"""Addresses only. The words themselves are in the blob store, under each document's key."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from pgvector.django import HalfVectorField, HnswIndex

from hyperstruck import embedding, policies
from hyperstruck.models import AgentRow, Job
from hyperstruck.policies import COMPOSITE, Policy, tenant_keys

_POLICIES = [*policies.TENANT, Policy("never_steers", f"{policies.PURPOSE} <> 'steer'")]
_FOR_MANY_ROWS = [policy.read_once() for policy in _POLICIES]
TOOL_RESULT = "tool_result"


class Document(AgentRow):
    """A caller's `doc_id`. For a tool result, one for each source, tool and arguments."""

    doc_id = models.CharField()
    kind = models.CharField()
    title = models.CharField()
    head_version = models.CharField()  # empty until an upload has been read
    created_at = models.DateTimeField()
    is_withdrawn = models.BooleanField(default=False)  # for the moments between losing its key and its row
    tool = models.CharField(default="")  # empty for an upload, a correction and the agent's own conclusions

    # The rest is for uploads.
    head = models.ForeignKey("Version", null=True, related_name="+", **COMPOSITE)
    text = models.ForeignKey("Text", null=True, related_name="+", **COMPOSITE)  # the head's, as last segmented
    job = models.ForeignKey(Job, null=True, **COMPOSITE)  # of the latest upload, which may not be read yet
    latest_version = models.CharField(default="")
    file_name = models.CharField(default="")
    channel = models.CharField(default="")
    occurred_at = models.DateTimeField(null=True)
    is_reachable = models.BooleanField(default=False)

    class Meta:
        rls_policies = _POLICIES
        triggers = [policies.only_erasure_deletes()]
        constraints = tenant_keys("document", is_parent=True)
        indexes = [
            models.Index(fields=["agent", "created_at", "id"], condition=Q(job__isnull=False), name="uploads_by_age"),
            models.Index(fields=["agent", "tool", "created_at"], condition=~Q(tool=""), name="results_by_tool"),
        ]


class Submission(AgentRow):
    """A job that reads a document, under the job's id. A withdrawal cancels it, and blanks its run."""

    document = models.ForeignKey(Document, related_name="+", **COMPOSITE)

    class Meta:
        rls_policies = _POLICIES
        triggers = policies.append_only()
        constraints = tenant_keys("submission", document="documents_document")
        indexes = [models.Index(fields=["document"], name="submissions_of_document")]


class Text(AgentRow):
    """A document's text as one segmenter split it. Versions that read the same share one."""

    document = models.ForeignKey(Document, related_name="+", **COMPOSITE)
    sha256 = models.CharField()
    segmenter_version = models.CharField()

    class Meta:
        rls_policies = _POLICIES
        triggers = policies.append_only()
        constraints = tenant_keys("text", is_parent=True, document="documents_document")
        indexes = [
            models.Index(fields=["document"], name="texts_of_document"),
            models.Index(fields=["sha256"], name="texts_by_content"),
        ]


class Version(AgentRow):
    """Bytes that were read. An upload's has its job's id, since the same bytes can return after others."""

    class Relation(models.TextChoices):
        AMENDS = "amends"
        REPLACES = "replaces"

    document = models.ForeignKey(Document, **COMPOSITE)
    text = models.ForeignKey(Text, **COMPOSITE)
    sha256 = models.CharField()
    size_bytes = models.IntegerField()
    channel = models.CharField()
    source = models.CharField()
    created_at = models.DateTimeField()

    document_type = models.CharField(default=TOOL_RESULT)
    relation = models.CharField(choices=Relation, default=Relation.AMENDS.value)
    complete_scopes = ArrayField(models.CharField(), default=list)
    previous_version = models.CharField(default="")
    is_reachable = models.BooleanField(default=False)
    keeps_original = models.BooleanField(default=True)  # not if the scan found anything, or missed a part
    unread = ArrayField(models.CharField(), default=list)  # in our words, each part that was not read
    notes_sha256 = models.CharField(default="")  # a blob in which its reader noted how it was read

    class Meta:
        rls_policies = _POLICIES
        triggers = policies.append_only()
        constraints = tenant_keys("version", document="documents_document", text="documents_text")
        indexes = [
            models.Index(fields=["document"], name="versions_of_document"),
            models.Index(fields=["text"], name="versions_of_text"),
            # Every version has a source. The condition keeps other statements from reading all of an agent's by it.
            models.Index(fields=["agent", "created_at"], condition=~Q(source=""), name="versions_by_age"),
        ]


class Unit(AgentRow):
    text = models.ForeignKey(Text, **COMPOSITE)
    index = models.IntegerField()
    start = models.IntegerField()
    end = models.IntegerField()
    masked_spans = ArrayField(ArrayField(models.IntegerField(), size=2), default=list)  # payment routes
    headings = ArrayField(models.IntegerField(), default=list)  # the indexes of those that it stands under
    passage_id = models.UUIDField(null=True)  # a tool result's fields are not passages
    words_id = models.UUIDField(null=True)  # equal for the same words, wherever they stand in whichever version

    class Meta:
        rls_policies = _POLICIES
        triggers = policies.append_only()
        constraints = tenant_keys("unit", is_parent=True, text="documents_text")
        indexes = [
            models.Index(fields=["text", "index"], name="units_of_text"),
            models.Index(fields=["passage_id", "text"], condition=Q(passage_id__isnull=False), name="units_of_passage"),
        ]


class Passage(AgentRow):
    """A unit's words under its headings. Versions that repeat them share it, so it is embedded once."""

    document = models.ForeignKey(Document, **COMPOSITE)
    words_id = models.UUIDField()
    embedding = HalfVectorField(dimensions=embedding.DIMENSIONS, null=True)
    is_current = models.BooleanField()

    class Meta:
        rls_policies = _FOR_MANY_ROWS
        triggers = [policies.only_erasure_deletes()]
        constraints = tenant_keys("passage", document="documents_document")
        indexes = [
            models.Index(fields=["document"], name="passages_of_document"),
            models.Index(fields=["agent"], condition=Q(is_current=True), name="passages_current"),
            HnswIndex(
                fields=["embedding"],
                opclasses=["halfvec_cosine_ops"],
                condition=Q(is_current=True),
                name="passages_by_meaning",
            ),
        ]


class SupportEdge(AgentRow):
    """The reverse index: a record of any kind cites a span of a unit."""

    unit = models.ForeignKey(Unit, **COMPOSITE)
    text = models.ForeignKey(Text, **COMPOSITE)
    unit_index = models.IntegerField()
    record_kind = models.CharField()
    record_id = models.UUIDField()
    start = models.IntegerField()
    end = models.IntegerField()

    class Meta:
        db_table = "record_support_edges"
        rls_policies = _FOR_MANY_ROWS
        triggers = policies.append_only()
        constraints = tenant_keys("edge", unit="documents_unit")
        indexes = [
            # It also holds what the policies read, so that the reverse query never visits the table.
            models.Index(
                fields=["text", "unit_index", "id"],
                include=["record_id", "organization", "agent", "start", "end", "end_user", "record_kind"],
                name="edges_from_unit",
            ),
            models.Index(fields=["unit"], name="edges_of_unit"),
            models.Index(fields=["record_id"], name="edges_of_record"),
        ]
