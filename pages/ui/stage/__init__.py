"""The live stage: the data, the cost's landscape and the cost curve, which follow a drag.

    show(Kept(choices), Parts(dials=("alpha", "iterations")))

subjects   whose settings and table it shows, and where a change to them goes
content    all that is sent to be drawn, made from `core.teaching.stage`
gestures   what a drag or a click in the browser changes
component  the talk with the browser, whose half is in `browser/`
"""

from .component import show
from .content import Parts
from .subjects import Kept, Look, Sandbox

__all__ = ["Kept", "Look", "Parts", "Sandbox", "show"]
