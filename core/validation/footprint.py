"""How much memory a model will take, known before any of it is built."""

from ..common.arrays import BLOCK_CELLS, FEWEST_BLOCK_ROWS, MOST_KEPT_CELLS

# Numbers held for each row at the worst moment: targets, row numbers, scores and losses.
PER_ROW, PER_ROW_AND_MODEL = 8, 3
# The columns, their powers and the design matrix, for the whole table and for one fold.
MATRICES = 5
# Blocks in hand at once, over both threads; and copies of a terms × terms matrix.
BLOCKS, SQUARES = 4, 16


def bytes_needed(rows: int, features: int, terms: int, models: int = 1) -> int:
    """The most that fitting and then scoring a model holds at once, beside its table.

    `features` counts the table's columns that are read, and `terms` the weights that they make.
    One against all has a model for each class. Give 0 features if the examples exist already.
    """
    cells = rows * (terms + 1)
    for_rows = rows * (features + PER_ROW + PER_ROW_AND_MODEL * models)
    kept = MATRICES * cells if cells <= MOST_KEPT_CELLS else 2 * MOST_KEPT_CELLS
    block = min(cells, max(BLOCK_CELLS, FEWEST_BLOCK_ROWS * terms))
    return 8 * (for_rows + kept + BLOCKS * block + SQUARES * terms**2)
