"""How well a model's scores z fit the targets y."""

from dataclasses import dataclass

import numpy as np

from .arrays import Vector, root_mean_square
from .losses import LOSSES, sigmoid


@dataclass(frozen=True)
class Confusion:
    """The four ways in which a yes-or-no prediction can turn out. An empty ratio is NaN."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @classmethod
    def of(cls, probability: Vector, y: Vector, threshold: float = 0.5) -> "Confusion":
        said, truly = probability >= threshold, y == 1
        hits, yeses, positives = (int(np.count_nonzero(m)) for m in (said & truly, said, truly))
        return cls(hits, yeses - hits, positives - hits, len(y) - yeses - positives + hits)

    @property
    def wrong(self) -> int:
        return self.false_positives + self.false_negatives

    @property
    def accuracy(self) -> float:
        return _share(self.true_positives + self.true_negatives, self.wrong)

    @property
    def precision(self) -> float:
        return _share(self.true_positives, self.false_positives)

    @property
    def recall(self) -> float:
        return _share(self.true_positives, self.false_negatives)

    @property
    def false_alarm_rate(self) -> float:
        return _share(self.false_positives, self.true_negatives)

    @property
    def f1(self) -> float:
        return _share(2 * self.true_positives, self.wrong)


def _share(part: int, rest: int) -> float:
    return part / (part + rest) if part + rest else np.nan


def roc_curve(z: Vector, y: Vector) -> tuple[Vector, Vector]:
    """The false alarm rate and the recall, as the threshold falls through every score."""
    order = np.argsort(-z)
    last_of_tie = np.append(np.flatnonzero(np.diff(z[order])), len(z) - 1)
    hits = np.append(0, np.cumsum(y[order])[last_of_tie])
    false_alarms = np.append(0, last_of_tie + 1) - hits
    with np.errstate(invalid="ignore"):
        return false_alarms / false_alarms[-1], hits / hits[-1]


def auc(z: Vector, y: Vector) -> float:
    """The area under that curve: the chance that a random 1 scores above a random 0."""
    false_alarm_rate, recall = roc_curve(z, y)
    return float(np.trapezoid(recall, false_alarm_rate))


def error_from_loss(kind: str, mean_loss: np.ndarray) -> np.ndarray:
    """The one figure by which models are compared: RMSE, or log loss."""
    return np.sqrt(2 * mean_loss) if kind == "linear" else mean_loss


def error(kind: str, z: Vector, y: Vector) -> float:
    with np.errstate(over="ignore"):
        return float(error_from_loss(kind, LOSSES[kind].each(z, y).mean()))


def fit_metrics(kind: str, z: Vector, y: Vector) -> dict[str, float]:
    if kind == "linear":
        errors = z - y
        rmse, spread = root_mean_square(errors), root_mean_square(y - y.mean())
        r_squared = 1 - (rmse / spread) * (rmse / spread) if spread else np.nan
        return {"R²": r_squared, "RMSE": rmse, "MAE": float(np.abs(errors, out=errors).mean())}
    confusion = Confusion.of(sigmoid(z), y)
    return {
        "Accuracy": confusion.accuracy,
        "Majority baseline": float(max(y.mean(), 1 - y.mean())),
        "Precision": confusion.precision,
        "Recall": confusion.recall,
        "F1": confusion.f1,
        "Log loss": error(kind, z, y),
        "AUC": auc(z, y),
    }
