import os

import pytest
from learner import PATIENCE, watched_server

from tools.proxy import proxy_to


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def server(browser, folder):
    with watched_server(folder) as server:
        yield server


@pytest.fixture
def network(server):
    with proxy_to(server.port, float(os.environ.get("ROUND_TRIP", "0.15"))) as proxy:
        yield proxy


@pytest.fixture(params=["near", "far"])
def url(request, server):
    """Races go differently when the server is on this machine, and when it is 150 ms away."""
    return server.url if request.param == "near" else request.getfixturevalue("network").url


@pytest.fixture
def profile(browser):
    """Makes browser profiles, each with its own storage. An error in a page fails the test."""
    made, faults = [], []

    def make():
        made.append(browser.new_context(viewport={"width": 1400, "height": 1000}))
        made[-1].set_default_timeout(PATIENCE * 1_000)
        made[-1].on("weberror", lambda error: faults.append(str(error.error)))
        return made[-1]

    yield make
    for context in made:
        context.close()
    assert not faults


@pytest.fixture
def page(profile):
    return profile().new_page()
