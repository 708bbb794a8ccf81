"""How well a model's scores z fit the targets y."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ..common.arrays import Rows, Vector, root_mean_square, sample_rows
from ..textbook.logistic import sigmoid

Figure = TypeVar("Figure", float, np.ndarray)


@dataclass(frozen=True)
class Confusion:
    """The four ways in which a yes-or-no prediction can turn out. An empty ratio is NaN."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @classmethod
    def of(cls, outputs: Vector, y: Vector, threshold: float = 0.5) -> "Confusion":
        said, truly = outputs >= threshold, y == 1
        hits, yeses, positives = (int(np.count_nonzero(m)) for m in (said & truly, said, truly))
        return cls(hits, yeses - hits, positives - hits, len(y) - yeses - positives + hits)

    @property
    def wrong(self) -> int:
        return self.false_positives + self.false_negatives

    @property
    def share_of_positives(self) -> float:
        positives = self.true_positives + self.false_negatives
        return _share(positives, self.false_positives + self.true_negatives)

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


def roc_curve(z: Vector, y: Vector, most: int = 600) -> tuple[Vector, Vector]:
    """The false alarm rate and the recall, as the threshold falls through up to `most` scores."""
    thresholds = np.unique(np.append(z[sample_rows(len(z), most)], [-np.inf, np.inf]))[::-1]
    zeros, ones = np.sort(z[y == 0]), np.sort(z[y == 1])
    return (
        1 - np.searchsorted(zeros, thresholds) / len(zeros),
        1 - np.searchsorted(ones, thresholds) / len(ones),
    )


def precision_recall_curve(z: Vector, y: Vector, most: int = 600) -> tuple[Vector, Vector]:
    """The recall and the precision, as the threshold falls through up to `most` scores of 1s."""
    ones, everything = np.sort(z[y == 1]), np.sort(z)
    thresholds = np.unique(np.append(ones[sample_rows(len(ones), most)], ones[:1]))[::-1]
    found = len(ones) - np.searchsorted(ones, thresholds)
    return found / len(ones), found / (len(z) - np.searchsorted(everything, thresholds))


def confusion_matrix(said: Rows, truly: Rows, classes: int) -> np.ndarray:
    """How many rows of each true class (down) were put in each class (across)."""
    return np.bincount(truly * classes + said, minlength=classes**2).reshape(classes, classes)


def auc(z: Vector, y: Vector) -> float:
    """The area under that curve: the chance that a random 1 scores above a random 0."""
    zeros, ones = np.sort(z[y == 0]), np.sort(z[y == 1])
    if not (len(zeros) and len(ones)):
        return np.nan
    beaten = np.searchsorted(zeros, ones, "left").mean()
    beaten_or_tied = np.searchsorted(zeros, ones, "right").mean()
    return float(beaten + beaten_or_tied) / 2 / len(zeros)


def log_odds(probability: float) -> float:
    """The score z whose sigmoid is this probability."""
    with np.errstate(divide="ignore"):
        return float(np.log(probability) - np.log1p(-probability))


def half_square(rmse: Figure) -> Figure:
    """The cost J of least squares, without any penalty, from the RMSE."""
    with np.errstate(over="ignore"):
        return rmse * rmse / 2


def regression_metrics(z: Vector, y: Vector) -> dict[str, float]:
    errors = z - y
    rmse, spread = root_mean_square(errors), root_mean_square(y - y.mean())
    r_squared = 1 - (rmse / spread) * (rmse / spread) if spread else np.nan
    return {"R²": r_squared, "RMSE": rmse, "MAE": float(np.abs(errors, out=errors).mean())}


def classification_metrics(
    z: Vector, y: Vector, threshold: float, log_loss: float
) -> dict[str, float]:
    confusion = Confusion.of(sigmoid(z), y, threshold)
    return {
        "Accuracy": confusion.accuracy,
        "Majority baseline": float(max(y.mean(), 1 - y.mean())),
        "Precision": confusion.precision,
        "Recall": confusion.recall,
        "F1": confusion.f1,
        "Log loss": log_loss,
        "AUC": auc(z, y),
    }
