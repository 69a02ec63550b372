"""The database into a file and back, by PostgreSQL's own programs in the server's version."""

import os
import subprocess
from pathlib import Path
from typing import Any

from psycopg import sql

from hyperstruck.errors import CannotStart
from hyperstruck.launcher.admin import first_line
from hyperstruck.launcher.downloads import programs
from hyperstruck.launcher.processes import ending_with_us

# Without its graph in memory, an index of vectors builds many times more slowly. Helpers would build it in shared
# memory, of which a container has little.
_OPTIONS = "-c maintenance_work_mem=1GB -c max_parallel_maintenance_workers=0"
_OURS = """
WITH ours(kind, name, id, owner) AS (
    SELECT 'TABLE', oid::regclass::text, oid, relowner FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
  UNION ALL
    SELECT 'ROUTINE', oid::regprocedure::text, oid, proowner FROM pg_proc WHERE pronamespace = 'public'::regnamespace
) SELECT kind, string_agg(name, ', ') FROM ours
WHERE pg_get_userbyid(owner) = current_user AND id NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
GROUP BY kind
"""


def dump(admin: Any, file: Path) -> None:
    """As the administrator's open transaction sees it. Sessions are left out, so a backup signs nobody in."""
    ((snapshot,),) = admin.connection.execute("SELECT pg_export_snapshot()")
    options = ["--format=custom", "--compress=1", "--schema=public", "--exclude-table-data=django_session"]
    _run(
        admin, "pg_dump", f"--dbname={admin.connection.info.dsn}", *options, f"--snapshot={snapshot}", f"--file={file}"
    )


def require_loadable(admin: Any, file: Path) -> None:
    _run(admin, "pg_restore", "--list", str(file))


def load(admin: Any, file: Path) -> None:
    """In place of all that the connection's role owns. The application's role has no grant until it is migrated."""
    for kind, names in admin.connection.execute(_OURS).fetchall():
        admin.connection.execute(sql.SQL(f"DROP {kind} {names} CASCADE"))
    ((owner,),) = admin.connection.execute("SELECT current_user")
    # Not in parallel, where a table's policies can come into force before a foreign key to it is checked.
    options = ["--schema=public", "--no-owner", "--no-privileges", f"--role={owner}", "--single-transaction"]
    _run(admin, "pg_restore", f"--dbname={admin.connection.info.dsn}", *options, str(file))
    admin.connection.execute("ANALYZE (SKIP_LOCKED)")


def _run(admin: Any, program: str, *arguments: str) -> None:
    info, given = admin.connection.info, os.environ.get("HYPERSTRUCK_POSTGRES_PROGRAMS")
    path = (Path(given) if given else programs(str(info.server_version // 10_000))) / program
    ran = subprocess.run(
        [path, "--no-password", *arguments],
        env=os.environ | {"PGPASSWORD": info.password, "PGOPTIONS": _OPTIONS},  # anyone can read a command line
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=ending_with_us(),
    )
    if ran.returncode:
        raise CannotStart(first_line(ran.stderr) or f"{program} ended with status {ran.returncode}.")
