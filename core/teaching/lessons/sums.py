"""Tasks that ask for a number. Each slip that can be foreseen has its own hint."""

import math
from dataclasses import replace

import numpy as np

from ...common.wording import count, number
from ..practice.by_hand import PRECISION, marker
from ..practice.exercise import Exercise
from ..practice.rows import short_rows
from .board import Board

Numbers = float | tuple[float, ...]


def _ask(
    question: str, right: dict[str, float], slips: dict[str, Numbers], working: str, start: str
) -> Exercise:
    hints = [(hint, np.atleast_1d(values)) for hint, values in slips.items()]
    judge = marker(np.array(list(right.values())), list(right), hints, working, start)
    return Exercise(question, judge, blanks=tuple(right))


def line_prediction(board: Board) -> Exercise:
    w, b, x = board.in_turn((200, 100, 1.5), (150, 80, 2), (120, 50, 0.5), (-30, 400, 4))
    intercept, weight = board.names(2)
    return _ask(
        f"Another line has {weight} = {number(w)} and {intercept} = {b}. "
        f"What does it predict where x = {x}?",
        {"prediction": w * x + b},
        {
            f"That is {weight} × x alone. Add {intercept}.": w * x,
            f"The two have changed places: it is {weight} that multiplies x.": b * x + w,
            f"Only {weight} is multiplied by x. Add {intercept} afterwards.": (w + b) * x,
        },
        f"Multiply, then add: {number(w)} × {x} + {b}.",
        f"Start with {weight} × x.",
    )


def slope_step(board: Board) -> Exercise:
    w, slope, alpha = board.in_turn((100, -80, 0.1), (250, 60, 0.5), (40, -200, 0.2), (9, 5, 0.4))
    weight = board.names(2)[1]
    return _ask(
        f"On another cost curve, the slope at {weight} = {w} is {number(slope)}. "
        f"Where does one step land, with α = {alpha}?",
        {weight: w - alpha * slope},
        {
            "That goes uphill. Subtract α × slope, and mind the slope's sign.": w + alpha * slope,
            "That moves by the whole slope. Multiply it by α first.": w - slope,
            f"That is the move itself. Now make it, from {weight} = {w}.": -alpha * slope,
        },
        f"The step is {w} − {alpha} × ({number(slope)}).",
        "Start with α × slope.",
    )


def level_intercept(board: Board) -> Exercise:
    w, x, y = board.in_turn((200, 1.5, 400), (30, 4, 170), (-5, 8, 20), (12, 2.5, 45))
    intercept, weight = board.names(2)
    return _ask(
        f"In another table the mean x is {x}, the mean y is {y}, and the best {weight} is "
        f"{number(w)}. Use the first equation to find the best {intercept}.",
        {intercept: y - w * x},
        {
            f"Check the sign: {weight} × the mean x is taken away from the mean y.": y + w * x,
            "That has the right size and the wrong sign.": w * x - y,
            f"{weight} has to be multiplied by the mean x first.": y - w,
        },
        f"The equation reads {number(w)} × {x} + {intercept} = {y}.",
        "Put the three numbers into the first equation.",
    )


def weighted_sum(board: Board) -> Exercise:
    w1, w2, b, x1, x2 = board.in_turn((10, -2, 50, 20, 30), (4, 3, 10, 5, 2), (6, -1, 20, 3, 8))
    intercept, first, second = board.names(3)
    return _ask(
        f"Another model has {first} = {w1}, {second} = {number(w2)} and {intercept} = {b}. "
        f"What does it predict where x₁ = {x1} and x₂ = {x2}?",
        {"prediction": w1 * x1 + w2 * x2 + b},
        {
            f"Add {intercept} too.": w1 * x1 + w2 * x2,
            f"Each weight has its own feature: {first} goes with x₁.": w1 * x2 + w2 * x1 + b,
            f"Check the sign of {second} × x₂.": w1 * x1 - w2 * x2 + b,
        },
        f"The parts are {w1} × {x1}, {number(w2)} × {x2} and {b}.",
        "Multiply each feature by its own weight first.",
    )


def matrix_shape(board: Board) -> Exercise:
    m, n = board.in_turn((50, 3), (200, 7), (12, 2), (1000, 40))
    return _ask(
        f"Another table has {m} examples, each with {count(n, 'feature')} and a target. How many "
        "rows and columns does its X have?",
        {"rows": m, "columns": n + 1},
        {
            "One column is missing. What does the intercept multiply?": (m, n),
            "The target is not in X. It has a list of its own, y.": (m, n + 2),
            "That is X on its side. Each example is a row.": (n + 1, m),
        },
        "X has a row for each example, a column for each feature, and the column of ones.",
        "Look at what one row of X holds, in the picture.",
    )


def normal_entries(board: Board) -> Exercise:
    rows = short_rows(board.problem.examples, 1, board.turn)
    x = rows.X[:, 0]
    total, squares = float(x.sum()), float(x @ x)
    asked = _ask(
        f"{rows.legend} Their X has two columns: the ones, and x. Work out the bottom row of XᵀX.",
        {"left": total, "right": squares},
        {
            "Square each x first, and then add.": (total, total**2),
            "That is the top row, which pairs the ones with each column.": (len(x), total),
            "Those are means. XᵀX holds sums.": (total / len(x), squares / len(x)),
            "Those have changed places. The column of ones is the left one.": (squares, total),
        },
        "The left entry pairs x with the ones, so it is the sum of x. The right one pairs x with "
        "itself, so it is the sum of x².",
        "For the left entry, multiply x by 1 in each row, and add up.",
    )
    return replace(asked, table=rows.table)


def twin_weight(board: Board) -> Exercise:
    w, given, times = board.in_turn((12, 2, 2), (30, 10, 4), (7, 10, 3), (5, -15, 10))
    first, second = board.names(3)[1:]
    return _ask(
        f"The best fit gives x₁ the weight {w}. Then a column x₂ is added, which is always "
        f"{times} × x₁. If {first} = {number(given)}, which {second} gives the same predictions?",
        {second: (w - given) / times},
        {
            f"That would suit an exact copy. This x₂ is {times} times as large.": w - given,
            f"x₂ is larger than x₁, so divide by {times}.": (w - given) * times,
            f"{first} already does a part of the work. Take that away first.": w / times,
        },
        f"Together they must act as {w} did: {number(given)} + {times} × {second} = {w}.",
        f"Write x₂ as {times} × x₁, and collect what multiplies x₁.",
    )


def curve_prediction(board: Board) -> Exercise:
    w1, w2, b, x = board.in_turn((4, 2, 1, 3), (5, -2, 10, 4), (-3, 0.5, 2, 6), (1, 3, 7, 5))
    intercept, first, second = board.names(3)
    return _ask(
        f"Another curve, of degree 2, has {first} = {number(w1)}, {second} = {number(w2)} and "
        f"{intercept} = {b}. What does it predict where x = {x}?",
        {"prediction": w1 * x + w2 * x**2 + b},
        {
            "Only x is squared, and not its weight.": w1 * x + (w2 * x) ** 2 + b,
            f"{second} multiplies x², and not x.": (w1 + w2) * x + b,
            "x² is x × x, and not 2 × x.": w1 * x + 2 * w2 * x + b,
            f"Add {intercept} too.": w1 * x + w2 * x**2,
        },
        f"The features are x = {x} and x² = {x**2}: {number(w1)} × {x} + ({number(w2)}) × "
        f"{x**2} + {b}.",
        "Work out the two features first: x and x².",
    )


def line_crossing(board: Board) -> Exercise:
    w, b = board.in_turn((0.1, -0.2), (0.05, 0.1), (0.2, -0.5), (0.04, 0.3))
    intercept, weight = board.names(2)
    return _ask(
        f"Another line through 0s and 1s has {weight} = {w} and {intercept} = {number(b)}. "
        "From which x on does it say 1?",
        {"x": (0.5 - b) / w},
        {
            "That is where the line reaches 0. The threshold is 0.5.": -b / w,
            "That is where the line reaches 1. It says 1 from 0.5 up.": (1 - b) / w,
            f"Check the sign of {intercept} as it moves to the other side.": (0.5 + b) / w,
        },
        f"It reaches the threshold where {w} × x + ({number(b)}) = 0.5.",
        "Set the line's prediction equal to the threshold.",
    )


def probability(board: Board) -> Exercise:
    z = board.in_turn(2, -1, 0.5, -3)
    p = 1 / (1 + math.exp(-z))
    return _ask(
        f"For another row, z = {number(z)}. What is the probability that its y is 1? {PRECISION}",
        {"probability": p},
        {
            "That is the probability that y is 0. Mind the minus in e⁻ᶻ.": 1 - p,
            "That is e⁻ᶻ. Add 1 to it, and divide 1 by the result.": math.exp(-z),
            "That is the bottom of the fraction. Divide 1 by it.": 1 / p,
            "Give it as a number from 0 to 1, and not as a percentage.": round(100 * p, 1),
        },
        f"e⁻ᶻ = {number(math.exp(-z))}, and g(z) = 1 / (1 + {number(math.exp(-z))}).",
        "Start with e⁻ᶻ, where e is about 2.718.",
    )


def boundary_point(board: Board) -> Exercise:
    w1, total, x1 = board.in_turn((1, 3, 1), (2, 10, 3), (3, 7, 1), (1, 8, 5))
    term = "x₁" if w1 == 1 else f"{w1}x₁"
    return _ask(
        f"Another model has z = {term} + x₂ − {total}. Where x₁ = {x1}, which x₂ lies on its "
        "decision boundary, at a threshold of 0.5?",
        {"x₂": total - w1 * x1},
        {
            "It is the probability that is 0.5 there. z is 0.": total - w1 * x1 + 0.5,
            "That has the right size and the wrong sign.": w1 * x1 - total,
            "x₁ adds to z too. Take its part away.": total,
        },
        f"On the boundary z = 0, so {w1 * x1} + x₂ − {total} = 0.",
        "What is z on the boundary?",
    )


def circle_radius(board: Board) -> Exercise:
    radius = board.in_turn(3, 5, 4, 6)
    return _ask(
        f"Another model has z = x₁² + x₂² − {radius**2}. Its decision boundary is a circle. "
        "What is the radius?",
        {"radius": radius},
        {
            "That is the radius squared.": radius**2,
            "Undo a square with a square root, and not by halving.": radius**2 / 2,
            "That is the whole way across. The radius is half of it.": 2 * radius,
        },
        f"z = 0 where x₁² + x₂² = {radius**2}: at the distance √{radius**2} from the centre.",
        "Set x₂ to 0, and find the x₁ that makes z = 0.",
    )
