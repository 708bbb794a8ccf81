"""What the learner has chosen on a page. Only their changes are stored; the rest are defaults."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from core import DataError, Engineered
from core.common.wording import quote
from core.data.features import Choice
from core.data.splits import Split, fits_table, plain_split
from core.verdict import Fix
from datasets import CATALOGUE

from .sources import Source, find, preset
from .topics import TOPICS, Topic
from .workspace import store
from .workspace.document import checked_setting
from .workspace.value import Settings

Feature = TypeVar("Feature", bound=Choice)

# A starting point is a θ, which means something else once any of these changes.
MOVES_THE_MAP = {
    "target",
    "features",
    "degree",
    "scaling",
    "centre",
    "merged_labels",
    "dropped_labels",
    "log_target",
}
# These were chosen for one target, and do not carry over to the next.
OF_THE_TARGET = ("positive", "all_classes", "log_target")
# These decide the exact fit of given rows. The rest are about descent, or which rows are tested.
OF_THE_MODEL = (
    *("target", *OF_THE_TARGET, "features", "fill", "merged_labels", "dropped_labels"),
    *("degree", "scaling", "centre", "l2"),
)


def model_of(settings: Settings) -> Settings:
    """The same model, with every other setting at its default."""
    model = Settings(**{name: getattr(settings, name) for name in OF_THE_MODEL})
    # Among all the classes, `positive` is only the one on show.
    return replace(model, positive=None) if model.all_classes else model


def columns_of(choice: Choice) -> tuple[str, ...]:
    return choice.columns if isinstance(choice, Engineered) else (choice,)


@dataclass(frozen=True)
class Choices:
    """One page's settings for one table."""

    topic: Topic
    identity: str

    @property
    def source(self) -> Source:
        return find(self.identity)

    @property
    def key(self) -> str:
        return f"{self.topic.key}.{self.identity}"

    @property
    def changes(self) -> dict[str, Any]:
        return dict(store.current().settings.get(self.identity, {}).get(self.topic.key, {}))

    def change(self, **new: Any) -> None:
        """A target chosen for one's own table carries over to the pages that had the same one."""
        new = {name: checked_setting(name, value) for name, value in new.items()}
        with store.changing() as workspace:
            pages = workspace.settings.setdefault(self.identity, {})
            changes = pages.setdefault(self.topic.key, {})
            if "target" in new and self.identity not in CATALOGUE:
                for topic in TOPICS.values():
                    if topic.kind == self.topic.kind and topic is not self.topic:
                        other = pages.setdefault(topic.key, {})
                        if other.get("target") in (None, changes.get("target")):
                            update(other, {"target": new["target"]})
            update(changes, new)

    def reset(self, **new: Any) -> None:
        """Go back to the opening settings, apart from any that are given."""
        new = {name: checked_setting(name, value) for name, value in new.items()}
        with store.changing() as workspace:
            workspace.settings.setdefault(self.identity, {})[self.topic.key] = new

    def settings(self, changes: dict[str, Any] | None = None) -> Settings:
        """With the learner's changes, or with these in their place.

        Changes that no longer fit the table, such as a renamed column, are passed over.
        """
        changes = self.changes if changes is None else dict(changes)
        table_profile, topic = self.source.profile, self.topic
        target = changes.pop("target", None)
        if target not in table_profile.targets(topic.kind):
            target = None
        opening = preset(self.identity, topic.key, target)
        target = opening.pop("target", target) or table_profile.target(topic.kind)
        chosen: dict[str, Any] = {"degree": topic.degree or 1} | opening | changes

        split = chosen["split_labels"] = self._split(chosen, target)
        taken = {target, *(column for column, _ in split)}

        wanted = chosen.pop("features", None)
        features = self._usable(wanted or (), taken)
        if not features and wanted != ():
            marker = {column for column, _ in plain_split(table_profile, target)}
            usual = table_profile.features(target, topic.one_number)
            features = [name for name in usual if name not in taken | marker]
            if not features:
                raise DataError("Apart from the target and the split, it has nothing to go on.")
        settings = Settings(target, tuple(features[: 1 if topic.single else None]), **chosen)
        labels = self.labels(target)
        positive = settings.positive if settings.positive in labels else None
        return replace(
            settings,
            positive=positive,
            # A class that is named alone is fitted alone, against the rest.
            all_classes=len(labels) > 2 and chosen.get("all_classes", positive is None),
            log_target=settings.log_target and self.has_logarithm(target),
            degree=settings.degree if topic.degree else 1,
            test_file=settings.test_file and not settings.hold_out,
        )

    def has_logarithm(self, target: str) -> bool:
        return self.topic.kind == "linear" and not (self.source.table.frame[target] <= 0).any()

    def show_class(self, label: str) -> None:
        """Stay with one against all, and show this class's model."""
        self.change(positive=label, all_classes=True)

    def _split(self, chosen: dict[str, Any], target: str) -> Split:
        """A column of train and test is followed unasked, so that no test row is trained on."""
        if chosen.get("hold_out") or chosen.get("test_file"):
            return ()
        split: Split | None = chosen.get("split_labels")
        if split is not None and fits_table(split, self.source.profile, target):
            return split
        return plain_split(self.source.profile, target)

    def possible_features(self, settings: Settings) -> list[str]:
        taken = {settings.target, *(column for column, _ in settings.split_labels)}
        return self._usable(self.source.profile.columns, taken)

    def _usable(self, choices: Iterable[Feature], taken: set[str]) -> list[Feature]:
        profiles = self.source.profile.columns
        free = profiles.keys() - taken
        usable = [choice for choice in choices if free.issuperset(columns_of(choice))]
        if self.topic.single:
            return [x for x in usable if isinstance(x, str) and profiles[x].kind != "label"]
        return usable

    def labels(self, target: str) -> tuple[str, ...]:
        return self.source.profile.labels(target) if self.topic.kind == "logistic" else ()

    def add_feature(self, feature: Choice) -> None:
        self.change(features=tuple(dict.fromkeys([*self.settings().features, feature])))

    def drop_features(self, *names: str) -> None:
        self.change(features=tuple(f for f in self.settings().features if str(f) not in names))

    def apply(self, fix: Fix) -> None:
        self.change(**fix.options)
        if fix.drop:
            self.drop_features(*fix.drop)

    def unsuited(self, error: DataError) -> str:
        return f"{quote(self.source.name)} does not suit {self.topic.title.lower()}. {error}"


def update(changes: dict[str, Any], new: dict[str, Any]) -> None:
    if new.keys() & MOVES_THE_MAP:
        changes.pop("start", None)
    if "target" in new and new["target"] != changes.get("target"):
        for name in OF_THE_TARGET:
            changes.pop(name, None)
    changes.update(new)
