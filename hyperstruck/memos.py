"""Remembers a pure function's results for one job or request, so that no stored word outlasts an erasure in memory."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_forgetters: list[Callable[[], None]] = []


def memo(function: Function) -> Function:
    remembering = lru_cache(maxsize=1024, typed=True)(function)
    _forgetters.append(remembering.cache_clear)
    return cast("Function", remembering)


def forget(**_: object) -> None:
    for each in _forgetters:
        each()
