"""No file crashes the reader or stalls it. The cap is far above linear time, and far below n²."""

import random
import time
from contextlib import suppress

import pytest

from core import DataError, ReadOptions, read_table
from core.reading import read_new_rows
from core.reading.glance import glance

CAP_SECONDS = 10
WORDS = """0 1 9 12 99 2024 -999 1.5 1,5 1.234 k M e D % $ € kg m2 a Ab x Total mean NA # ' " ( )
[ ] / - : . , ; | :: Jan Q1 T Z pm 03/04/05 8:30 1:02:10 é ２ ² ٣ @data * ? \\ + _"""
PIECES = [*WORDS.split(), " ", "  ", "\t", "\r", "\n", "\u00a0", "\x0b", "\x85"]
TRAINING = read_table(b"x,a\n1,2024-01-02\n3,2024-02-03\n")


def read_somehow(data):
    """Every way to read the file gives a sound table or a `DataError`."""
    started = time.process_time()
    glance(data, ReadOptions())
    with suppress(DataError):
        table = read_table(data, as_typed=True)
        assert table.as_typed.shape == table.frame.shape and len(table.frame)
        for assumption in table.assumptions[:3]:
            with suppress(DataError):
                read_table(data, assumption.switch)
    for needed in ("x", "a"):
        with suppress(DataError):
            new = read_new_rows(data, TRAINING, [needed])
            assert len(new.as_typed) == len(new.frame)
    assert time.process_time() - started < CAP_SECONDS


@pytest.mark.parametrize("seed", range(260))
def test_a_table_of_random_cells(seed):
    rng = random.Random(seed)
    forms = [rng.choices(PIECES, k=rng.randint(1, 3)) for _ in range(rng.randint(1, 5))]
    separator = rng.choice([",", ";", "\t", " ", "   "])

    def cell(form):
        return "".join(rng.choice(PIECES) if rng.random() < 0.15 else piece for piece in form)

    rows = [separator.join(map(cell, forms)) for _ in range(rng.randint(1, 12))]
    header = rng.sample("xabcd", len(forms)) if seed % 3 else []
    read_somehow("\n".join([separator.join(header), *rows]).encode())


@pytest.mark.parametrize("seed", range(30))
def test_long_cells_that_repeat_themselves(seed):
    rng = random.Random(seed)
    unit = "".join(rng.choices(PIECES[:-6], k=rng.randint(1, 3))) if seed else "a1"
    cell, separator = unit * (40_000 // len(unit)), rng.choice([",", ";", "  "])
    rows = [separator.join(rng.sample([cell, str(at), "2.5"], 3)) for at in range(10)]
    read_somehow("\n".join([separator.join("xab"), *rows]).encode())
