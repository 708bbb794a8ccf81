"""The `regression-lab` command: Streamlit on the installed app, with any further flags."""

import os
import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    # A flag outranks the environment, so --server.address still opens the app to others.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    os.environ.setdefault("STREAMLIT_SERVER_FILE_WATCHER_TYPE", "none")
    app = Path(__file__).with_name("streamlit_app.py")
    cli.main(["run", str(app), *sys.argv[1:]], prog_name="streamlit")
