"""Tasks that ask for a choice. Each wrong one has a hint for the belief behind it."""

from ...common.wording import number
from ..practice.exercise import Exercise, Feedback
from .board import Board

RIGHT = ""


def _ask(question: str, hints: dict[str, str], why: str) -> Exercise:
    """The one choice that has no hint is the right one."""
    [right] = [choice for choice, hint in hints.items() if hint == RIGHT]

    def judge(answer: str) -> Feedback:
        if answer == right:
            return Feedback(True, why)
        return Feedback(False, hints[answer], solution=f"**{right}.** {why}")

    return Exercise(question, judge, choices=tuple(hints))


def read_the_costs(board: Board) -> Exercise:
    """Each step multiplies the distance to the bottom by a factor, and the cost by its square."""
    factor, right, why = board.in_turn(
        (-1.2, "Lower α", "The cost rises, so each step overshoots and lands higher up."),
        (0.999, "Raise α", "The cost falls, but so slowly that it would take thousands of steps."),
        (0.3, "Keep α", "The cost falls quickly and then levels off, as it should."),
    )
    costs = ", ".join(number(20 + 480 * factor ** (2 * step), 3) for step in range(6))
    hints = {
        "Raise α": "A larger α is for a cost that creeps down. Is that what this one does?",
        "Keep α": "A good α makes the cost drop fast and then level off. Does this one?",
        "Lower α": "A smaller α is for a cost that rises. Does this one ever rise?",
    }
    return _ask(
        f"Another descent's costs, step by step, are {costs}. Its lowest possible cost is 20. "
        "What should you do?",
        hints | {right: RIGHT},
        why,
    )


def what_scaling_changes(board: Board) -> Exercise:
    same = "Scaling only changes the units. Each weight changes to make up for it."
    return board.in_turn(
        _ask(
            "You let both descents run until they reach the bottom. Which model then predicts "
            "better?",
            {
                "The scaled one": "Round rings make the walk short. Do they make the bottom lower? "
                "Compare the two lowest costs.",
                "The unscaled one": "Scaling loses nothing: it can be undone. Compare the two "
                "lowest costs.",
                "They predict the same": RIGHT,
            },
            f"{same} Round contours mean faster descent, and not a better model.",
        ),
        _ask(
            "You change a feature from metres to centimetres, and fit again with no scaling. What "
            "happens to its best weight?",
            {
                "It is 100 times as large": "The feature's numbers have grown, and weight × "
                "feature has to stay the same.",
                "It is 100 times as small": RIGHT,
                "It stays the same": "Then weight × feature would be 100 times as large, and so "
                "would its part of each prediction.",
            },
            same,
        ),
    )


def bias_or_variance(board: Board) -> Exercise:
    bias, variance, good = "High bias", "High variance", "It generalises well"
    training, unseen, right, why = board.in_turn(
        (0.2, 9.0, variance, "It does far better on its own rows, so it has learned their noise."),
        (6.1, 6.4, bias, "It misses badly even on its own rows, so it is too simple."),
        (1.0, 1.1, good, "Both errors are close to the noise, which no model can get below."),
    )
    hints = {
        bias: "A model with high bias misses badly even on its training rows. Does this one?",
        variance: "High variance shows as a wide gap between the two errors. Is there one?",
        good: "Then its error on unseen rows would be near the noise, which is 1.",
    }
    return _ask(
        f"In another table, noise alone causes misses of about 1. A model's typical miss is "
        f"{training} on its training rows and {unseen} on unseen rows. What is your diagnosis?",
        hints | {right: RIGHT},
        why,
    )


def lowest_points(board: Board) -> Exercise:
    none, one, many = "None", "Exactly one", "Many, all equally low"
    case, right, why = board.in_turn(
        (
            "a straight boundary has every row on its right side",
            none,
            "Doubling all the parameters keeps that boundary and makes every row surer, so the "
            "cost can always fall further. A penalty λ above 0 puts a stop to that.",
        ),
        (
            "the classes overlap, and one feature is a copy of another",
            many,
            "Weight can move between the two copies and change no prediction.",
        ),
        (
            "the classes overlap, and no feature follows from the others",
            one,
            "The cost is convex, and rises in every direction from its lowest point.",
        ),
    )
    hints = {
        none: "That takes weights which can grow for ever. Would the rows on the wrong side of "
        "the boundary allow it?",
        one: "Convex means no false bottom, and no more. Could you change the weights here "
        "without raising the cost?",
        many: "That takes two features which can trade weight. Are there any here?",
    }
    return _ask(
        f"In another table, {case}. With no penalty, how many lowest points does log loss have?",
        hints | {right: RIGHT},
        why,
    )


def winning_class(board: Board) -> Exercise:
    chances = board.in_turn((0.2, 0.4, 0.1), (0.6, 0.1, 0.7), (0.3, 0.05, 0.25))
    by_class = dict(zip(("Cat", "Dog", "Fox"), chances, strict=True))
    winner = max(by_class, key=by_class.__getitem__)
    hints = {name: f"Another model is surer than {p}." for name, p in by_class.items()}
    hints["It cannot say"] = (
        "There is no threshold to pass here, and the probabilities need not add up to 1."
    )
    said = ", ".join(f"{name.lower()} {p}" for name, p in by_class.items())
    return _ask(
        f"Three other models give one row these probabilities: {said}. Which class is predicted?",
        hints | {winner: RIGHT},
        "The highest probability wins, whether or not it reaches 0.5.",
    )


def which_solver(board: Board) -> Exercise:
    descent, normal, newton = "Gradient descent", "The normal equation", "Newton's method"
    return board.in_turn(
        _ask(
            "You are predicting a price from 20 features, with a million rows. Which do you use?",
            {
                descent: "It would work. But is it many rows that make the exact way slow, or "
                "many features?",
                normal: RIGHT,
                newton: "That repeats a solve, for a cost that one solve cannot settle. Is "
                "squared error such a cost?",
            },
            "With 20 features the solve is tiny, and the rows are read once. No α is needed.",
        ),
        _ask(
            "You are predicting a rating from 200,000 features. Which do you use?",
            {
                descent: RIGHT,
                normal: "Its work grows with n³. What is that for this n?",
                newton: "Each of its steps solves an equation as large as the normal equation.",
            },
            "XᵀX alone would hold 40 billion numbers. A step of descent never builds it.",
        ),
        _ask(
            "You are predicting yes or no from 15 features, and want every digit in a few steps. "
            "Which do you use?",
            {
                descent: "It gets there, but in hundreds or thousands of steps.",
                normal: "That solves squared error on a line. Log loss has no such formula.",
                newton: RIGHT,
            },
            "Logistic regression has no normal equation. Newton's method solves a weighted one at "
            "each step, which is quick with few features.",
        ),
    )
