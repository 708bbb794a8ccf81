"""A descent as something to play: the steps to stop at, and its cost curve."""

import math
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Matrix, Rows
from ...common.wording import number
from ...solving.model import Model
from ...solving.run import Run
from ..pictures.paths import SAME_COST, readable_steps, spaced_steps
from ..pictures.scene import padded
from .window import Drawing, Ends, Window, axis, brief, layer, round_ticks

EVERY_STEP_UP_TO, LATER_STOPS = 24, 36
# While something is being dragged, only the first few steps and the last are drawn.
HURRIED_STOPS = 8
TRACED_STEPS = 200
# The pictures follow a rising cost until it has grown this many times, and then let it go.
WATCHED_GROWTH = 8
# Past this ratio of greatest to least, an axis counts in powers of ten.
MANY_STEPS, WIDE_COSTS = 60, 30


@dataclass(frozen=True, eq=False)
class Reel:
    """Lines are traced through `steps`, with their `thetas`. The `stops` are positions in those."""

    run: Run
    steps: Rows
    thetas: Matrix
    stops: Rows

    @classmethod
    def of(cls, run: Run, hurried: bool = False) -> "Reel":
        last = readable_steps(run)
        early = np.arange(min(last, HURRIED_STOPS if hurried else EVERY_STEP_UP_TO) + 1)
        later = np.geomspace(early[-1] or 1, last or 1, 2 if hurried else LATER_STOPS).round()
        stops = np.searchsorted(run.kept, np.minimum(np.append(early, later), last))
        traced = np.union1d(stops, np.searchsorted(run.kept, spaced_steps(last, TRACED_STEPS)))
        stops = np.searchsorted(traced, np.unique(stops))
        return cls(run, run.kept[traced], run.thetas[traced], stops)

    @property
    def swings(self) -> Matrix:
        """The first steps of a descent that is flying apart, for the pictures to make room for."""
        costs = self.run.costs[self.steps]
        if costs[-1] <= costs[0]:
            return self.thetas[:0]
        wild = np.append(costs / WATCHED_GROWTH > costs[0], True)
        return self.thetas[: max(int(wild.argmax()), 2)]

    def drawing(self) -> Drawing:
        total = self.run.steps
        labels = [f"Step {step:,} of {total:,}" for step in self.steps[self.stops]]
        return {"stops": self.stops.tolist(), "labels": labels}


def cost_panel(reel: Reel, exact: Model) -> Drawing:
    costs, last = reel.run.costs[reel.steps], max(int(reel.steps[-1]), 1)
    settled = exact.status == "converged"
    # A perfect fit's cost is only rounding, which would take up the whole of a log scale.
    floor = SAME_COST * costs[0]
    shown = np.maximum(np.append(costs, exact.cost if settled else costs[-1]), floor)

    x, x_ticks = reel.steps.astype(float), round_ticks((0, last))
    x_ticks = {step: text for step, text in x_ticks.items() if step % 1 == 0}
    if last > MANY_STEPS:
        x = np.log10(1 + x)
        powers = _powers_of_ten((0, math.log10(last)))
        x_ticks = {0: "0"} | {math.log10(1 + 10**power): text for power, text in powers.items()}
    by_powers = shown.max() > WIDE_COSTS * shown.min() > 0
    y = np.log10(shown) if by_powers else shown
    y_ends = padded(y, 0.08) if by_powers else (0.0, 1.08 * float(y.max()) or 1.0)
    window = Window(padded(np.array([0, x[-1] or 1]), 0.04), y_ends)

    lowest = [layer("line", "exact", [window.place(window.x, y[-1])])] if settled else []
    cut = reel.steps[-1] < reel.run.steps
    note = f"Dashed: the lowest cost, {number(exact.cost)}." if settled else "No lowest cost found."
    return {
        "x": axis("step (log scale)" if last > MANY_STEPS else "step", window.x, x_ticks),
        "y": axis(
            "cost J (log scale)" if by_powers else "cost J",
            y_ends,
            _powers_of_ten(y_ends) if by_powers else None,
        ),
        "layers": lowest,
        "path": window.place(x, y[:-1]),
        "readings": [f"J = {number(cost, 5)}" for cost in costs[reel.stops]],
        "note": f"The pictures stop at step {last:,}. The cost goes on rising." if cut else note,
    }


def _powers_of_ten(ends: Ends) -> dict[float, str]:
    powers = range(math.ceil(ends[0]), math.floor(ends[1]) + 1)
    return {p: brief(10.0**p, 1, 5 * 10.0**p) for p in powers[:: 1 + len(powers) // 6]}
