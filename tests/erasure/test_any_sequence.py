"""Withdrawals and erasures, among any mix of observations, uploads and decisions."""

import os

from django.db import connections
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule, run_state_machine_as_test

from claims.models import Claim
from claims.recovery.verify import verify
from documents.models import Document
from hyperstruck.models import Role
from tests.claims.test_any_sequence import machine_for, pick, picks
from tests.people import Member, ok


def erasing_machine_for(org, admin, search):
    class Erasing(machine_for(org, admin)):
        @initialize()
        def begin(self):
            super().begin()
            self.key.upload("anchor", "Company: Norwell\nDock: 4")  # so that there is always something to pick

        def erasing(self, erase):
            before = self.guarded()
            gone = erase()
            self.key.work()
            assert all(held <= before.get(line, set()) for line, held in self.guarded().items())
            assert search(*gone) <= {"hyperstruck_erasure", "hyperstruck_auditevent", "keys", "claims_run"}
            assert [each.faults for each in verify(connections["admin"], org.id) if each.faults] == []
            admin.claims(detail="full"), admin.claims(as_of="2026-10-03T12:00:00Z")
            ok(admin.get(f"{admin.path}/decisions"))

        @rule(at=picks)
        def a_document_is_withdrawn(self, at):
            with self.key.scope("curate"):
                documents = Document.objects.filter(agent_id=self.key.id).exclude(doc_id="anchor")
                document = pick(list(documents.order_by("created_at", "title")), at)

            def erase():
                ok(admin.client.delete(f"{admin.path}/documents/{document.doc_id}"))
                return [f'""document_id"": ""{document.id}', f'""id"": ""{document.id}']

            if document:
                self.erasing(erase)

        @rule(name=st.sampled_from(["declared:crm", "declared:erp", "declared:wms", "outside:web_search"]))
        def a_source_is_withdrawn(self, name):
            def erase():
                assert admin.post(f"{admin.path}/sources/withdrawal", {"source": name}).status_code in (200, 404)
                with self.key.scope("curate"):
                    assert name not in str(list(Claim.objects.filter(agent_id=self.key.id).values()))
                return []

            self.erasing(erase)

        @rule(at=picks)
        def an_entity_is_erased(self, at):
            def erase():
                ok(admin.post(f"{admin.path}/entities/{entity['id']}/erasure", b""))
                return [entity["id"]]

            if entity := pick([each for each in admin.entities() if each["name"].startswith(("Ash", "Kel"))], at):
                self.erasing(erase)
                self.key.upload("anchor", f"Company: Norwell {at}\nDock: 4")

    return Erasing


def test_any_sequence_with_erasures_keeps_the_promises(org, agent, search):
    examples = int(os.environ.get("SEQUENCES", "3"))
    chosen = settings(
        phases=[Phase.generate], max_examples=examples, stateful_step_count=25, suppress_health_check=list(HealthCheck)
    )
    admin = Member(org, Role.ADMIN, agent).sign_in()
    run_state_machine_as_test(erasing_machine_for(org, admin, search), settings=chosen)
