"""One page's data, settings and results. Each result is computed once, when first needed."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

import core
from core.common.reporting import report
from core.solving.methods import METHODS
from core.teaching.pictures.landscape import Landscape, default_pair
from core.teaching.pictures.picture import Picture
from core.teaching.pictures.scene import Scene
from core.validation import Fit, exact_fit, hold_out, split_by_labels

from . import notation, room
from .cache import Arguments, Value, visitor_cache
from .server.allocator import hand_back
from .settings import Choices, Settings, model_of
from .sources import Source
from .waiting import working

# An automatic descent should feel instant; one that the learner asked for may take a while.
# With an α of their own, "still on its way" teaches more than a long wait does.
PATIENCE, PATIENCE_WITH_OWN_ALPHA = 60_000, 2_000
SECONDS_UNASKED, SECONDS_ASKED, SECONDS_HURRIED = 4, 60, 0.015
# A report ends the second verdict's job, which a quick descent has no need to.
SECONDS_UNREPORTED = 0.1

Start = tuple[float, ...] | None


class Analysis:
    """The caches nest, so a new α keeps the exact side, and a new λ keeps the pass over rows."""

    def __init__(
        self,
        choices: Choices,
        settings: Settings,
        source: Source | None = None,
        hurried: bool = False,
    ) -> None:
        """`source` stands in for the chosen table. A `hurried` descent is given only a moment."""
        self.choices, self.settings, self.hurried = choices, settings, hurried
        self.topic, self.source = choices.topic, source or choices.source
        self.notation = notation.current()
        s = settings

        data = _data_settings(s)
        self._of_data = visitor_cache().within((self.source.version, self.topic.kind, data))
        self._of_design = self._of_data.within(s.degree)
        self._of_problem = self._of_design.within((s.scaling, s.centre, s.l2))
        self._of_class = self._of_problem.within(s.positive)
        self._of_descent = self._of_class.within((s.solver, s.alpha, s.iterations, s.start))

        examples, held_out = self._of_data.result(examples_of, self.source, self.topic.kind, data)
        design = self._of_design.result(core.Design, examples, s.degree)
        room.keep_for_fit(design)
        # It is `problem`, but stays the same whichever of many classes is on show.
        self.overall = self._of_problem.result(core.Problem, design, s.scaling, s.centre, s.l2)
        self.problem, self.held_out = self._of_class.result(
            _showing_class, self.overall, held_out, s.positive
        )
        self.examples, self.family = self.problem.examples, self.problem.family
        self.exact = self.problem.exact

    def result(self, compute: Callable[[*Arguments], Value], *arguments: *Arguments) -> Value:
        """`compute(*arguments)`, kept until a setting that its arguments depend on changes.

        `compute` is a named function, and all that it needs is in its hashable arguments.
        """
        if any(isinstance(a, core.Descent) for a in arguments):
            cache = self._of_descent
        elif any(a is self.overall or isinstance(a, core.OneVsAll) for a in arguments):
            cache = self._of_problem
        elif any(isinstance(a, core.Problem | core.Model) for a in arguments):
            cache = self._of_class
        elif any(isinstance(a, core.Design) for a in arguments):
            cache = self._of_design
        else:
            cache = self._of_data
        return cache.result(compute, *arguments)

    @property
    def start(self) -> np.ndarray | None:
        """The chosen starting θ, if it is one that this problem can use."""
        start = np.array(self.settings.start or ())
        with np.errstate(all="ignore"):
            usable = len(start) == self.problem.basis.size
            return start if usable and math.isfinite(self.problem.cost.evaluate(start)[0]) else None

    @property
    def descent(self) -> core.Descent:
        s, start = self.settings, None if self.start is None else self.settings.start
        seconds = SECONDS_ASKED if s.iterations else SECONDS_UNASKED
        how = s.solver, s.alpha, s.iterations, start, SECONDS_HURRIED if self.hurried else seconds
        with working("Gradient descent is running"):
            return self._of_descent.result(_descend, self.problem, *how)

    @property
    def fit(self) -> Fit:
        """What predicts: the exact model or, in one against all, that of every class."""
        if not self.settings.all_classes:
            return self.exact
        with working("Fitting every class"):
            return self.result(exact_fit, self.overall)

    def metrics(self, model: core.Model) -> dict[str, float]:
        return self.result(_metrics, self.problem, model, self.settings.threshold)

    @property
    def scene(self) -> Scene:
        scene = self.result(_scene, self.examples, self.source)
        return self.result(Scene.with_worst_misses, scene, self.problem)

    @property
    def picture(self) -> Picture:
        return Picture.of(self.scene, self.settings.threshold)

    def landscape(self) -> Landscape:
        if self.problem.basis.size < 2:
            raise core.DataError("No feature varies, so there is no weight to map. Choose another.")
        return self.result(Landscape, self.problem, default_pair(self.problem))

    @property
    def parameters(self) -> list[str]:
        return self.notation.names(self.problem.basis.size)

    @property
    def error_title(self) -> str:
        return f"{self.family.error_name} of {self.settings.target}"


View = Callable[[Analysis], None]


def _data_settings(s: Settings) -> Settings:
    """Only those that `examples_of` reads, so that no other setting empties its cache."""
    plain = {name: getattr(Settings, name) for name in ("degree", "scaling", "centre", "l2")}
    return replace(model_of(s), **plain, hold_out=s.hold_out, split_labels=s.split_labels)


def examples_of(
    source: Source, kind: str, s: Settings
) -> tuple[core.Examples, core.Examples | None]:
    """Those to train on, and any of the table's that are kept for testing."""
    report(0)  # Any job on other examples ends first.
    hand_back(with_garbage=source.is_large)  # The last page's examples have just been dropped.
    frame = source.table.frame
    examples = core.prepare(
        frame,
        frame[s.target],
        "one_vs_all" if s.all_classes else kind,
        features=s.features,
        positive=s.positive,
        fill=s.fill,
        merged_labels=s.merged_labels,
        dropped_labels=s.dropped_labels,
        pool_labels=True,
        log_target=s.log_target,
    )
    if s.split_labels:
        return split_by_labels(examples, frame, s.split_labels)
    return hold_out(examples) if s.hold_out else (examples, None)


def _showing_class(
    problem: core.Problem, held_out: core.Examples | None, label: str | None
) -> tuple[core.Problem, core.Examples | None]:
    target = problem.examples.target
    if label == target.positive or label not in target.classes:
        return problem, held_out
    shown = problem.on(problem.examples.with_target(positive=label))
    return shown, held_out and held_out.with_target(positive=label)


def _descend(
    problem: core.Problem,
    solver: str,
    alpha: float | None,
    iterations: int | None,
    start: Start,
    seconds: float,
) -> core.Descent:
    # A busy host must not cut a drag's descent short.
    clock = time.thread_time if seconds == SECONDS_HURRIED else time.perf_counter
    started = clock()

    def watch(done: int, planned: int) -> bool:
        if (elapsed := clock() - started) > SECONDS_UNREPORTED:
            report(max(done / planned, elapsed / seconds))
        return elapsed > seconds

    return problem.descend(
        alpha,
        iterations,
        method=METHODS[solver],
        start=np.array(start) if start else None,
        patience=PATIENCE_WITH_OWN_ALPHA if alpha else PATIENCE,
        progress=watch,
    )


def _metrics(problem: core.Problem, model: core.Model, threshold: float) -> dict[str, float]:
    with np.errstate(all="ignore"):
        return model.family.metrics(problem.scores(model), problem.examples.y, threshold)


def _scene(examples: core.Examples, source: Source) -> Scene:
    return Scene.of(examples, source.table.frame, source.row_numbers)
