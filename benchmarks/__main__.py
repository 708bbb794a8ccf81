"""Run every benchmark, or the ones named: `python -m benchmarks fitting pages`."""

import sys
from collections.abc import Callable

from . import features, fitting, pages, reading, scoring, server, stage
from .timing import report

PARTS: dict[str, Callable[[], None]] = {
    "fitting": lambda: report(fitting.cases()),
    "scoring": lambda: report(scoring.cases()),
    "reading": lambda: report(reading.cases()),
    "features": features.main,
    "pages": pages.main,
    "stage": stage.main,
    "server": server.main,
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no benchmark {', '.join(unknown)}. There are {', '.join(PARTS)}.")
for name in sys.argv[1:] or PARTS:
    PARTS[name]()
