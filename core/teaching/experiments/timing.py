"""Time to the same accuracy, as the features grow and as the rows grow."""

import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from ...common.errors import DataError, NoRoom
from ...common.reporting import Listener
from ...common.room import room_for
from ...common.wording import number
from .crossover import Crossover, find_crossover
from .stopwatch import NORMAL_EQUATION, ON_ROWS, ORDERS, Clock, Lap, correlated_data, run_lap

SECONDS = 8.0
MOST_CELLS = 8_200_000
HIGHEST_CORRELATION = 0.95
# With fixed rows, more features would flatten the bowl and raise k. In step, they leave it be.
ROWS_PER_FEATURE = 5
FEATURE_COUNTS = [10 * 2**i for i in range(14)]
FIXED_FEATURES = 50
ROW_COUNTS = [250 * 2**i for i in range(13)]
# A time this many times above what the size before it predicts was spent waiting.
DISTURBED = 4
THEORY = {
    "features": "The rule of thumb says to switch at 10,000 features.",
    "rows": "In theory, both times grow in step with the rows.",
}


@dataclass(frozen=True, eq=False)
class Timings:
    """`table` has method, order, rows, features, steps, seconds and extrapolated.

    `crossover` is where descent on the rows overtakes the normal equation, if it does.
    """

    table: pd.DataFrame
    crossover: Crossover | None
    finding: str


def time_by_features(
    correlation: float = 0.3,
    *,
    seconds: float = SECONDS,
    report: Listener | None = None,
    clock: Clock = time.perf_counter,
) -> Timings:
    shapes = [(ROWS_PER_FEATURE * n, n) for n in FEATURE_COUNTS]
    return summarise(_laps(shapes, correlation, seconds, report, clock), "features")


def time_by_rows(
    correlation: float = 0.3,
    *,
    seconds: float = SECONDS,
    report: Listener | None = None,
    clock: Clock = time.perf_counter,
) -> Timings:
    shapes = [(m, FIXED_FEATURES) for m in ROW_COUNTS]
    return summarise(_laps(shapes, correlation, seconds, report, clock), "rows")


def _laps(
    shapes: list[tuple[int, int]],
    correlation: float,
    seconds: float,
    report: Listener | None,
    clock: Clock,
) -> list[Lap]:
    """Measure as many shapes as time and memory allow, and extrapolate to the others."""
    if not 0 <= correlation <= HIGHEST_CORRELATION:
        raise DataError(f"The correlation must be from 0 to {HIGHEST_CORRELATION}.")
    laps: list[Lap] = []
    affordable = [(m, n) for m, n in shapes if m * n <= MOST_CELLS]
    deadline = clock() + seconds
    with suppress(TimeoutError, NoRoom):
        for m, n in affordable:
            if laps and clock() + sum(laps[-1].scaled_to(m, n).seconds.values()) > deadline:
                break
            with room_for(8 * (m * (n + 6) + 4 * n * n), m):
                laps.append(run_lap(*correlated_data(m, n, correlation), clock, deadline))
            if report:
                report(len(laps) / len(affordable))
    if not laps:
        raise DataError("There was no time to measure anything. Allow more seconds.")
    if report:
        report(1.0)
    return laps + [laps[-1].scaled_to(m, n) for m, n in shapes[len(laps) :]]


def summarise(laps: list[Lap], growing: str) -> Timings:
    table = pd.DataFrame(
        {
            "method": method,
            "order": ORDERS[method],
            "rows": lap.m,
            "features": lap.n,
            "steps": 1 if method == NORMAL_EQUATION else lap.k,
            "seconds": seconds,
            "extrapolated": lap.extrapolated,
        }
        for lap in laps
        for method, seconds in lap.seconds.items()
    )
    sizes = [lap.n if growing == "features" else lap.m for lap in laps]
    ratios = [lap.seconds[ON_ROWS] / lap.seconds[NORMAL_EQUATION] for lap in laps]
    crossover = find_crossover(sizes, ratios, [lap.extrapolated for lap in laps])
    last = sum(not lap.extrapolated for lap in laps) - 1
    finding = (
        f"At {sizes[last]:,} {growing}, the most measured, {laps[last].k:,} steps of descent on "
        f"the rows took {number(ratios[last], 2)} times as long as the normal equation. In this "
        f"run, {_outlook(crossover, min(ratios) < 1, sizes[-1], growing)}. {THEORY[growing]}"
    )
    if any(_disturbed(before, lap) for before, lap in pairwise(laps)):
        finding += " The times are uneven, so the machine may have been busy: run it again."
    return Timings(table, crossover, finding)


def _disturbed(before: Lap, lap: Lap) -> bool:
    predicted = before.scaled_to(lap.m, lap.n).seconds
    return any(seconds > DISTURBED * predicted[method] for method, seconds in lap.seconds.items())


def _outlook(crossover: Crossover | None, ever_ahead: bool, largest: int, growing: str) -> str:
    if crossover:
        how = "extrapolated, not measured" if crossover.extrapolated else "measured"
        size = number(float(f"{crossover.size:.2g}"))
        return f"descent is ahead from about {size} {growing} ({how})"
    far = f"extrapolated to {largest:,} {growing}"
    if ever_ahead:
        return f"descent is ahead at some sizes, but behind when {far}"
    return f"there is no crossover, even {far}"
