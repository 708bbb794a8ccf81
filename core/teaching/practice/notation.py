"""What the parameters are called in the course's two notations."""

from ...common.errors import DataError
from ...common.wording import quote, subscript


def parameter_names(notation: str, size: int) -> list[str]:
    """The parameters in θ's order: the intercept, then the weights."""
    if notation == "theta":
        return [f"θ{subscript(j)}" for j in range(size)]
    if notation != "wb":
        raise DataError(f"The notation must be 'wb' or 'theta', not {quote(notation)}.")
    return ["b", "w"] if size == 2 else ["b", *(f"w{subscript(j)}" for j in range(1, size))]


def in_notation(text: str, notation: str, size: int) -> str:
    """Fill in {b} and {w}."""
    b, *weights = parameter_names(notation, size)
    return text.format(b=b, w=weights[0] if size == 2 else "the weights")
