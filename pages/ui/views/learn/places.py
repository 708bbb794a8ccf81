"""Links to a step."""

from ...lessons import Step, steps
from ...workspace.address import Link

TAB = "Learn"
# These are now under a step, one click deeper.
FORMER_VIEWS = {
    "One descent step": "worked_step",
    "The exact step": "worked_solve",
    "The code": "code",
}


def link_to(step: Step) -> dict[str, str]:
    return {"tab": TAB, "lesson": step.key}


def in_place_of(link: Link) -> dict[str, str]:
    """The parts that lead to the step that took over a view, on the table that the link names."""
    view = link.parts.get("view", "")
    for step in steps(link.page).values():
        if view in step.replaces:
            return link_to(step) | {"on": "table", "more": FORMER_VIEWS.get(view, "")}
    return {}
