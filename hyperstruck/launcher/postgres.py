"""The embedded PostgreSQL: a Unix socket only, with a password."""

import os
import pwd
import shutil
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psycopg

from hyperstruck.connections import EMBEDDED_DATABASE, EMBEDDED_SUPERUSER
from hyperstruck.errors import CannotStart
from hyperstruck.files import make_private_folder
from hyperstruck.home import IS_ROOT, home, secret, sockets
from hyperstruck.launcher.downloads import NEWEST_POSTGRES, programs
from hyperstruck.launcher.processes import Child, running, say, wait_until

_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    # An error's detail and its statement can quote a claim.
    "log_error_verbosity": "terse",
    "log_min_error_statement": "panic",
    "log_checkpoints": "off",
    # A new installation grows fast, and plans follow the statistics.
    "autovacuum_naptime": "10s",
}


@contextmanager
def postgres() -> Iterator[Child]:
    folder = home() / "postgres"
    version_file = folder / "data" / "PG_VERSION"
    binaries = programs(version_file.read_text().strip() if version_file.exists() else NEWEST_POSTGRES)
    with ExitStack() as stack:
        (seen, seen_sockets), options = _hand_over(stack, folder, sockets() / "postgres")
        if not version_file.exists():
            _create_cluster(binaries, folder, seen, options)
        settings = _SETTINGS | {"unix_socket_directories": f'"{seen_sockets}"'}
        command: list[str | Path] = [binaries / "postgres", "-D", seen / "data"]
        command += [f"--{name}={value}" for name, value in settings.items()]
        child = stack.enter_context(running("postgres", command, stop_with=signal.SIGINT, **options))
        wait_until(_has_database, [child])
        yield child


def _hand_over(stack: ExitStack, *folders: Path) -> tuple[list[Path], dict[str, Any]]:
    """The folders as PostgreSQL will see them, and the options to run it with."""
    for folder in folders:
        make_private_folder(folder)
    if not IS_ROOT:
        return list(folders), {}
    # PostgreSQL refuses root. Given its folders already open, another user can run it
    # wherever the home is, and no folder on the way has to be loosened.
    user = pwd.getpwnam("nobody")
    descriptors = [os.open(folder, os.O_RDONLY) for folder in folders]
    for descriptor in descriptors:
        stack.callback(os.close, descriptor)
        os.fchown(descriptor, user.pw_uid, user.pw_gid)
    options = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": [], "pass_fds": descriptors}
    return [Path(f"/proc/self/fd/{descriptor}") for descriptor in descriptors], options | {"env": {}}


def _create_cluster(binaries: Path, folder: Path, seen: Path, options: dict[str, Any]) -> None:
    say(f"Creating the database in {folder}...")
    # Made under another name, so that an interrupted start leaves nothing that looks finished.
    shutil.rmtree(folder / "draft", ignore_errors=True)
    password = folder / "password"
    password.write_text(secret("postgres_password"))
    os.chown(password, options.get("user", -1), -1)
    command: list[str | Path] = [binaries / "initdb", "-D", seen / "draft", f"--pwfile={seen / 'password'}"]
    command += [f"--username={EMBEDDED_SUPERUSER}", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
    command += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    try:
        with running("postgres", command, **options) as initdb:
            if initdb.process.wait():
                raise CannotStart(f"Could not create the database. The reason is in {initdb.log}.")
    except PermissionError:
        raise CannotStart(
            f"PostgreSQL's user cannot run {binaries}. Set HYPERSTRUCK_CACHE to a folder that all can read."
        ) from None
    finally:
        password.unlink()
    (folder / "draft").rename(folder / "data")


def _has_database() -> bool:
    try:
        connection = psycopg.connect(
            host=str(sockets() / "postgres"),
            port=5432,
            dbname="postgres",
            user=EMBEDDED_SUPERUSER,
            password=secret("postgres_password"),
            autocommit=True,
        )
    except psycopg.OperationalError as error:
        if "password authentication failed" in str(error):
            raise CannotStart(f"The database was made with other secrets than {home() / 'secrets'}.") from None
        return False
    with connection:
        if not connection.execute("SELECT 1 FROM pg_database WHERE datname = %s", [EMBEDDED_DATABASE]).fetchone():
            connection.execute(f"CREATE DATABASE {EMBEDDED_DATABASE}")
    return True
