"""A column that says which rows are for training, and which for testing."""

from ..common.lazy import kept
from .features import LabelsOf, label_key
from .profile import TableProfile

# The column with its label for training, and again with its label for testing. Or nothing.
Split = tuple[tuple[str, str], ...]

MOST_PARTS = 10
TRAINING = ("train", "training")
# Those for choosing a model come first, so that the last test stays unseen for longer.
TESTING = ("val", "valid", "validation", "cv", "dev", "test", "testing", "holdout")


def split_columns(profile: TableProfile, target: str) -> list[str]:
    """Those that could split the table, with any that plainly does first."""
    possible = [
        name
        for name, column in profile.columns.items()
        if name != target and column.kind != "date" and 2 <= column.distinct <= MOST_PARTS
    ]
    return sorted(possible, key=lambda name: not _names_the_parts(profile, name))


def _names_the_parts(profile: TableProfile, name: str) -> bool:
    column = profile.columns[name]
    if column.kind != "label":
        return False
    first = column.known.argmax()  # One cell rules out most columns, without a pass over the rows.
    if label_key(profile.sample[name].iloc[first]) not in (*TRAINING, *TESTING):
        return False
    keys = set(map(label_key, profile.categories(name)))
    return keys <= {*TRAINING, *TESTING} and len(keys & {*TRAINING}) == 1


def usual_split(profile: TableProfile, name: str) -> Split:
    """By the labels' names, or else with the commonest for training."""
    labels = profile.categories(name)
    by_key = {label_key(label): label for label in labels}
    commonest = map(label_key, profile.frame[name].value_counts().index)
    order = [by_key[key] for key in (*TRAINING, *commonest, *by_key) if key in by_key]
    tests = [by_key[key] for key in TESTING if key in by_key]
    return (name, order[0]), (name, next(x for x in (*tests, *order) if x != order[0]))


@kept
def plain_split(profile: TableProfile, target: str) -> Split:
    """That of a column with labels such as train and test, if both have rows with a target."""
    for name in split_columns(profile, target)[:1]:
        if _names_the_parts(profile, name):
            known = profile.frame[name][profile.frame[target].notna()].dropna().unique()
            split = usual_split(profile, name)
            if {label_key(label) for _, label in split} <= set(map(label_key, known)):
                return split
    return ()


def fits_table(split: LabelsOf, profile: TableProfile, target: str) -> bool:
    columns = profile.columns.keys() - {target}
    return all(name in columns and label in profile.categories(name) for name, label in split)
