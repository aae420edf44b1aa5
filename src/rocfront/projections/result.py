"""What a projection returns, and how faithful it is."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from rocfront.problem.types import Floats, Ints
from rocfront.projections.geometry import distances, sample

_SAMPLE = 300
_NEIGHBOURS = 10
_WORDING = {
    "variance_explained": "explains {:.0%} of the variance",
    "stress": "stress {:.3f} (0 is perfect)",
    "dominance_kept": "keeps {:.0%} of the pairs in which one member beats another",
    "quantization_error": "quantisation error {:.3g}",
    "topographic_error": "topographic error {:.0%}",
    "neighbors_kept": "keeps {:.0%} of near neighbours",
}


@dataclass(frozen=True, eq=False)
class Projection:
    """The members of a front, placed in two or three dimensions.

    Attributes
    ----------
    method : str
        The method's name.
    coordinates : ndarray of shape (members, 2 or 3)
        Each member's place.
    faithfulness : mapping of str to float
        The measures that suit the method. Most have ``neighbors_kept``: in a sample of at most
        300 members, the share of each one's 10 nearest in the picture that are truly so near.
    groups : ndarray of shape (members,), or None
        Each member's mixture component, shell or map unit, where the method has them.
    warnings : tuple of str
        What weakens the picture.

    See Also
    --------
    rocfront.plots.projection : Draw the result.

    Examples
    --------
    >>> from rocfront.projections import pca
    >>> round(pca([[0, 2, 1], [1, 1, 1], [2, 0, 1]]).faithfulness["variance_explained"], 3)
    1.0
    """

    method: str
    coordinates: Floats = field(repr=False)
    faithfulness: Mapping[str, float]
    groups: Ints | None = field(default=None, repr=False)
    warnings: tuple[str, ...] = ()

    def describe(self) -> str:
        """Say in a sentence how faithful the picture is."""
        sentence = "; ".join(
            _WORDING[key].format(self.faithfulness[key]) for key in self.faithfulness
        )
        return " ".join([f"{sentence[0].upper()}{sentence[1:]}.", *self.warnings])


def neighbours_kept(points: Floats, coordinates: Floats) -> float:
    """Return the share of near neighbours that stay near, on a fixed sample of the members."""
    rows = sample(len(points), _SAMPLE, seed=1)
    count = min(_NEIGHBOURS, (len(rows) - 1) // 2)
    if count < 1:
        return 1.0
    before, after = distances(points[rows]), distances(coordinates[rows])
    np.fill_diagonal(before, np.inf)
    np.fill_diagonal(after, np.inf)
    # Ties in the picture are broken by index, so collapsing the points earns nothing.
    edge = np.partition(after, count - 1, axis=1)[:, [count - 1]]
    shown, tied = after < edge, after == edge
    shown |= tied & (tied.cumsum(axis=1) <= count - shown.sum(axis=1, keepdims=True))
    reach = np.partition(before, count - 1, axis=1)[:, [count - 1]]
    return float((before <= reach * (1 + 1e-9))[shown].mean())


def variance_explained(centred: Floats, rebuilt: Floats) -> float:
    """Return the share of the points' variance that their reconstruction accounts for."""
    if not np.ptp(centred, axis=0).any():
        return 1.0
    return 1 - float(((centred - rebuilt) ** 2).sum() / (centred**2).sum())


def relative_stress(wanted: Floats, shown: Floats) -> float:
    """Return the summed squared error of the distances shown, over the summed squared distances."""
    total = float((wanted**2).sum())
    return float(((wanted - shown) ** 2).sum()) / total if total else 0.0
