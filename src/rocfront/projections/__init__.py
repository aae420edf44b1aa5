"""Ways to flatten a Pareto front of many objectives into a picture.

Each function takes a `rocfront.Front`, or any array with a row for each member and a column for
each objective, and returns coordinates that state how faithful they are. Distances are Euclidean
on the objectives as given, so scale objectives that have unlike units first.
"""

from rocfront.projections.dominance import dominance_map
from rocfront.projections.linear import factor_analysis, pca
from rocfront.projections.locally_linear import lle
from rocfront.projections.mixture import ppca_mixture
from rocfront.projections.result import Projection
from rocfront.projections.self_organising import SelfOrganizingMap, som
from rocfront.projections.shadow_targets import neuroscale
from rocfront.projections.shells import shell_layout
from rocfront.projections.shortlist import knees
from rocfront.projections.topographic import gtm

__all__ = [
    "Projection",
    "SelfOrganizingMap",
    "dominance_map",
    "factor_analysis",
    "gtm",
    "knees",
    "lle",
    "neuroscale",
    "pca",
    "ppca_mixture",
    "shell_layout",
    "som",
]
