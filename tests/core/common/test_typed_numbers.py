import numpy as np
import pytest

from core import DataError
from core.common.typed_numbers import readings, typed_number
from core.common.wording import number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" 0.01 ", 0.01),
        ("0,01", 0.01),
        ("0,010", 0.01),
        (",5", 0.5),
        ("1E-2", 0.01),
        ("2,5e3", 2500),
        ("10,000", 10_000),
        ("1.500", 1.5),
        ("160,5", 160.5),
        ("1234,567", 1234.567),
        ("−1,230.6", -1230.6),
        ("1.230,6", 1230.6),
        ("1.000.000", 1e6),
        ("1\u202f230,6", 1230.6),
        ("1'230.6", 1230.6),
        ("10_000", 10_000),
        ("3 × 10⁻⁷", 3e-7),
        ("10^-3", 0.001),
        ("+200.", 200),
    ],
)
def test_one_number(text, value):
    assert typed_number(text) == value


@pytest.mark.parametrize("text", ["", "x", "1 2", "1,2,3", "12a", "nan", "-inf", "1e999", "1.2.3"])
def test_anything_else_is_refused(text):
    with pytest.raises(DataError, match="not a number"):
        typed_number(text)


def test_every_number_that_the_app_prints_reads_back(random):
    for value in random.normal(size=300) * 10.0 ** random.integers(-12, 13, 300):
        assert typed_number(number(value, 8)) == pytest.approx(value, rel=1e-7)


@pytest.mark.parametrize(
    ("text", "values", "units"),
    [
        ("[-3.63, 1.166]", [-3.63, 1.166], [0.01, 0.001]),
        ("array([[1.2],[3e-4]], shape=(2, 1), dtype=float32)", [1.2, 3e-4], [0.1, 1e-4]),
        ("w = 1.17, b = −3.630", [1.17, -3.63], [0.01, 0.001]),
        ("θ₀ = .5; theta[1]: 200.", [0.5, 200], [0.1, 1]),
        ("theta(1) = 5 theta(2) = 6", [5, 6], [1, 1]),
        ("(np.float64(2.5), np.float64(-1.25E+02))", [2.5, -125], [0.1, 1]),
        ("1.5 × 10^-3 -inf", [1.5e-3, -np.inf], [1e-4, 1]),
        ("334,302.06, 3,673.5", [334_302.06, 3_673.5], [0.01, 0.1]),
        ("200,100", [200, 100], [1, 1]),
        ("-3,63; 1,166", [-3.63, 1.166], [0.01, 0.001]),
        ("-3,63, 1.230,5", [-3.63, 1230.5], [0.01, 0.1]),
        ("1.0e+05 *\n 3.3430\n 0.0367", [334_300, 3_670], [10, 10]),
        ("Columns 1 through 2: 1.5 2.5 Column 3: 4", [1.5, 2.5, 4], [0.1, 0.1, 1]),
        ("0   -3.6\n1    1.2\ndtype: float64", [-3.6, 1.2], [0.1, 0.1]),
        ("Iteration  900: Cost 686.53", [686.53], [0.01]),
    ],
)
def test_pasted_numbers_keep_their_precision(text, values, units):
    [found] = [numbers for numbers in readings(text) if len(numbers) == len(values)]
    assert [typed.value for typed in found] == pytest.approx(values)
    assert [typed.unit for typed in found] == pytest.approx(units)


def test_a_plain_list_is_not_read_as_decimal_commas():
    assert [len(numbers) for numbers in readings("1,2,3")] == [3]
    assert readings("no idea") == []
