"""Running counts, so that no page has to read every claim to draw a figure."""

from textwrap import dedent

import pgtrigger
from django.db import models
from django.db.models import Q

from hyperstruck import policies
from hyperstruck.models import AgentRow
from hyperstruck.policies import BEHIND_THE_SCENES, Policy, tenant_keys

# They count held claims and every end user's.
_FOR_CURATORS = [policies.ORGANIZATION, policies.AGENT, Policy("curators", BEHIND_THE_SCENES)]

# A row goes with its source's last claim, so an erasure leaves no name here.
_RECOUNT = dedent("""
    WITH counted AS (
        INSERT INTO claims_source AS source
            (id, organization_id, agent_id, end_user, key, said, upheld, overruled, queued)
        SELECT md5(agent_id || key)::uuid, organization_id, agent_id, '', key, sum(sign),
            sum(sign * (is_borne_out AND NOT is_overruled)::int), sum(sign * is_overruled::int),
            sum(sign * is_queued::int)
        FROM (
            SELECT organization_id, agent_id, sign, backing #>> '{{last,origin,source}}' AS key,
                standing = 'rejected' OR (backing -> 'was_wrong')::bool AS is_overruled,
                standing IN ('in_use', 'released') AND (
                    COALESCE(course ->> 'admitted_at', course ->> 'established_at') IS NOT NULL
                    OR (course #> '{{verdict,stands}}' ? value_key) IS TRUE) AS is_borne_out,
                is_queued AND standing = 'held' AND ended_at IS NULL AND sole_source <> '' AS is_queued
            FROM ({changes}) changed, jsonb_array_elements(backings) backing
            WHERE standing NOT IN ('absorbed', 'reported')) word
        GROUP BY organization_id, agent_id, key
        ON CONFLICT (id) DO UPDATE SET said = source.said + excluded.said, upheld = source.upheld + excluded.upheld,
            overruled = source.overruled + excluded.overruled, queued = source.queued + excluded.queued
        RETURNING id, said)
    SELECT array_agg(id) INTO silent FROM counted WHERE said <= 0;
    IF silent IS NOT NULL THEN
        DELETE FROM claims_source WHERE id = ANY (silent);
    END IF;
    RETURN NULL;
""")


def source_counters() -> list[pgtrigger.Trigger]:
    """For the claims' table. As triggers, they count whatever writes or erases a claim."""
    added, removed = "SELECT 1 AS sign, * FROM added", "SELECT -1 AS sign, * FROM removed"
    return [
        pgtrigger.Trigger(
            name=name,
            level=pgtrigger.Statement,
            when=pgtrigger.After,
            operation=operation,
            referencing=pgtrigger.Referencing(**tables),
            declare=[("silent", "uuid[]")],
            func=_RECOUNT.format(changes=changes),
        )
        for name, operation, tables, changes in (
            ("count_new", pgtrigger.Insert, {"new": "added"}, added),
            ("count_changed", pgtrigger.Update, {"new": "added", "old": "removed"}, f"{added} UNION ALL {removed}"),
            ("count_erased", pgtrigger.Delete, {"old": "removed"}, removed),
        )
    ]


class Source(AgentRow):
    """How the claims that one source has been behind have fared."""

    key = models.CharField()
    said = models.IntegerField()
    upheld = models.IntegerField()  # by a person, or by a second source
    overruled = models.IntegerField()  # rejected, or found to have been wrong
    queued = models.IntegerField()  # held on its word alone

    class Meta:
        rls_policies = _FOR_CURATORS
        constraints = tenant_keys("source")
        indexes = [
            models.Index(fields=["agent", "-said", "id"], name="sources_by_size"),
            models.Index(fields=["agent", "-queued", "id"], condition=~Q(queued__fixed=0), name="sources_queued"),
        ]


class Activity(AgentRow):
    """One agent's day, in UTC."""

    day = models.DateField()
    learned = models.IntegerField()
    held = models.IntegerField()
    settled = models.IntegerField()

    class Meta:
        rls_policies = _FOR_CURATORS
        constraints = tenant_keys("activity")
        indexes = [models.Index(fields=["agent", "day"], name="activity_by_day")]
