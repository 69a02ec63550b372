import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("claims", "0003_curation_pages"),
        ("documents", "0002_erasure"),
        ("hyperstruck", "0006_erasure"),
    ]

    operations = [
        pgtrigger.migrations.RemoveTrigger(
            model_name="claim",
            name="birth_is_final",
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["entity"], name="proposals_on_entity"),
        ),
        migrations.AddIndex(
            model_name="retirement",
            index=models.Index(fields=["document"], name="retirements_by_document"),
        ),
        migrations.AddIndex(
            model_name="retirement",
            index=models.Index(fields=["run"], name="retirements_of_run"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("items__isnull", False)), fields=["agent", "observed_at"], name="distills"
            ),
        ),
        migrations.AddIndex(
            model_name="support",
            index=models.Index(fields=["unit"], name="supports_of_unit"),
        ),
        migrations.AddIndex(
            model_name="support",
            index=models.Index(fields=["run"], name="supports_of_run"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="claim",
            trigger=pgtrigger.compiler.Trigger(
                name="birth_is_final",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition='WHEN (OLD."id" IS DISTINCT FROM (NEW."id") OR OLD."organization_id" IS DISTINCT FROM (NEW."organization_id") OR OLD."agent_id" IS DISTINCT FROM (NEW."agent_id") OR OLD."end_user" IS DISTINCT FROM (NEW."end_user") OR OLD."value" IS DISTINCT FROM (NEW."value") OR OLD."value_key" IS DISTINCT FROM (NEW."value_key") OR OLD."route_ending" IS DISTINCT FROM (NEW."route_ending") OR OLD."due_at" IS DISTINCT FROM (NEW."due_at") OR OLD."is_reading" IS DISTINCT FROM (NEW."is_reading") OR OLD."is_reachable" IS DISTINCT FROM (NEW."is_reachable") OR OLD."visibility" IS DISTINCT FROM (NEW."visibility") OR OLD."cause" IS DISTINCT FROM (NEW."cause") OR OLD."recorded_at" IS DISTINCT FROM (NEW."recorded_at"))',
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="a16a7271d1ffeda700a93f86e4797772d1b2d866",
                    operation="UPDATE",
                    pgid="pgtrigger_birth_is_final_3c30f",
                    table="claims_claim",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="claim",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_rewrites",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase' AND (OLD.subject IS DISTINCT FROM NEW.subject OR OLD.subject_key IS DISTINCT FROM NEW.subject_key OR OLD.wording IS DISTINCT FROM NEW.wording OR OLD.route IS DISTINCT FROM NEW.route))",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="4a8aa7e2b01451b33ba165424422ac596709093d",
                    operation="UPDATE",
                    pgid="pgtrigger_only_erasure_rewrites_d238a",
                    table="claims_claim",
                    when="BEFORE",
                ),
            ),
        ),
    ]
