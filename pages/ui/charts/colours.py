"""Each colour is legible on both the light and the dark background."""

DESCENT, EXACT, GREY, WRONG = "#E0701A", "#3584E4", "#868C94", "#E5484D"
TEAL, PURPLE, GOLD = "#1A9E8F", "#A565D6", "#C9A227"
OWN = "#2E9E4F"  # What the learner moves.
# The colour of the page's text, in either theme.
INK = "currentColor"
CLASS_COLOURS = [TEAL, PURPLE]
# An odd number of them, so that with dots and diamonds in turn no two of 20 classes look alike.
MANY_CLASS_COLOURS = [
    *(TEAL, PURPLE, GOLD, "#E0569B", "#5FA32E", "#A3704F"),
    *("#22B8D6", WRONG, GREY, "#6B6FE0", "#8F9A2B"),
]
# Colour is never the only cue: the exact solution is also dashed, or a cross.
SOLID, DASHED = [1, 0], [7, 4]
DASHES = [SOLID, DASHED, [2, 3], [10, 3, 2, 3], [14, 4], [4, 8]]
