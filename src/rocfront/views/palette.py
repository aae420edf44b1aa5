"""One colour for each kind of mistake, in every view.

The colours stay apart under all three kinds of colour blindness, on white and on near-black.
"""

from itertools import cycle, islice

# Okabe and Ito's colours, in pairs: the two mistakes on one true class are akin.
_SIX = ("#0072b2", "#56b4e9", "#d55e00", "#e69f00", "#009e73", "#cc79a7")

# Four families of three, found by maximising the least distance between any two in OKLab.
_TWELVE = (
    *("#2a71e5", "#8c90fb", "#aec1ff"),
    *("#b31608", "#c27102", "#f0cb27"),
    *("#0d715c", "#16c56e", "#40eebe"),
    *("#8c2da2", "#906ca2", "#d289bc"),
)

# For models that are overlaid. These are unlike the six, so that none is taken for a mistake.
_MODELS = ("#7b5cd6", "#b3a000", "#1fb5c4", "#b5304f", "#8d939c", "#6b4a1f")

MOST_COLOURS = len(_TWELVE)
MOST_CLASSES_COLOURED_BY_TYPE = 4


def class_colours(count: int) -> list[str]:
    """Return colours for unrelated things, the most distinct first. Past twelve they repeat."""
    if count <= len(_SIX):
        return [_SIX[index] for index in (0, 2, 4, 5, 3, 1)[:count]]
    order = (0, 4, 7, 9, 3, 5, 6, 11, 1, 8, 10, 2)
    return list(islice(cycle(_TWELVE[index] for index in order), count))


def model_colours(count: int) -> list[str]:
    return list(islice(cycle(_MODELS + _TWELVE), count))


def error_colours(n_classes: int) -> list[str]:
    """Return a colour for each error rate, row by row: its own, or else its true class's."""
    if n_classes in (3, MOST_CLASSES_COLOURED_BY_TYPE):
        return list(_SIX if n_classes == 3 else _TWELVE)
    return [colour for colour in class_colours(n_classes) for _ in range(n_classes - 1)]
