"""The four kinds of regression, each of which has a page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topic:
    """With `one_number`, an upload starts on its single most telling feature.

    With `single`, that is also all that can be chosen. `degree` is where its slider starts,
    and None where there is no slider.
    """

    key: str
    name: str
    aim: str
    example: str
    kind: str = "linear"
    one_number: bool = False
    single: bool = False
    degree: int | None = None

    @property
    def title(self) -> str:
        return f"{self.name} regression"


TOPICS = {
    topic.key: topic
    for topic in (
        Topic(
            "linear",
            "Linear",
            "Predict a number from one feature, with a straight line.",
            example="flats",
            one_number=True,
            single=True,
        ),
        Topic(
            "multivariate",
            "Multivariate",
            "Predict a number from several features at once.",
            example="houses",
        ),
        Topic(
            "polynomial",
            "Polynomial",
            "Follow a curve with powers of x, without chasing the noise.",
            example="curve",
            one_number=True,
            degree=2,
        ),
        Topic(
            "logistic",
            "Logistic",
            "Predict a class, as a probability.",
            example="exam",
            kind="logistic",
            degree=1,
        ),
    )
}
