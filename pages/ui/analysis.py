"""One page's data, settings and results. Each result is computed once, when first needed."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

import core
from core.solving.metrics import fit_metrics
from core.solving.run import Run
from core.teaching.pictures.landscape import Landscape, default_pair
from core.teaching.pictures.scene import MOST_POINTS, Scene
from core.validation import hold_out

from . import notation
from .cache import Cache, visitor_cache
from .server.allocator import hand_back
from .settings import Choices, Settings
from .widgets import progress

# An automatic descent should feel instant; one that the learner asked for may take a while.
# With an α of their own, "still on its way" teaches more than a long wait does.
PATIENCE, PATIENCE_WITH_OWN_ALPHA = 60_000, 2_000
SECONDS_UNASKED, SECONDS_ASKED = 4, 60
# Views that refit many times work on a sample of about this many numbers, within these rows.
STUDY_CELLS, STUDY_ROWS = 200_000, {"linear": 5_000, "logistic": 2_000}


class Analysis:
    """The caches nest, so a new α keeps the exact side, and a new λ keeps the pass over rows."""

    def __init__(self, choices: Choices, settings: Settings) -> None:
        self.choices, self.settings = choices, settings
        self.topic, self.source = choices.topic, choices.source
        self.notation = notation.current()
        s, kind = settings, self.topic.kind

        self.by_data = visitor_cache().section(
            "data",
            (self.source.version, kind, s.target, s.features, s.positive, s.fill, s.hold_out),
        )
        self.examples, self.held_out = self.by_data.keep("examples", self._split)
        self.by_design = self.by_data.section("design", s.degree)
        design = self.by_design.keep("design", lambda: core.Design(self.examples, s.degree))
        self.by_problem = self.by_design.section("problem", (s.scaling, s.centre, s.l2))
        self.problem = self.by_problem.keep(
            "problem", lambda: core.Problem(design, s.scaling, s.centre, s.l2)
        )
        self.exact = self.problem.exact
        self.by_run = self.by_problem.section("run", (s.alpha, s.iterations, s.start))

    def _split(self) -> tuple[core.Examples, core.Examples | None]:
        hand_back()  # The last page's examples have just been dropped.
        frame, s = self.source.table.frame, self.settings
        examples = core.prepare(
            frame,
            frame[s.target],
            self.topic.kind,
            features=s.features,
            positive=s.positive,
            fill=s.fill,
        )
        return hold_out(examples) if s.hold_out else (examples, None)

    @property
    def start(self) -> np.ndarray | None:
        """The chosen starting θ, if it is one that this problem can use."""
        start = np.array(self.settings.start or ())
        with np.errstate(all="ignore"):
            usable = len(start) == self.problem.basis.size
            return start if usable and math.isfinite(self.problem.cost.evaluate(start)[0]) else None

    @property
    def descent(self) -> core.Model:
        return self.by_run.keep("descent", self._descend)

    def _descend(self) -> core.Model:
        s = self.settings
        deadline = time.perf_counter() + (SECONDS_ASKED if s.iterations else SECONDS_UNASKED)
        with progress("Gradient descent is running") as report:

            def watch(done: int, planned: int) -> bool:
                report(done / planned)
                return time.perf_counter() > deadline

            patience = PATIENCE_WITH_OWN_ALPHA if s.alpha else PATIENCE
            return self.problem.descend(
                s.alpha, s.iterations, start=self.start, patience=patience, progress=watch
            )

    @property
    def run(self) -> Run:
        assert self.descent.run is not None
        return self.descent.run

    def cache_of(self, model: core.Model) -> Cache:
        return self.by_run if model.run else self.by_problem

    def metrics(self, model: core.Model) -> dict[str, float]:
        def measure() -> dict[str, float]:
            with np.errstate(all="ignore"):
                return fit_metrics(self.topic.kind, self.problem.scores(model), self.examples.y)

        return self.cache_of(model).keep("metrics", measure)

    @property
    def scene(self) -> Scene:
        return self.by_data.keep("scene", lambda: Scene(self.examples, self.source.table.frame))

    def landscape(self, pair: tuple[int, int] | None = None) -> Landscape:
        if self.problem.basis.size < 2:
            raise core.DataError("No feature varies, so there is no weight to map. Choose another.")
        pair = pair or default_pair(self.problem)
        return self.by_problem.get("landscape", pair, lambda: Landscape(self.problem, pair))

    @property
    def study(self) -> core.Problem:
        """The same problem, on few enough rows to refit many times."""
        size = self.examples.encoder.columns
        most = min(STUDY_ROWS[self.topic.kind], max(STUDY_CELLS // (len(size) + 1), 500))
        sample = self.by_data.keep("study", lambda: self.examples.sample(most))
        if sample is self.examples:
            return self.problem
        design = self.by_design.keep("study", lambda: core.Design(sample, self.settings.degree))
        return replace(self.problem, design=design)

    @property
    def study_note(self) -> str:
        m = self.study.examples.m
        return f" This uses a sample of {m:,} rows." if m < self.examples.m else ""

    @property
    def plot_note(self) -> str:
        if self.examples.m <= MOST_POINTS:
            return ""
        return f" Charts show a sample of {MOST_POINTS} rows; the fits use all {self.examples.m:,}."

    @property
    def parameters(self) -> list[str]:
        return self.notation.names(self.problem.basis.size)

    @property
    def error_name(self) -> str:
        return "RMSE" if self.problem.is_linear else "log loss"

    @property
    def error_title(self) -> str:
        return f"RMSE of {self.settings.target}" if self.problem.is_linear else "log loss"


View = Callable[[Analysis], None]
