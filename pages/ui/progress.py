"""Which exercises and steps the learner has solved, and where on the path they are."""

from .lessons import Step, steps
from .topics import TOPICS
from .workspace import address, store

LAST_PATH = "path"


def solved(page: str) -> set[str]:
    return {key for key, done in store.current().progress.get(page, {}).items() if done}


def mark_solved(page: str, exercise: str) -> None:
    with store.changing() as workspace:
        workspace.progress.setdefault(page, {})[exercise] = True


def path_of(page: str) -> str:
    """Under this name, a page's solved steps are in the progress and its open one in the places."""
    return f"path.{page}"


def arrive_at(page: str, step: Step) -> None:
    address.move(LAST_PATH, page)
    address.move(path_of(page), step.key)


def has_begun() -> bool:
    return LAST_PATH in store.current().places


def next_step() -> tuple[str, Step] | None:
    """The step that was last open; or if that is solved, the next that is not."""
    places = store.current().places
    whole = [(page, key) for page in TOPICS for key in steps(page)]
    page = places.get(LAST_PATH, "")
    last = page, places.get(path_of(page), "")
    at = whole.index(last) if last in whole else 0
    for page, key in whole[at:] + whole[:at]:
        if key not in solved(path_of(page)):
            return page, steps(page)[key]
    return None
