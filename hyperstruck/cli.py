"""The `hyperstruck` command: Django's own, with the database started for those that need one."""

import os
import signal
import sys
from typing import NoReturn

from hyperstruck.errors import Refusal

# backup, restore and rotatekey start it themselves, since they must not check or migrate it first.
_WITHOUT_DATABASE = {"up", "mcp", "diffsettings", "backup", "restore", "rotatekey"}
_WITHOUT_DATABASE |= {"web", "worker", "beat", "download"}
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def main() -> None:
    if sys.argv[1:] == ["mcp"]:  # a client of some server, on a machine that may have no home
        from hyperstruck.client.mcp_server import serve

        return serve()
    return _manage()


def _manage() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hyperstruck.settings")
    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as nohup leaves it
            signal.signal(number, _stop)
    try:
        django.setup()
        _run(["hyperstruck", *sys.argv[1:]])
    except Refusal as refusal:
        sys.exit(f"hyperstruck: {refusal}")
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        sys.exit(0 if sys.argv[1:2] == ["up"] else 130)


def _run(arguments: list[str]) -> None:
    from django.core.management import execute_from_command_line, get_commands

    from hyperstruck.launcher.services import database_for_command

    command = arguments[1] if len(arguments) > 1 else "help"
    if command not in get_commands().keys() - _WITHOUT_DATABASE or {"-h", "--help"} & set(arguments):
        execute_from_command_line(arguments)
    elif command == "migrate":
        if arguments[2:]:
            raise Refusal("migrate takes no arguments. It applies every migration, as the database's owner.")
        with database_for_command(repair=True):
            print("The database is up to date.")
    else:
        with database_for_command():
            execute_from_command_line(arguments)


def _stop(*_: object) -> NoReturn:
    # A second Ctrl-C must not cut the orderly stop short.
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
