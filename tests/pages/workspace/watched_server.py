"""The app's server, with two aids for tests: `python watched_server.py FOLDER [flags]`.

- A table whose header starts with "slow" is read only once FOLDER/hold is gone.
- When FOLDER/search appears, FOLDER/found gets every "hush-…" that is left in memory.
"""

import gc
import io
import re
import sys
import threading
import time
from pathlib import Path

from google.protobuf.message import Message
from streamlit.web import cli

FOLDER = Path(sys.argv[1])
SECRET = re.compile(rb"hush-[a-z]+")


def secrets_in_memory():
    gc.collect()  # An earlier search may have held garbage just as the server collected it.
    found, seen, waiting = set(), set(), gc.get_objects()
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen:
            continue
        seen.add(id(thing))
        kind = type(thing)
        if kind is str or kind is bytes:
            found.update(SECRET.findall(thing.encode(errors="replace") if kind is str else thing))
        elif issubclass(kind, Message):
            found.update(SECRET.findall(thing.SerializePartialToString()))
        elif issubclass(kind, io.BytesIO) and not thing.closed:
            found.update(SECRET.findall(thing.getvalue()))
        else:
            waiting += [part for part in gc.get_referents(thing) if not gc.is_tracked(part)]
    return found


def answer_searches():
    while True:
        time.sleep(0.05)
        if (FOLDER / "search").exists():
            (FOLDER / "found").write_bytes(b" ".join(secrets_in_memory()))
            (FOLDER / "search").unlink()


def hold_slow_reads():
    sys.path.insert(0, ".")
    import core

    read = core.read_table

    def read_when_let(source, *options):
        while isinstance(source, bytes) and source[:4] == b"slow" and (FOLDER / "hold").exists():
            (FOLDER / "reading").touch()
            time.sleep(0.02)
        return read(source, *options)

    core.read_table = read_when_let


if __name__ == "__main__":
    hold_slow_reads()
    threading.Thread(target=answer_searches, daemon=True).start()
    cli.main(
        ["run", "streamlit_app.py", "--server.fileWatcherType=none", *sys.argv[2:]],
        prog_name="streamlit",
    )
