"""Streamlit, with work that stays slow for as long as a test wants.

While a file has a function's name, calls of it go on reporting, if their arguments have the file's
text in them. `<name>.running` is there meanwhile. With `<name>.silent` they report nothing.
"""

import logging
import sys
import time
from pathlib import Path

from streamlit.web import cli

sys.path.insert(0, str(Path(__file__).parents[2]))
import core.assessment
import core.validation
from core.common.reporting import report

GATES = Path(sys.argv[1])


def gate(owner, name):
    work, running = getattr(owner, name), GATES / f"{name}.running"

    def gated(*arguments, **options):
        if (GATES / name).exists() and (GATES / name).read_text() in repr(arguments[1:]):
            running.touch()
            try:
                while (GATES / name).exists():
                    if not (GATES / f"{name}.silent").exists():
                        report(0.5)
                    time.sleep(0.01)
            finally:
                running.unlink(missing_ok=True)
        return work(*arguments, **options)

    setattr(owner, name, gated)


gate(core.assessment, "assess")
gate(core.validation, "rank_features")
gate(core.Problem, "descend")
logging.getLogger("streamlit.runtime.app_session").addHandler(logging.FileHandler(GATES / "log"))
cli.main(["run", "streamlit_app.py", *sys.argv[2:]])
