import numpy as np
import pandas as pd
import pytest


def pytest_collection_modifyitems(items):
    """Files that use a browser are slow, and start first. The workers then end together."""
    slow = {item.path for item in items if "browser" in item.fixturenames}
    items.sort(key=lambda item: item.path not in slow)


@pytest.fixture
def random():
    return np.random.default_rng(2024)


@pytest.fixture
def houses(random):
    m = 80
    frame = pd.DataFrame(
        {
            "size": random.uniform(40, 220, m).round(1),
            "age": random.integers(0, 90, m).astype(float),
            "town": random.choice(["Aston", "Bray", "Cole"], m),
        }
    )
    extra = frame["town"].map({"Aston": 0, "Bray": 40, "Cole": -25})
    frame["price"] = 60 + 2 * frame["size"] - frame["age"] + extra + random.normal(0, 15, m)
    frame["sold"] = np.where(frame["age"] + random.logistic(0, 15, m) < 45, "yes", "no")
    return frame
