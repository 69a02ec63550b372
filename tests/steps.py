"""Runs to report. crm and erp are two declared ordinary sources; web is a search tool."""

from datetime import UTC, datetime
from uuid import uuid4

TODAY = datetime(2026, 11, 25, 12, tzinfo=UTC)
ASHGROVE = "Ashgrove Freight"


def step(name, args, result, subject=None, **provenance):
    declared = {"subject": subject, "provenance": provenance}
    return {"id": "s", "name": name, "args": args, "result": result, "declared_sensitivity": declared}


def source(source_id):
    def look_up(result, company=ASHGROVE, day=None):
        said_at = f"2026-10-{day:02}T09:00:00Z" if day else None
        return step("get_company", {"company": company}, result, "company", source_id=source_id, source_time=said_at)

    return look_up


crm, erp, wms = source("crm"), source("erp"), source("wms")


def web(result, company=ASHGROVE):
    return step("web_search", {"company": company}, result, "company")


def episode(*steps, run_id=None, **fields):
    return {"run_id": run_id or uuid4().hex, "goal": "Work", "steps": steps, "outcome": {"is_success": True}} | fields
