"""The server's half of the talk with the browser, which keeps the workspace and the address.

The other half is `browser.js`. Any message can be lost, to a click that ends the run or to a cut
connection. So each side keeps saying what it still needs, and neither counts on being heard once.
"""

import base64
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import DataError
from core.common.errors import NoRoom

from .. import room
from ..server.visitor_memory import per_visitor, uninterrupted
from . import files, inputs, store
from .address import Address, Link, pending_link
from .document import from_json, to_json
from .store import Store
from .value import File, Workspace

HERE = Path(__file__).parent
SCRIPTS = (HERE.parent / "server" / "frontend.js", HERE / "storage.js", HERE / "browser.js")
# The program is sent once. From then on, each run's data reaches it through a small relay.
_program = st.components.v2.component(
    "workspace", js="\n".join(path.read_text("utf-8") for path in SCRIPTS)
)
_relay = st.components.v2.component(
    "workspace_relay",
    js="export default (component) => {\n  (window.workspaceInbox ??= []).push(component);\n};",
    isolate_styles=False,
)
KEY = "browser"
COPIES_IN_SENDING = 4
TROUBLES = {
    "blocked": "This browser blocks storage, so your work will not outlast this tab unless you "
    "save it to a file.",
    "full": "This browser's storage is full, so your latest work will not outlast this tab "
    "unless you save it to a file.",
    "unreadable": "This version cannot read the work stored in this browser, so it is left as it "
    "is, and new work will not be kept unless you save it to a file.",
}


@dataclass
class Talk:
    restored: bool = False
    given_up: bool = False
    sent: Workspace | None = None
    runs: int = 0
    # The browser's last word. It counts its own requests (`turn`) and its Backs and Forwards.
    heard: dict[str, Any] = field(default_factory=dict)
    moves: int = 0
    unreadable: bool = False
    forgetting: bool = False
    # Files that the browser has, or has been sent; and the one on its way back.
    delivered: set[str] = field(default_factory=set)
    wishes: int = 0
    arriving: tuple[str, bytearray] = field(default_factory=lambda: ("", bytearray()))
    # Without a browser: the address as it was last published.
    published: dict[str, str] | None = None


def is_present() -> bool:
    """Streamlit's test harness, for one, runs pages with no browser."""
    return st.context.url is not None and not per_visitor(Talk).given_up


def give_up() -> None:
    """The way on, if the browser never answers."""
    per_visitor(Talk).given_up = True


def begin(page: str, slot: DeltaGenerator) -> bool:
    """Take in all that the browser has said. False while the stored work is still to come."""
    talk, address = per_visitor(Talk), per_visitor(Address)
    message = dict(st.session_state.get(KEY) or {})
    talk.heard = message.get("status") or talk.heard
    talk.runs += 1
    if not talk.restored and is_present():
        if not message.get("greeting"):
            _send(slot, KEY, {"greet": talk.runs})
            with slot:
                _program(key="program")
            return False
        _restore(talk, page, message["greeting"])
    if message.get("piece"):
        _receive(talk, **message["piece"])
    inputs.listen()
    _notice_moves(talk, address, page)
    address.parts, address.place = {}, {}
    if is_present():
        _send(
            slot, KEY, {"work": _work(talk), "heard": talk.heard.get("turn"), "moves": talk.moves}
        )
        _deliver_files(talk, slot)
    return True


def finish(slot: DeltaGenerator, needed: File | None = None) -> None:
    """Send what the run has left behind, and ask for a file if the page stopped for one."""
    talk, address = per_visitor(Talk), per_visitor(Address)
    data: dict[str, Any] = {"page": address.page, "moves": talk.moves}
    if needed:
        if talk.arriving[0] != needed.sha256:
            talk.arriving = needed.sha256, bytearray()
        data["need"] = {"digest": needed.sha256, "start": len(talk.arriving[1]), "run": talk.runs}
    elif address.link and not pending_link():
        data["go"] = {"page": address.link.page, "run": talk.runs}
    else:
        data["address"] = address.parts | address.place
        # Following a link is one step of the history, however it then comes to be spelled.
        data["replace"] = address.link is not None
    if is_present():
        work = None if talk.sent is store.current() else _work(talk)
        data |= {"work": work, "finished": talk.heard.get("turn"), "held": _keepable(talk)}
        _send(slot, f"{KEY}.end", data | {"forget": talk.forgetting})
    elif "go" in data:
        st.switch_page(f"pages/{data['go']['page']}.py")
    elif "address" in data:
        st.query_params.from_dict(data["address"])
        talk.published = data["address"]
    if "address" in data and (link := pending_link()) and not link.waiting:
        address.link = None


def trouble() -> str | None:
    talk = per_visitor(Talk)
    if talk.given_up:
        return TROUBLES["blocked"]
    return TROUBLES.get("unreadable" if talk.unreadable else talk.heard.get("trouble", ""))


def forget_everything() -> None:
    """The browser then empties its storage, and starts each of its tabs afresh."""
    with store.changing() as workspace:
        vars(workspace).update(vars(Workspace()))
    per_visitor(Talk).forgetting = True


def _send(slot: DeltaGenerator, key: str, data: object) -> None:
    with slot:
        _relay(key=key, data=data)


def _work(talk: Talk) -> str | None:
    talk.sent = store.current()
    return None if talk.unreadable or talk.forgetting else to_json(talk.sent).decode()


def _restore(talk: Talk, page: str, greeting: dict[str, Any]) -> None:
    if greeting["work"] is not None:
        try:
            stored = from_json(greeting["work"]).workspace
        except DataError:
            talk.unreadable = True
        else:
            with store.changing() as workspace:
                vars(workspace).update(vars(stored))
    address = per_visitor(Address)
    address.page, address.link = page, Link(page, _parts(greeting["query"]))
    talk.restored, talk.moves = True, greeting["moves"]


def _notice_moves(talk: Talk, address: Address, page: str) -> None:
    """A change of page, or the browser's Back or Forward, is a link to follow."""
    asked, move = st.query_params.to_dict(), talk.heard.get("move")
    if page != address.page:
        inputs.leave_page()
        store.refuse("")
        if asked or not address.link or address.link.page != page:
            address.link = Link(page, asked)
        address.page = page
    elif not is_present() and asked != talk.published:
        address.link = Link(page, asked)
    if move and move["count"] > talk.moves:
        if move["page"] == page:
            address.link = Link(page, _parts(move["query"]), retraced=True)
        talk.moves = move["count"]


def _parts(query: str) -> dict[str, str]:
    parts = parse_qsl(query.removeprefix("?"), keep_blank_values=True)
    return {name: text for name, text in parts if not name.startswith("embed")}


def _keepable(talk: Talk) -> list[str]:
    if talk.unreadable:
        return []
    packed = per_visitor(Store).packed
    named = store.current().files()
    return [key for key, file in named.items() if key in packed and file.size <= files.KEPT_BYTES]


def _deliver_files(talk: Talk, slot: DeltaGenerator) -> None:
    """A new file is sent unasked, once. The browser asks for any that it still lacks."""
    if (wish := talk.heard.get("wish")) and wish["count"] != talk.wishes:
        talk.wishes = wish["count"]
        talk.delivered.difference_update(wish["digests"])
    talk.delivered.intersection_update(keepable := _keepable(talk))
    for digest in keepable:
        if digest not in talk.delivered:
            packed = per_visitor(Store).packed[digest]
            # With no room now, a later run sends it.
            with suppress(NoRoom), room.for_file(COPIES_IN_SENDING * len(packed)):
                _send(slot, f"{KEY}.{digest}", digest.encode() + packed)
                talk.delivered.add(digest)


def _receive(talk: Talk, digest: str, start: int, text: str, last: bool) -> None:
    """A piece of a stored file. One that the browser lacks comes as an empty last piece."""
    file, (wanted, packed) = store.current().files().get(digest), talk.arriving
    if not file or (wanted, len(packed)) != (digest, start):
        return
    with uninterrupted():
        packed += base64.b64decode(text)
        if last or len(packed) > 2 * files.KEPT_BYTES:
            if files.take_back(file, bytes(packed)):
                talk.delivered.add(digest)
            talk.arriving = "", bytearray()
