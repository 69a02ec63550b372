from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Each = TypeVar("Each")
Result = TypeVar("Result")


def in_parallel(call: Callable[[Each], Result], items: Iterable[Each]) -> Iterator[Result]:
    """For calls that wait for a disk or a bucket. Only a few results are in memory at once."""
    rest = iter(items)
    with ThreadPoolExecutor(8) as pool:
        while batch := list(islice(rest, 32)):
            yield from pool.map(call, batch) if len(batch) > 1 else map(call, batch)
