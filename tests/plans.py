"""Fails a test in which the product has to read a whole table. The tests' small tables would hide that."""

import re
import traceback
from pathlib import Path

import pytest
from django.db import connection

from hyperstruck import rows

_ROOT = Path(__file__).parents[1]
_FORCED_SCAN = re.compile(r"Seq Scan on ((?:claims|documents|record)_\w+).*\n\s*Disabled: true")
_GO_BETWEENS = (__file__, rows.__file__)
_explained = set()


def _is_the_products():
    paths = [Path(each.filename) for each in traceback.extract_stack() if each.filename not in _GO_BETWEENS]
    folders = [path.relative_to(_ROOT).parts[0] for path in paths if path.is_relative_to(_ROOT)]
    return [folder for folder in folders if folder != ".venv"][-1] != "tests"


@pytest.fixture
def indexed_statements(services):
    scans = []

    def explain(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if sql not in _explained and sql.lstrip().startswith(("SELECT", "WITH", "UPDATE", "DELETE")):
            _explained.add(sql)
            plan = "\n".join(row[0] for row in connection.connection.execute(f"EXPLAIN {sql}", params, prepare=False))
            if (tables := _FORCED_SCAN.findall(plan)) and _is_the_products():
                scans.append(f"{tables} in {sql}")
        return result

    with connection.execute_wrapper(explain):
        yield
    assert not scans, "\n".join(scans)
