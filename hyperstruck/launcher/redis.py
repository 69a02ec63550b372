"""The embedded Redis. It saves nothing: all that matters is in PostgreSQL."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import redis

from hyperstruck.connections import redis_url
from hyperstruck.errors import CannotStart
from hyperstruck.home import secret, sockets
from hyperstruck.launcher.downloads import programs
from hyperstruck.launcher.processes import Child, running, wait_until


@contextmanager
def redis_server() -> Iterator[Child]:
    # In a file, because anyone can read a command line.
    config = sockets() / "redis.conf"
    config.touch(mode=0o600)
    socket = json.dumps(str(sockets() / "redis.sock"), ensure_ascii=False)
    config.write_text(f'port 0\nsave ""\nunixsocket {socket}\nrequirepass {secret("redis_password")}\n')
    with running("redis", [programs() / "redis-server", config]) as child:
        wait_until(lambda: _ping() is None, [child])
        yield child


def require_redis() -> None:
    if error := _ping():
        raise CannotStart(f"Cannot reach Redis at REDIS_URL: {error}")


def _ping() -> Exception | None:
    try:
        with redis.Redis.from_url(redis_url(), socket_connect_timeout=5, socket_timeout=5) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        return error
    return None
