"""How to reach PostgreSQL and Redis: the operator's, or those under the home."""

import os
from typing import Any
from urllib.parse import unquote

import environ

from hyperstruck.errors import CannotStart
from hyperstruck.home import secret, sockets

EMBEDDED_DATABASE = "hyperstruck"
EMBEDDED_SUPERUSER = "bootstrap"


def runs_own_postgres() -> bool:
    return not (os.environ.get("DATABASE_URL") or has_given_app_role())


def has_only_app_role() -> bool:
    return has_given_app_role() and not os.environ.get("DATABASE_URL")


def runs_own_redis() -> bool:
    return not os.environ.get("REDIS_URL")


def admin_database() -> dict[str, Any]:
    """The connection that makes roles and tables. Requests and jobs never use it."""
    if has_only_app_role():
        return app_database()  # Django needs an entry, but `administering` refuses to use it
    if not runs_own_postgres():
        return _parse("DATABASE_URL")
    return {
        "NAME": EMBEDDED_DATABASE,
        "USER": EMBEDDED_SUPERUSER,
        "PASSWORD": secret("postgres_password"),
        "HOST": str(sockets() / "postgres"),
        "PORT": 5432,
    }


def has_given_app_role() -> bool:
    return bool(os.environ.get("HYPERSTRUCK_APP_DATABASE_URL"))


def app_database() -> dict[str, Any]:
    if has_given_app_role():
        return _parse("HYPERSTRUCK_APP_DATABASE_URL")
    admin = admin_database()
    return admin | {"USER": role_name(admin["NAME"], "app"), "PASSWORD": secret("app_role_password")}


def role_name(database: str, duty: str) -> str:
    # Roles belong to the whole server, so each database gets its own.
    return f"{database[:50]}_{duty}"


def redis_url() -> str:
    if not runs_own_redis():
        return os.environ["REDIS_URL"]
    return f"unix://:{secret('redis_password')}@{sockets() / 'redis.sock'}"


def _parse(variable: str) -> dict[str, Any]:
    url = os.environ[variable]
    config: dict[str, Any] = {}
    if url.startswith(("postgres://", "postgresql://")):
        try:
            config = environ.Env.db_url_config(url)
        except ValueError:
            config = {}
    if not config.get("NAME"):
        raise CannotStart(f"{variable} must look like postgresql://user:password@host:5432/database.")
    return config | {"HOST": unquote(config.get("HOST", ""))}
