"""Checks of one table against another, for what no foreign key can hold together."""

from collections.abc import Iterator

from claims.recovery.sample import Sample

_CITED = """
documents_unit unit JOIN documents_text text ON text.id = unit.text_id
JOIN documents_document document ON document.id = text.document_id
"""
# Both have a `sighting`, whose citation is what a caller is given.
_POINTS_AT_IT = """
document.id = (sighting ->> 'document_id')::uuid AND document.agent_id = own.agent_id
AND document.doc_id = sighting #>> '{{citation,doc_id}}' AND text.sha256 = sighting #>> '{{citation,text_sha256}}'
AND text.segmenter_version = sighting #>> '{{citation,segmenter_version}}'
AND unit.index = (sighting #>> '{{citation,unit_index}}')::int
AND GREATEST((sighting #>> '{{citation,start}}')::int, (sighting #>> '{{citation,end}}')::int)
    <= unit."end" - unit.start
"""
_CITATIONS = {
    "The citation of support {} does not resolve to its unit.": f"""
        SELECT own.id FROM claims_support own WHERE {{ours}}
        AND NOT EXISTS (SELECT FROM {_CITED} WHERE unit.id = own.unit_id AND {_POINTS_AT_IT})""",
    "Claim {} shows a citation that none of its supports has.": """
        SELECT id FROM (
            SELECT id, backing #> '{{last,citation}}' AS citation
            FROM claims_claim own, jsonb_array_elements(backings) backing WHERE {ours} AND standing <> 'absorbed'
          EXCEPT SELECT claim_id, sighting -> 'citation' FROM claims_support own WHERE {ours}) shown""",
    "Claim {} has no support.": """
        SELECT id FROM claims_claim own WHERE {ours} AND standing <> 'absorbed'
        AND NOT EXISTS (SELECT FROM claims_support WHERE claim_id = own.id)""",
    "Document {} names a version or a text that is missing.": """
        SELECT own.id FROM documents_document own LEFT JOIN documents_version version ON version.id = own.head_id
        LEFT JOIN documents_text text ON text.id = own.text_id
        WHERE {ours} AND own.head_id IS NOT NULL AND (version.id IS NULL OR text.id IS NULL)""",
}
_REVERSE_INDEX = {
    "Support {} is not in the reverse index.": """
        SELECT id FROM claims_support own WHERE {ours} AND NOT EXISTS (
            SELECT FROM record_support_edges
            WHERE unit_id = own.unit_id AND record_id = own.claim_id AND record_kind = 'claim')""",
    "Edge {} names a claim that is missing.": """
        SELECT id FROM record_support_edges own WHERE {ours} AND record_kind = 'claim'
        AND NOT EXISTS (SELECT FROM claims_claim WHERE id = own.record_id AND agent_id = own.agent_id)""",
    "Edge {} is filed under another unit than its own.": """
        SELECT id FROM record_support_edges own WHERE {ours} AND NOT EXISTS (
            SELECT FROM documents_unit WHERE id = own.unit_id AND text_id = own.text_id AND index = own.unit_index)""",
}
_JOBS = {
    "Job {} waits, but no worker will come to it.": """
        SELECT id FROM hyperstruck_job own WHERE {ours} AND state IN ('queued', 'running') AND due_at IS NULL""",
    "The unscanned input of job {} has outlived it.": """
        SELECT id FROM hyperstruck_spool own WHERE {ours} AND NOT EXISTS (
            SELECT FROM hyperstruck_job WHERE id = own.id AND (due_at IS NOT NULL OR state = 'failed'))""",
    "Run {} names a job that is missing.": """
        SELECT id FROM claims_run own WHERE {ours} AND job_id IS NOT NULL
        AND NOT EXISTS (SELECT FROM hyperstruck_job WHERE id = own.job_id)""",
    "Document {} names a job that is missing.": """
        SELECT id FROM documents_document own WHERE {ours} AND job_id IS NOT NULL
        AND NOT EXISTS (SELECT FROM hyperstruck_job WHERE id = own.job_id)""",
}


def citations(sample: Sample) -> Iterator[str]:
    return _faults(sample, "claims_support", _CITATIONS)


def reverse_index(sample: Sample) -> Iterator[str]:
    return _faults(sample, "record_support_edges", _REVERSE_INDEX)


def jobs(sample: Sample) -> Iterator[str]:
    return _faults(sample, "hyperstruck_job", _JOBS)


def _faults(sample: Sample, counted: str, queries: dict[str, str]) -> Iterator[str]:
    sample.count_rows(counted)
    for fault, query in queries.items():
        yield from (fault.format(each) for (each,) in sample.rows(query))
