"""Times the API on a small input and a large one: python -m bench.scale"""

from collections.abc import Callable
from statistics import median
from time import perf_counter

from bench import workload
from bench.installation import Client, fresh_installation

_SMALL, _LARGE, _REPEATS = 50, 5000, 15


def milliseconds(call: Callable[[], object], repeats: int = _REPEATS) -> float:
    times = []
    for _ in range(repeats):
        began = perf_counter()
        call()
        times.append((perf_counter() - began) * 1000)
    return median(times)


def measure(client: Client, size: int) -> dict[str, float]:
    """One firm with `size` lines in use and as many held, beside `size` / 10 other firms."""
    firms = workload.firms(size // 10, seed=size)
    wide = [("Widemouth Trading", {f"item_{n}_price": n for n in range(size)})]
    held = workload.episode("held", wide)
    held["steps"][0]["name"] = "web_search"

    def harvest(run: dict[str, object]) -> Callable[[], object]:
        return lambda: (client.observe(run), client.wait_for(str(run["run_id"])))  # type: ignore[func-returns-value]

    figures = {
        "harvest a run of many steps": milliseconds(harvest(workload.episode("steps", firms)), 1),
        "harvest one wide record": milliseconds(harvest(workload.episode("wide", wide)), 1),
        "harvest it again": milliseconds(harvest(workload.episode("again", wide)), 1),
        "harvest it from the web": milliseconds(harvest(held), 1),
    }
    agent = client.agent_path()
    long_goal = " ".join([firms[0][0], *(["then check the next thing"] * (size // 20))])

    def resolve(goal: str) -> Callable[[], object]:
        return lambda: client.send("/resolve", {"agent_name": client.agent, "run_id": "r", "goal": goal})

    def search(question: str) -> Callable[[], object]:
        return lambda: client.send(f"{agent}/claims/search", {"question": question})

    calls: dict[str, Callable[[], object]] = {
        "resolve the wide firm": resolve("Price item 7 for Widemouth Trading"),
        "resolve a long goal": resolve(long_goal),
        "search the wide firm": search("Price of item 7 for Widemouth Trading"),
        "search with no name": search("Who does cold storage?"),
        "list claims": lambda: client.send(f"{agent}/claims?detail=full"),
        "list entities": lambda: client.send(f"{agent}/entities"),
    }
    return figures | {name: milliseconds(call) for name, call in calls.items()}


def main() -> None:
    with fresh_installation() as installation:
        small, large = (measure(installation.client(str(size)), size) for size in (_SMALL, _LARGE))
    print(f"{'Median, ms':30}{_SMALL:>10,}{_LARGE:>10,}{'growth':>10}")
    for name in small:
        print(f"{name:30}{small[name]:10.1f}{large[name]:10.1f}{large[name] / small[name]:10.1f}")


if __name__ == "__main__":
    main()
