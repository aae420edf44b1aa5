"""Figures of a front, by Matplotlib.

Members are placed by their rates on the selection rows, unless a plot says otherwise. A member's
colour is that of its largest error rate or, past four classes, of that error's true class. Knees
are lettered from A, the one that would be missed most.

Past 2,000 members, a PDF or SVG holds the marks as an image, at the ``dpi`` of ``savefig``; text
and axes stay vectors.
"""

from rocfront.plots.choice import save_choice
from rocfront.plots.confusion import confusion_matrix
from rocfront.plots.costs import cost_curves, cost_triangle
from rocfront.plots.false_positives import false_positive_space
from rocfront.plots.hexagons import som_map
from rocfront.plots.knees import shortlist
from rocfront.plots.maps import projection
from rocfront.plots.movie import save_rotation
from rocfront.plots.pairs import pairwise
from rocfront.plots.parallel import parallel_coordinates
from rocfront.plots.prototypes import decision_regions
from rocfront.plots.roc import roc_curve
from rocfront.plots.shells import shell_plot

__all__ = [
    "confusion_matrix",
    "cost_curves",
    "cost_triangle",
    "decision_regions",
    "false_positive_space",
    "pairwise",
    "parallel_coordinates",
    "projection",
    "roc_curve",
    "save_choice",
    "save_rotation",
    "shell_plot",
    "shortlist",
    "som_map",
]
