"""What a stage shows, and where changes to it go: into the workspace, or nowhere that lasts."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from core.verdict import Fix

from .. import tables
from ..analysis import Analysis
from ..settings import Choices, update
from ..sources import Source
from ..workspace import address, edits, store
from ..workspace.document import checked_setting
from ..workspace.value import Cell, Edit, Row


@dataclass(frozen=True)
class Look:
    """How the learner has turned the pictures. It changes no fit."""

    along: tuple[int, ...] | None = None
    pair: tuple[int, int] | None = None
    scaled: bool = False
    bowl: bool = False
    own_line: bool = False
    all_terms: bool = False


@dataclass(frozen=True)
class Change:
    """New settings, and one edit of the table. A drag tries many, and makes the last."""

    settings: dict[str, Any] = field(default_factory=dict)
    cells: tuple[tuple[Row, str, Cell], ...] = ()
    left_out: tuple[Row, ...] = ()

    def edits(self, source: Source) -> list[Edit]:
        if not (self.cells or self.left_out):
            return []
        return [tables.step_for(source, self.cells, self.left_out)]


class Subject(ABC):
    choices: Choices
    look: Look

    @property
    @abstractmethod
    def source(self) -> Source: ...

    @property
    @abstractmethod
    def changes(self) -> dict[str, Any]:
        """The settings that differ from the opening ones."""

    @abstractmethod
    def make(self, change: Change) -> None: ...

    @abstractmethod
    def undo(self) -> None:
        """Take back the last edit of the table."""

    @abstractmethod
    def turn(self, look: Look) -> None: ...

    def apply(self, fix: Fix) -> None:
        features = self.choices.settings(self.changes).features
        fewer = {"features": tuple(f for f in features if str(f) not in fix.drop)}
        self.make(Change(fix.options | (fewer if fix.drop else {})))

    def analysis(self, change: Change | None = None, hurried: bool = False) -> Analysis:
        """As things are, or as they would be after a change."""
        source, changes = self.source, self.changes
        if change:
            update(changes, {k: checked_setting(k, v) for k, v in change.settings.items()})
            source = _edited(source, change.edits(source))
        return Analysis(self.choices, self.choices.settings(changes), source, hurried)


def _edited(source: Source, steps: list[Edit]) -> Source:
    if not steps:
        return source
    edited = edits.apply(source.as_read, [*source.edited.applied, *steps])
    return replace(source, version=f"{source.version}.{hash(tuple(steps))}", edited=edited)


class Kept(Subject):
    """A page's own table and settings. Changes to them are the learner's work."""

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        try:
            self.look = msgspec.json.decode(store.current().places[self._place], type=Look)
        except (KeyError, msgspec.DecodeError):
            self.look = Look()

    @property
    def _place(self) -> str:
        return f"stage.{self.choices.key}"

    @property
    def source(self) -> Source:
        return self.choices.source

    @property
    def changes(self) -> dict[str, Any]:
        return self.choices.changes

    def make(self, change: Change) -> None:
        if change.settings:
            self.choices.change(**change.settings)
        if change.cells or change.left_out:
            topic, identity = self.choices.topic, self.choices.identity
            identity = tables.edit(identity, change.cells, change.left_out, page=topic.key)
            self.choices = Choices(topic, identity)  # An example has become the learner's copy.
            self.turn(self.look)

    def undo(self) -> None:
        if self.source.edited.applied:
            tables.undo(self.choices.identity)

    def turn(self, look: Look) -> None:
        self.look = look
        address.move(self._place, msgspec.json.encode(look).decode())


@dataclass
class Sandbox(Subject):
    """An example to play with, which leaves the learner's work as it is."""

    choices: Choices
    settings: dict[str, Any] = field(default_factory=dict)
    look: Look = field(default_factory=Look)
    steps: list[Edit] = field(default_factory=list)

    @property
    def source(self) -> Source:
        return _edited(self.choices.source, self.steps)

    @property
    def changes(self) -> dict[str, Any]:
        return dict(self.settings)

    def make(self, change: Change) -> None:
        update(self.settings, {k: checked_setting(k, v) for k, v in change.settings.items()})
        self.steps += change.edits(self.source)

    def undo(self) -> None:
        del self.steps[-1:]

    def turn(self, look: Look) -> None:
        self.look = look
