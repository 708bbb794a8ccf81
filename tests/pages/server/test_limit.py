import psutil
import pytest

from pages.ui.server import limit
from pages.ui.server.limit import MB, SETTING


@pytest.mark.parametrize(
    ("groups", "files", "limits"),
    [
        ("0::/", {"memory.max": "690000000\n"}, [690 * MB]),
        ("0::/", {"memory.max": "max\n"}, []),
        ("0::/pod/app", {"pod/app/memory.max": "max", "pod/memory.max": "5"}, [5]),
        # A container of cgroup v1 is told its path on the host, and sees its group as the root.
        ("4:memory:/docker/a\n3:cpu:/b\n0::/", {"memory/memory.limit_in_bytes": "7"}, [7]),
        ("3:cpu:/", {"cpu/memory.limit_in_bytes": "7"}, []),
        (None, {}, []),
    ],
)
def test_the_containers_limit_is_found(tmp_path, groups, files, limits):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(limit.container_limits(tmp_path)) == limits


@pytest.mark.parametrize(
    ("setting", "container", "on_the_cloud", "megabytes"),
    [
        ("", [], False, None),
        ("", [900], False, 900),
        ("", [900], True, 690),
        ("800", [900], True, 800),
        ("1000", [900], False, 900),
        ("2 GB", [900], False, 690),
        ("0", [900], False, 690),
    ],
)
def test_the_least_limit_holds(monkeypatch, setting, container, on_the_cloud, megabytes):
    monkeypatch.setenv(SETTING, setting)
    monkeypatch.setattr(limit, "container_limits", lambda: [each * MB for each in container])
    if on_the_cloud:
        monkeypatch.setattr(limit, "__file__", "/mount/src/lab/pages/ui/server/limit.py")
    expected = megabytes * MB if megabytes else psutil.virtual_memory().total
    assert limit.memory_limit.__wrapped__() == expected
