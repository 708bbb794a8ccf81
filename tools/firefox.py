"""Drive an ordinary Firefox, in the standard protocol that it speaks itself: WebDriver BiDi.

Playwright needs a build of its own, or a newer one than the extended support release.
"""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

from .browser import IDLE, Pixel

PATIENCE = 90
PREFERENCES = {
    # Firefox has dozens of background services. With no name lookups, none reaches a server.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}


def find_firefox() -> str | None:
    return shutil.which(os.environ.get("FIREFOX", "firefox-esr")) or shutil.which("firefox")


def until(condition: Callable[[], Any], wanted: str) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited in vain for {wanted}")
        time.sleep(0.1)
    return result


class Tab:
    """Firefox's one tab. `errors` gathers what its pages' scripts throw."""

    def __init__(self, connection: ClientConnection) -> None:
        self._connection = connection
        self.errors: list[str] = []
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._context = self._ask("browsingContext.create", type="tab")["context"]
        self.do("browsingContext.setViewport", viewport={"width": 1400, "height": 1000})

    def _ask(self, method: str, **parameters: object) -> Any:
        self._connection.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        while (message := json.loads(self._connection.recv(PATIENCE)))["type"] == "event":
            if message["params"]["type"] == "javascript" and message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        if message["type"] == "error":
            raise RuntimeError(f"{method}: {message['message']}")
        return message["result"]

    def do(self, method: str, **parameters: object) -> Any:
        return self._ask(method, context=self._context, **parameters)

    def _evaluate(self, script: str) -> Any:
        target = {"context": self._context}
        answer = self._ask("script.evaluate", expression=script, target=target, awaitPromise=True)
        if answer["type"] == "exception":
            raise RuntimeError(answer["exceptionDetails"]["text"])
        return answer["result"]

    def value(self, expression: str) -> Any:
        return json.loads(self._evaluate(f"JSON.stringify(({expression}) ?? null)")["value"])

    def wait_for(self, expression: str) -> Any:
        return until(lambda: self.value(expression), expression)

    def settle(self) -> None:
        for _ in range(2):
            time.sleep(0.2)
            self.wait_for(f"({IDLE})()")

    def visit(self, url: str) -> None:
        self.do("browsingContext.navigate", url=url, wait="complete")
        self.settle()

    def middle(self, selector: str, text: str = "") -> Pixel:
        """Of the first element that matches, and holds this text."""
        box = self.wait_for(
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            f".find(e => e.textContent.includes({json.dumps(text)}))?.getBoundingClientRect()"
        )
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def press(self, start: Pixel, *path: Pixel) -> None:
        """A click or, along a path, a drag."""
        first, *rest = (
            {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 100}
            for x, y in (start, *path)
        )
        down, up = ({"type": name, "button": 0} for name in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}
        self.do("input.performActions", actions=[mouse])
        self.settle()

    def upload(self, path: Path) -> None:
        field = self._evaluate("document.querySelector('input[type=file]')")
        self.do("input.setFiles", element={"sharedId": field["sharedId"]}, files=[str(path)])


@contextmanager
def firefox(folder: Path) -> Iterator[Tab]:
    """Its profile and its downloads go in `folder`."""
    (profile := folder / "profile").mkdir()
    preferences = PREFERENCES | {"browser.download.dir": str(folder)}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines), "utf-8")
    command = [str(find_firefox()), "--headless", "--no-remote", "--remote-debugging-port=0"]
    process = subprocess.Popen([*command, "--profile", profile], stdout=subprocess.DEVNULL)

    def port() -> int | None:
        with suppress(OSError, ValueError):
            return int(json.loads((profile / "WebDriverBiDiServer.json").read_bytes())["ws_port"])
        return None

    try:
        address = f"ws://127.0.0.1:{until(port, 'Firefox to start')}/session"
        with connect(
            address, proxy=None, open_timeout=PATIENCE, ping_interval=None, max_size=None
        ) as connection:
            yield Tab(connection)
    finally:
        process.terminate()
        process.wait()
