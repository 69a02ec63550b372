"""What the first start fetches: conda-forge's PostgreSQL, pgvector and Redis, and the two models."""

import asyncio
import os
import sys
import time
from pathlib import Path

from hyperstruck import embedding, parser_model
from hyperstruck.errors import CannotStart, Outage
from hyperstruck.home import cache, conda_channel
from hyperstruck.launcher.locks import locked
from hyperstruck.launcher.processes import say

NEWEST_POSTGRES = "18"


def programs(postgres_version: str = NEWEST_POSTGRES) -> Path:
    """The folder of the servers' programs, installed once for all of this user's homes."""
    prefix = cache() / f"servers-{postgres_version}"
    if not (prefix / "installed").exists():
        umask = os.umask(0o022)  # under root, another user runs PostgreSQL
        try:
            cache().mkdir(parents=True, exist_ok=True)
            with locked(cache() / "install.lock"):
                _install(prefix, postgres_version)
        except OSError as error:
            raise CannotStart(
                f"Cannot install into {cache()}: {error.strerror}. Set HYPERSTRUCK_CACHE to a folder of yours."
            ) from None
        finally:
            os.umask(umask)
    return prefix / "bin"


def ensure_models() -> None:
    """Without them it still serves: search matches words, and documents with sentences wait."""
    _ensure_embedding_model()
    if not parser_model.is_installed():
        say(f"Downloading the parser model {parser_model.NAME} (13 MB, once)...")
        try:
            parser_model.ensure_parser_model()
        except Outage as outage:
            say(str(outage))


def require_models() -> None:
    """For one process among several: without them it would answer, and store, otherwise than the rest."""
    ensure_models()
    if not (embedding.is_installed() and parser_model.is_installed()):
        raise CannotStart("A model is missing. Run `hyperstruck download` when online, or name a copy of it.")


def _ensure_embedding_model() -> None:
    if embedding.is_installed():
        return
    say(f"Downloading the search model {embedding.MODEL} (23 MB, once)...")
    try:
        embedding.download()
    except Exception as error:  # the hub's client raises many kinds
        say(
            f"Could not download {embedding.MODEL} ({type(error).__name__}), so search matches words only. "
            "Start again when online, or set HYPERSTRUCK_EMBEDDING_FOLDER to a copy."
        )


def _install(prefix: Path, postgres_version: str) -> None:
    if (prefix / "installed").exists():
        return
    import rattler

    async def fetch() -> None:
        records = await rattler.solve(
            [conda_channel()],
            [f"postgresql={postgres_version}", "pgvector", "redis-server"],
            gateway=rattler.Gateway(cache_dir=cache() / "packages"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        say(f"Installing {len(records)} packages into {prefix}...")
        await rattler.install(records, prefix, cache_dir=cache() / "packages", show_progress=sys.stderr.isatty())

    say(f"Downloading PostgreSQL {postgres_version}, pgvector and Redis (55 MB, once)...")
    try:
        asyncio.run(fetch())
    except Exception as error:  # rattler's errors share no base class
        # Exiting at once has aborted the process, probably because rattler's thread was still calling into Python.
        time.sleep(0.5)
        cause = " ".join(str(error).split())[:160].rstrip(".")
        raise CannotStart(
            f"Could not download PostgreSQL and Redis ({cause}). "
            "Check the network, or set DATABASE_URL and REDIS_URL to servers of your own."
        ) from None
    (prefix / "installed").touch()
