"""What a drag, a key or a click in the browser changes. Places come in their axes' own units."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

import msgspec
import numpy as np

from core.teaching.stage.terrain import as_start

from ..waiting import TooSlow, time_limit
from ..widgets import typed_setting
from .content import Framing
from .dials import WORDS
from .subjects import Change, Look, Subject

Gesture = dict[str, Any]
SECONDS_FOR_A_CHECK = 0.2


def change_of(gesture: Gesture, subject: Subject, framing: Framing) -> Change:
    placing, plane, edited = framing.placing, framing.plane, subject.source.edited
    match gesture:
        case {"move": number} | {"remove": number} if number > len(edited.frame):
            return Change()  # An Undo that was still on its way has taken that row.
        case {"dial": name, "value": value} if name in WORDS:
            return Change({name: value})
        case {"dial": name, "typed": text} if name in WORDS:
            return Change({name: typed_setting(text)})
        case {"start": [x, y]} if plane:
            return Change({"start": as_start(plane.moved(framing.start, np.array([x, y])))})
        case {"line": [left, right]} if placing and placing.line is not None:
            return Change({"start": as_start(placing.line_through((left, right)))})
        case {"move": number, "to": [x, y]} if placing:
            row, cells = edited.row(number - 1), placing.cells(x, y)
        case {"add": label, "at": [x, y], "id": name} if placing:
            row, cells = f"dot {name}", placing.new_row(x, y, label)
        case {"remove": number}:
            return Change(left_out=(edited.row(number - 1),))
        case _:
            return Change()
    return Change(cells=tuple((row, column, cell) for column, cell in cells.items()))


def finish(gesture: Gesture, subject: Subject, framing: Framing) -> None:
    """Make a gesture's change for good, unless it would leave nothing to fit."""
    match gesture:
        case {"undo": True}:
            subject.undo()
        case {"fix": label}:
            for fix in framing.fixes:
                if fix.label == label:
                    subject.apply(fix)
        case {"look": {"own_line": shown}}:
            subject.turn(msgspec.convert(asdict(subject.look) | {"own_line": shown}, Look))
            _offer_line(subject, framing, shown)
        case {"look": turned}:
            subject.turn(msgspec.convert(asdict(subject.look) | turned, Look))
        case _:
            change = change_of(gesture, subject, framing)
            # It raises if there is no fit. A slow one is left to the page, which has a bar.
            with suppress(TooSlow), time_limit(SECONDS_FOR_A_CHECK):
                _ = subject.analysis(change).problem.bowl.curvature
            subject.make(change)


def _offer_line(subject: Subject, framing: Framing, shown: bool) -> None:
    """The learner's line is where descent starts. It first lies level across the picture."""
    if not shown:
        subject.make(Change({"start": None}))
    elif framing.placing and not framing.start.any():
        middle = sum(framing.placing.window.y) / 2
        subject.make(change_of({"line": [middle, middle]}, subject, framing))
