"""How much memory this process may use."""

import functools
import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

MB = 1_000_000
SETTING = "REGRESSION_LAB_MEMORY_MB"
# Community Cloud promises no more than this, whatever its container's limit reads.
LEAST_ON_COMMUNITY_CLOUD = 690 * MB
COMMUNITY_CLOUD_FOLDER = Path("/mount/src")


@functools.cache
def memory_limit() -> int:
    """In bytes: the least of the machine's, the container's and the owner's."""
    return min([psutil.virtual_memory().total, *container_limits(), *_chosen_limit()])


def _chosen_limit() -> Iterator[int]:
    text = os.environ.get(SETTING, "").strip()
    if text.isdecimal() and int(text):
        yield int(text) * MB
    elif text:
        logging.getLogger(__name__).warning("%s must be a whole number, such as 2000.", SETTING)
        yield LEAST_ON_COMMUNITY_CLOUD
    elif Path(__file__).is_relative_to(COMMUNITY_CLOUD_FOLDER):
        yield LEAST_ON_COMMUNITY_CLOUD


def container_limits(root: Path = Path("/")) -> Iterator[int]:
    """Those of this process's control group and of each one above it, in cgroup v2 or v1."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        group = PurePosixPath(path.lstrip("/"))
        for folder in (group, *group.parents):
            limit = _text(root / "sys/fs/cgroup" / controllers / folder / name)
            if limit.isdecimal():  # With no limit, it is "max".
                yield int(limit)


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text().strip()
    return ""
