"""The data with both fits: along one feature, over two, or along the exact fit's own score."""

from dataclasses import dataclass

import numpy as np
from contourpy import ContourGenerator, contour_generator

from ...common.arrays import Matrix, Vector
from ...common.lazy import lazy
from ...common.wording import number
from ...data.features import Built
from ...solving.metrics import log_odds
from ...solving.model import Model
from ...solving.one_vs_all import OneVsAll
from ...solving.problem import Problem
from ...validation.marking import true_classes
from ..pictures.scene import Axis, Scene, padded
from .effects import column_effects
from .placing import Placing
from .reel import Reel
from .regions import leads, spread_of_classes
from .window import MOST_WIDENING, SPAN, Drawing, Shape, Window, axis, layer, moving_layer

CURVE_POINTS, STRAIGHT_POINTS = 110, 12
CURVED_GRID, STRAIGHT_GRID, REGION_GRID = 48, 6, 100
MOST_MOVING_DOTS = 250
MOST_OFFERED_AXES = 8
# With up to this many features, a slice through two still shows where many classes lie.
FEW_FEATURES = 5
# How far from the threshold, in z, each deeper shade of a class begins.
SHADES = (0, 1, 2, 3.5)
# Where the two handles of the learner's own line are, as shares of the window's width.
HANDLES = np.array([0.15, 0.85])

# Positions among a scene's axes. With none, the picture is along the exact fit's score.
Along = tuple[int, ...]


def ways_to_look(scene: Scene, problem: Problem) -> dict[Along, str]:
    """The best is first: the features, if they fit in one picture, and otherwise the score."""
    most, count = 2 if problem.family.classifies else 1, len(scene.axes)
    if 0 < count <= most and scene.is_whole(count):
        return {tuple(range(count)): ""}
    if many := problem.examples.target.classes:  # The picture stays, whichever class is on show.
        classes = true_classes(problem.examples)
        effect = {a.name: spread_of_classes(a, classes) for a in scene.axes}
    else:
        effect = column_effects(problem)
    ranked = sorted(range(count), key=lambda k: -effect[scene.axes[k].name])[:MOST_OFFERED_AXES]
    slices: list[Along] = [(k,) for k in ranked]
    if most == 2 and count > 1:
        slices = [(ranked[0], k) for k in ranked[1:]]
    named = {along: " and ".join(scene.axes[k].name for k in along) for along in slices}
    score: dict[Along, str] = {(): "the model's score"}
    is_few = len(problem.examples.encoder.features) <= FEW_FEATURES
    return named | score if many and is_few else score | named


@dataclass(frozen=True, eq=False)
class Fits:
    """With `own_line`, descent's start is a line for the learner to hold. A `held` window stays.

    In one against all, `problem` is the class on show, and `every_class` shades the regions.
    """

    scene: Scene
    problem: Problem
    reel: Reel
    along: Along
    threshold: float = 0.5
    own_line: bool = False
    held: Window | None = None
    every_class: OneVsAll[Model] | None = None

    @property
    def axes(self) -> list[Axis]:
        return [self.scene.axes[k] for k in self.along]

    @property
    def _is_plane(self) -> bool:
        return len(self.along) == 2

    @property
    def _is_straight(self) -> bool:
        """Whether z is a straight function of the axes."""
        features = self.problem.examples.encoder.features
        return not (self.problem.design.terms.products or any(type(f) is Built for f in features))

    @property
    def _is_line(self) -> bool:
        bent = self.problem.family.classifies or self.problem.examples.target.logged
        return len(self.along) == 1 and self._is_straight and not bent

    @property
    def offers_line(self) -> bool:
        return self._is_line and self.problem.basis.size == 2

    @property
    def _has_line(self) -> bool:
        return self.own_line and self.offers_line

    @lazy
    def _dots(self) -> tuple[Vector, Vector]:
        scene = self.scene
        columns = [a.values[scene.rows] for a in self.axes] or [self._score(scene.values)]
        y = scene.y if self.problem.family.classifies else scene.examples.outcomes[scene.rows]
        return columns[0], columns[1] if self._is_plane else y

    def _score(self, cases: Matrix) -> Vector:
        """A classifier's z, or else the prediction itself."""
        z = self._exact(cases)
        return z if self.problem.family.classifies else self.problem.exact.output(z)

    def _exact(self, cases: Matrix) -> Vector:
        with np.errstate(all="ignore"):
            return self.problem.exact.scores(cases)

    def _rows(self, cases: Matrix) -> Matrix:
        return self.problem.basis.rows(self.problem.examples.encoder.encode(cases))

    def _outputs(self, thetas: np.ndarray, cases: Matrix) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self.problem.exact.output(thetas @ self._rows(cases).T)

    def _cases(self, *values: Vector) -> Matrix:
        with np.errstate(all="ignore"):
            return self.scene.cases({a.name: v for a, v in zip(self.axes, values, strict=True)})

    def _handles(self, x_ends: tuple[float, float]) -> tuple[Vector, Matrix]:
        x = x_ends[0] + HANDLES * (x_ends[1] - x_ends[0])
        return x, self._cases(x)

    @lazy
    def window(self) -> Window:
        if self.held:
            return self.held
        (x, y), classifies = self._dots, self.problem.family.classifies
        if classifies and not self.along:
            x = np.append(x, log_odds(self.threshold) + np.array([-2, 2]))
        window = Window(padded(x, 0.06), padded(y, 0.08 if classifies else 0.14))
        if self._has_line:
            at, cases = self._handles(window.x)
            window = window.widened(
                np.column_stack([at, self._outputs(self.reel.thetas[0], cases)])
            )
        if not classifies and len(swings := self.reel.swings):
            said = np.median(self._outputs(swings, self.scene.values), axis=1)
            window = window.widened(
                np.column_stack([np.full(len(said), x.mean()), said]), MOST_WIDENING
            )
        return window

    @lazy
    def placing(self) -> Placing:
        line = self._rows(self._handles(self.window.x)[1]) if self.offers_line else None
        return Placing.of(self.scene, self.axes, self.window, line)

    def drawing(self, tips: bool = True) -> Drawing:
        scene, window, (x, y) = self.scene, self.window, self._dots
        thetas = self.reel.thetas[self.reel.stops]
        draw = (self._along_score, self._along_feature, self._over_plane)[len(self.along)]
        under, over = draw(thetas)
        target = scene.examples.target
        classes = [target.negative, target.positive] if target.labels else []
        class_of_dot: np.ndarray = scene.y
        if self.every_class:
            classes, class_of_dot = list(target.classes), true_classes(scene.examples)[scene.rows]
        drawing = self._axes() | {
            "layers": under,
            "dots": {
                "places": window.place(x, y),
                "rows": scene.numbering(scene.examples.table_rows(scene.rows)).tolist(),
                "classes": class_of_dot.astype(int).tolist() if classes else None,
                "tips": scene.tips(*(a.name for a in self.axes)).tolist() if tips else None,
            },
            "overlay": over,
            "classes": classes,
            "moves": [bool(self.along), self._is_plane or not classes],
            "additions": self.placing.additions,
            "offersLine": self.offers_line,
            "note": self._note(),
        }
        if self._has_line:
            self._add_own_line(drawing, thetas[0])
        return drawing

    def _axes(self) -> Drawing:
        target, window = self.scene.examples.target, self.window
        score = "z, the exact fit's score" if target.labels else "the exact fit's prediction"
        x, y, *_ = [*([a.title for a in self.axes] or [score]), target.name]
        if self._is_plane or not target.labels:
            return window.axes(x, y)
        chance = f"chance that {target.name} = {target.positive}"
        return {"x": axis(x, window.x), "y": axis(chance, window.y, {0: "0", 0.5: "0.5", 1: "1"})}

    def _along_score(self, thetas: Matrix) -> tuple[list[Drawing], list[Drawing]]:
        """Descent's predictions are dots, which settle on the exact fit's curve."""
        window, some = self.window, slice(None, None, 1 + len(self.scene.rows) // MOST_MOVING_DOTS)
        bend = np.clip(np.linspace(-8, 8, 49), *window.x)
        z = np.union1d(np.linspace(*window.x, STRAIGHT_POINTS), bend)
        said = self.problem.exact.output(z) if self.problem.family.classifies else z
        frames = window.place(self._dots[0][some], self._outputs(thetas, self.scene.values[some]))
        over = [
            moving_layer("dots", "descent", [[frame] for frame in frames]),
            layer("line", "exact", [window.place(z, said)]),
        ]
        return self._bands(z, z), over

    def _along_feature(self, thetas: Matrix) -> tuple[list[Drawing], list[Drawing]]:
        window = self.window
        x = np.linspace(*window.x, STRAIGHT_POINTS if self._is_line else CURVE_POINTS)
        cases = self._cases(x)
        defined = np.isfinite(cases).all(axis=1)
        if defined.sum() < 2:
            return [], []
        x, cases = x[defined], cases[defined]
        z, frames = self._exact(cases), window.place(x, self._outputs(thetas, cases))
        over = [
            moving_layer("line", "descent", [[frame] for frame in frames]),
            layer("line", "exact", [window.place(x, self.problem.exact.output(z))]),
        ]
        return self._regions() if self.every_class else self._bands(x, z), over

    def _bands(self, x: Vector, z: Vector) -> list[Drawing]:
        """For a classifier, the stretches of x in which it picks each class."""
        if not self.problem.family.classifies:
            return []
        across = SPAN * (x - self.window.x[0]) / self.window.size[0]
        tracer = _tracer(across, np.array([0.0, SPAN]), np.array([z, z]))
        cut = log_odds(self.threshold)
        return [*_shades(tracer, cut, SHADES[:1]), layer("line", "boundary", _lines(tracer, cut))]

    def _over_plane(self, thetas: Matrix) -> tuple[list[Drawing], list[Drawing]]:
        size, cut = STRAIGHT_GRID if self._is_straight else CURVED_GRID, log_odds(self.threshold)
        x, y = np.meshgrid(np.linspace(*self.window.x, size), np.linspace(*self.window.y, size))
        cases, side = self._cases(x.ravel(), y.ravel()), np.linspace(0, SPAN, size)

        with np.errstate(all="ignore"):
            scores = thetas @ self._rows(cases).T
        points = 2 if self._is_straight else CURVE_POINTS
        frames = [_lines(_tracer(side, side, z.reshape(x.shape)), cut, points) for z in scores]
        exact = _tracer(side, side, self._exact(cases).reshape(x.shape))
        over = [
            moving_layer("line", "descent", frames),
            layer("line", "exact", _lines(exact, cut, points)),
        ]
        return self._regions() if self.every_class else _shades(exact, cut, SHADES), over

    def _regions(self) -> list[Drawing]:
        """Where each class is the most probable."""
        assert self.every_class
        ends, side = (self.window.x, self.window.y), np.linspace(0, SPAN, REGION_GRID)
        grid = np.meshgrid(*(np.linspace(*each, REGION_GRID) for each in ends))
        cases = self._cases(*(values.ravel() for values in grid[: len(self.along)]))
        tracers = (
            _tracer(side, side, lead.reshape(grid[0].shape))
            for lead in leads(self.every_class, cases)
        )
        return [
            area
            for k, tracer in enumerate(tracers)
            for area in _area(tracer, (0, np.inf), "region", k)
        ]

    def _add_own_line(self, drawing: Drawing, theta: Vector) -> None:
        window, (x, y) = self.window, self._dots
        said = self._outputs(theta, self.scene.values)
        misses = window.place(np.repeat(x, 2), np.column_stack([y, said]).ravel())
        across = np.linspace(*window.x, STRAIGHT_POINTS)
        line = window.place(across, self._outputs(theta, self._cases(across)))
        at, cases = self._handles(window.x)
        drawing["layers"].append(layer("sticks", "own", [misses]))
        drawing["overlay"].append(layer("line", "own", [line]))
        drawing["handles"] = window.place(at, self._outputs(theta, cases))
        own, best = self.problem.cost.evaluate(theta)[0], self.problem.exact.cost
        drawing["note"] = (
            f"Your line costs J = {number(own, 5)}, and the best costs {number(best, 5)}. "
            "Drag its handles to shorten the misses. Descent starts from it."
        )

    def _note(self) -> str:
        scene, notes = self.scene, []
        if not self.along:
            notes.append("Every feature counts here. Orange dots are descent's predictions.")
        elif not scene.is_whole(len(self.along)):
            notes.append("Other features are held at their mean or commonest label.")
        if self.every_class:
            shown = scene.examples.target.positive
            notes.append(f"Shading is the winning class. Both lines are {shown} against the rest.")
        elif self.problem.family.classifies:
            notes.append(f"The class changes at a probability of {number(self.threshold)}.")
        if scene.is_sample:
            notes.append(f"{len(scene.rows):,} of {scene.examples.m:,} rows are drawn.")
        return " ".join(notes)


def _tracer(x: Vector, y: Vector, z: Matrix) -> ContourGenerator:
    """Where z is not a number, nothing is traced."""
    return contour_generator(x, y, z, line_type="Separate", fill_type="ChunkCombinedOffset")


def _lines(tracer: ContourGenerator, level: float, points: int = 2) -> Shape:
    """Each has this many points, evenly spaced, so that one frame can glide into the next."""
    shape = []
    for line in map(np.asarray, tracer.lines(level)):
        travelled = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
        even = np.linspace(0, travelled[-1], points)
        shape.append(_flat(np.column_stack([np.interp(even, travelled, v) for v in line.T])))
    return shape


def _shades(tracer: ContourGenerator, cut: float, depths: tuple[float, ...]) -> list[Drawing]:
    """Each class's side, shaded once more at each depth."""
    role = "shade" if len(depths) > 1 else "side"
    layers = []
    for depth in depths:
        for k, ends in enumerate([(-np.inf, cut - depth), (cut + depth, np.inf)]):
            layers += _area(tracer, ends, role, k)
    return layers


def _area(tracer: ContourGenerator, ends: tuple[float, float], role: str, k: int) -> list[Drawing]:
    """Class k's colour, wherever the traced value is between these ends."""
    [points], [starts] = tracer.filled(*ends)  # type: ignore[misc]
    if points is None:
        return []
    outlines = np.split(points, np.asarray(starts)[1:-1])
    return [layer("area", f"{role} class-{k}", list(map(_flat, outlines)))]


def _flat(points: Matrix) -> list[int]:
    return np.rint(points).astype(int).ravel().tolist()
