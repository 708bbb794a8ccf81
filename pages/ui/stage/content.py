"""All that the browser is sent to draw."""

import re
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core import Descent, Model, OneVsAll
from core.equation import write_equation
from core.teaching.stage import comparison
from core.teaching.stage.fits import Along, Fits, ways_to_look
from core.teaching.stage.placing import Placing
from core.teaching.stage.reel import Reel, cost_panel
from core.teaching.stage.terrain import Plane, Terrain, telling_pair
from core.teaching.stage.window import Drawing, Window
from core.verdict import Fix

from ..advice import advise
from ..analysis import Analysis
from ..waiting import TooSlow, time_limit
from .dials import dial
from .subjects import Look

Panel = Literal["data", "map", "cost"]
Tool = Literal["play", "edit", "line", "start", "bowl", "axes"]
MOST_MAPPED_TERMS = 200
# Rows times classes, which one against all fits in about half a second.
MOST_AWAITED_ROWS = 2_000_000


@dataclass(frozen=True)
class Parts:
    """Which of the stage's parts appear. `dials` are named as the settings are."""

    panels: tuple[Panel, ...] = ("data", "map", "cost")
    dials: tuple[str, ...] = ("alpha", "iterations")
    tools: tuple[Tool, ...] = ("play", "edit", "line", "start", "bowl", "axes")
    verdict: bool = True
    notes: bool = True
    table: bool = True
    height: int | None = None  # Of the pictures, in pixels. None suits the window.


@dataclass
class Framing:
    """How the pictures were framed. A drag keeps to it, and is read against it. It has no rows."""

    start: np.ndarray
    along: Along = ()
    placing: Placing | None = None
    pair: tuple[int, int] | None = None
    plane: Plane | None = None
    map_window: Window | None = None
    fixes: tuple[Fix, ...] = ()


def content(
    analysis: Analysis, parts: Parts, look: Look, held: Framing | None = None
) -> tuple[Drawing, Framing]:
    """During a drag, the pictures are `held` as they were framed when it began."""
    descent, problem = analysis.descent, analysis.problem
    reel, framing = Reel.of(descent.run, analysis.hurried), Framing(descent.run.thetas[0])
    scaled = look.scaled and problem.scaling != "none"
    drawing: Drawing = {
        "subject": repr(
            (analysis.source.name, analysis.settings.target, analysis.settings.features)
        ),
        "methods": [descent.method, analysis.exact.method],
        "reel": reel.drawing(),
        "dials": [dial(name, analysis) for name in parts.dials],
        "tools": parts.tools,
        "notes": parts.notes,
        "height": parts.height,
    }
    if "data" in parts.panels:
        drawing["data"] = _data(analysis, reel, look, held, framing)
    if "map" in parts.panels and problem.basis.size > 1:
        drawing["map"] = _map(analysis, reel, look, scaled, held, framing)
    if "cost" in parts.panels:
        drawing["cost"] = cost_panel(reel, analysis.exact)
    if parts.verdict:
        drawing["verdict"] = _verdict(analysis, framing)
    if parts.table:
        drawing["table"] = _table(analysis, look, scaled)
    return drawing, framing


def _data(
    analysis: Analysis, reel: Reel, look: Look, held: Framing | None, framing: Framing
) -> Drawing:
    scene, problem = analysis.scene, analysis.problem
    ways = analysis.result(ways_to_look, scene, problem)
    chosen = look.along if look.along is not None and look.along in ways else next(iter(ways))
    framing.along = held.along if held else chosen
    window = held.placing.window if held and held.placing else None
    threshold = analysis.settings.threshold
    every_class = _every_class(analysis) if framing.along else None  # A score has no regions.
    fits = Fits(scene, problem, reel, framing.along, threshold, look.own_line, window, every_class)
    if not held:
        framing.placing = fits.placing
    return fits.drawing(tips=not held) | {
        "ways": list(ways.items()),
        "along": framing.along,
        "edited": bool(analysis.source.edited.applied),
    }


def _every_class(analysis: Analysis) -> OneVsAll[Model] | None:
    """On a long table, the first verdict does not wait for these. They come with the second."""
    examples = analysis.examples
    is_slow = examples.m * len(examples.target.classes) > MOST_AWAITED_ROWS
    with suppress(TooSlow), time_limit(0) if is_slow else nullcontext():
        return fit if isinstance(fit := analysis.fit, OneVsAll) else None
    return None


def _map(
    analysis: Analysis, reel: Reel, look: Look, scaled: bool, held: Framing | None, framing: Framing
) -> Drawing:
    problem, symbols = analysis.problem, analysis.parameters
    pair, window = look.pair, None
    if held and len(held.start) == problem.basis.size:
        pair, window = held.pair, held.map_window
    if not (pair and pair[0] != pair[1] and 0 <= min(pair) <= max(pair) < problem.basis.size):
        pair = telling_pair(problem)
    window = window or analysis.result(Terrain, problem, pair, scaled).window_for(reel, look.bowl)
    terrain = analysis.result(Terrain, problem, pair, scaled, window)
    framing.pair, framing.plane, framing.map_window = pair, terrain.plane, terrain.window
    offered = sorted({*range(min(len(symbols), MOST_MAPPED_TERMS)), *pair})
    return terrain.drawing(reel, symbols, look.bowl) | {
        "pair": pair,
        "parameters": [[j, terrain.title(j, symbols[j])] for j in offered],
        "scaled": None if problem.scaling == "none" else scaled,
    }


def _verdict(analysis: Analysis, framing: Framing) -> Drawing:
    advice = advise(analysis)
    verdict, framing.fixes = advice.verdict, tuple(advice.fixes)
    return {
        "kind": verdict.kind,
        "headline": runs(f"{verdict.headline}."),
        "reason": runs(verdict.reason),
        "remarks": runs(advice.remarks),
        "fixes": [
            {"label": fix.label, "runs": runs(fix.label), "best": advice.is_best(fix)}
            for fix in advice.fixes
        ],
    }


def runs(message: str) -> list[str]:
    """A message's own words and the names that it quotes, in turn."""
    pieces = re.split(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)", message)
    del pieces[1::3]
    return [piece.strip() if i % 2 else piece for i, piece in enumerate(pieces)]


def _table(analysis: Analysis, look: Look, scaled: bool) -> Drawing:
    problem, descent, exact = analysis.problem, analysis.descent, analysis.exact
    scores = comparison.score_rows(analysis.metrics(descent), analysis.metrics(exact))
    if test := analysis.held_out:
        ours, theirs = (
            analysis.result(comparison.held_out_scores, model, test, analysis.settings.threshold)
            for model in (descent, exact)
        )
        scores += comparison.score_rows(ours, theirs, ", held out")
    is_long = comparison.is_long(problem)
    units = "scaled, as descent sees them" if scaled else "in the data's own units"
    target, order = problem.examples.target, ", largest effects first" if is_long else ""
    of_class = f" of {target.positive} against the rest" if target.classes else ""
    of_y = f" of {target.title}" if target.logged else of_class
    return {
        "equations": _equations(analysis, descent) if look.all_terms or not is_long else None,
        "groups": [
            {
                "title": f"Coefficients{of_y}, {units}{order}",
                "aside": "Bars compare the terms' effects." if problem.basis.size > 2 else None,
                "rows": comparison.coefficient_rows(
                    problem, descent, analysis.parameters, scaled, look.all_terms
                ),
                "more": f"Show all {problem.basis.size:,}" if is_long else None,
            },
            {
                "title": f"The fit{of_class} to {problem.examples.m:,} rows",
                "rows": [comparison.cost_row(descent, exact), *scores],
            },
            {"title": "The work", "rows": comparison.effort_rows(problem, descent)},
        ],
        "allTerms": look.all_terms,
    }


def _equations(analysis: Analysis, descent: Descent) -> Drawing:
    """Both are written in the same form, so that they can be compared."""
    exact = analysis.result(write_equation, analysis.exact, analysis.examples)
    ours = analysis.result(write_equation, descent, analysis.examples, exact.centred)
    # Under a log target, f(x) is the logarithm, as in the lesson and the worked step.
    left = "prediction" if analysis.settings.log_target else f"{analysis.notation.model}(x)"
    formula = f"{left} = {analysis.family.formula}"
    return {
        "name": "Equation, centred for a calculator" if exact.centred else "Equation",
        "sides": [formula.format(z=each.right_side) for each in (ours, exact)],
    }
