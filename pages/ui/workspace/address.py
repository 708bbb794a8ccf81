"""The address as a view of the workspace: the link being followed, and what is on screen now."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..server.visitor_memory import per_visitor
from . import store


@dataclass
class Link:
    """It stays until the page has been drawn to its end, which can take several runs."""

    page: str
    parts: dict[str, str]
    # What the link leaves out goes back to its default: the place if it is `exact`, and after
    # Back or Forward everything. A bare page opens as the learner left it.
    exact: bool = False
    retraced: bool = False
    followed: set[str] = field(default_factory=set)
    # It names a table that is not here, and stays until that is uploaded or another is chosen.
    waiting: bool = False


@dataclass
class Address:
    page: str = ""
    link: Link | None = None
    # What this run has put on screen: the table and its settings, and where on the page.
    parts: dict[str, str] = field(default_factory=dict)
    place: dict[str, str] = field(default_factory=dict)


def pending_link() -> Link | None:
    address = per_visitor(Address)
    return address.link if address.link and address.link.page == address.page else None


@contextmanager
def following(what: str) -> Iterator[Link | None]:
    """The link, if this much of it is still to be followed. Later changes then outrank it."""
    link = pending_link()
    yield link if link and what not in link.followed else None
    if link:
        link.followed.add(what)


def go_to(page: str, parts: dict[str, str]) -> None:
    """Open a place on any page, with the table and settings as they are."""
    per_visitor(Address).link = Link(page, parts, exact=True)


def abandon_link() -> None:
    per_visitor(Address).link = None


def publish(parts: dict[str, str]) -> None:
    address = per_visitor(Address)
    address.parts = parts | address.parts  # The table is published last, and reads best first.


def has_place() -> bool:
    return bool(per_visitor(Address).place)


def place(key: str, default: str, fits: Callable[[str], bool], link: str | None = None) -> str:
    """Where the learner is, such as a tab or a step. `link` names it in the address."""
    if link:
        with following(link) as followed:
            if followed and (followed.parts or followed.exact or followed.retraced):
                move(key, followed.parts.get(link, default))
    stored = store.current().places.get(key)
    here = stored if stored is not None and fits(stored) else default
    if link and here != default:
        per_visitor(Address).place[link] = here
    return here


def move(key: str, place: str) -> None:
    if store.current().places.get(key) != place:
        with store.changing() as workspace:
            workspace.places[key] = place
