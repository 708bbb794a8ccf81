"""Which exercises the learner has solved."""

from .workspace import store


def solved(page: str) -> set[str]:
    return {key for key, done in store.current().progress.get(page, {}).items() if done}


def mark_solved(page: str, exercise: str) -> None:
    with store.changing() as workspace:
        workspace.progress.setdefault(page, {})[exercise] = True
