"""Time ours and each peer in turns, and print the ratio to the fastest peer."""

import statistics
import time
from collections.abc import Callable, Iterable

Work = Callable[[], object]
Case = tuple[str, Work, dict[str, Work]]

SECONDS_PER_CASE = 6
FEWEST_TURNS, MOST_TURNS = 3, 9
SHORTEST_TURN = 0.05
# BLAS threads spin for a while after a call, and would slow whoever goes next.
REST = 0.15


def seconds(work: Work) -> float:
    """The time of one call. Quick work is repeated, and the median is taken."""
    time.sleep(REST)
    times: list[float] = []
    while sum(times) < SHORTEST_TURN:
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def race(runners: dict[str, Work]) -> dict[str, float]:
    turns: list[dict[str, float]] = []
    deadline = time.perf_counter() + SECONDS_PER_CASE
    while len(turns) < FEWEST_TURNS or (len(turns) < MOST_TURNS and time.perf_counter() < deadline):
        turns.append({name: seconds(work) for name, work in runners.items()})
    return {name: statistics.median(turn[name] for turn in turns) for name in runners}


def milliseconds(duration: float) -> str:
    return f"{duration * 1e3:,.{2 if duration < 0.01 else 0}f}"


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def report(cases: Iterable[Case]) -> None:
    heading("Work", "Ours, ms", "Fastest peer", "Peer, ms", "Times as fast")
    for name, ours, peers in cases:
        times = race({"ours": ours} | peers)
        peer = min(peers, key=times.__getitem__)
        ratio = times[peer] / times["ours"]
        row(name, milliseconds(times["ours"]), peer, milliseconds(times[peer]), f"{ratio:,.1f}")
