"""The shell plot (after Fieldsend and Everson, 2013), for sets with dominated members."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rocfront.measures.rates import row_keys
from rocfront.problem.errors import InputError
from rocfront.problem.types import Bools, Data, Floats, Ints
from rocfront.projections.dominance import dominance_distances
from rocfront.projections.geometry import sample, signed
from rocfront.projections.objectives import as_objectives
from rocfront.projections.result import Projection

MOST_MEMBERS = 30_000
_ROWS_AT_ONCE = 256

# Row i holds one bit for each member, set if that member dominates member i.
_Dominators = NDArray[np.uint64]


def shell_layout(objectives: Data, *, sample_size: int = 500, random_state: int = 0) -> Projection:
    """Put the non-dominated members on an inner arc, those that only they beat on the next, ...

    Shell s lies on a quarter circle of radius s, and ``groups`` holds s. A dominated member takes
    the mean angle of the members that dominate it. All objectives are minimised.

    Parameters
    ----------
    objectives : Front, or array-like of shape (members, objectives)
        At most 30,000 members.
    sample_size : int, default 500
        The most members of the first shell that fix its order. The others fall in among them.
    random_state : int, default 0
        Fixes the sample of members, and any random start.

    Returns
    -------
    Projection
        The members' coordinates, and how faithful they are.

    See Also
    --------
    rocfront.plots.shell_plot : Draw the shells.

    Examples
    --------
    >>> shell_layout([[0, 2], [2, 0], [3, 3]]).groups.tolist()
    [1, 1, 2]
    """
    points = as_objectives(objectives)
    if len(points) > MOST_MEMBERS:
        raise InputError(
            f"A shell plot takes at most {MOST_MEMBERS:,} members, not {len(points):,}. "
            "Give a random sample of them."
        )
    dominators = _dominators(points)
    shells = _peel(dominators)
    angles = np.zeros(len(points))
    first = np.flatnonzero(shells == 1)
    angles[first] = _spread(points, first, sample(len(first), sample_size, random_state))
    counts = np.bitwise_count(dominators).sum(axis=1)
    for shell in range(2, shells.max() + 1):
        members = np.flatnonzero(shells == shell)
        for rows in np.array_split(members, -(-len(members) // _ROWS_AT_ONCE)):
            bits = np.unpackbits(dominators[rows].view(np.uint8), axis=1, count=len(points))
            angles[rows] = np.einsum("ij,j->i", bits, angles) / counts[rows]
    coordinates = shells[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    kept = np.bitwise_count(dominators & _dominators(coordinates.round(12))).sum()
    share = float(kept / counts.sum()) if counts.any() else 1.0
    return Projection("Shell plot", coordinates, {"dominance_kept": share}, shells)


def _dominators(points: Floats) -> _Dominators:
    size = len(points)
    no_worse = np.tile(_packed(np.ones(size, dtype=bool)), (size, 1))
    for values in points.T:
        no_worse &= _with_level_up_to(np.unique(values, return_inverse=True)[1], cumulative=True)
    copies = np.unique(row_keys(points + 0.0), return_inverse=True)[1]  # Adding turns -0 into 0.
    return no_worse & ~_with_level_up_to(copies, cumulative=False)


def _with_level_up_to(levels: Ints, *, cumulative: bool) -> _Dominators:
    """For each member, the set of members at its level or, if cumulative, at or below it."""
    members = np.arange(len(levels))
    table = np.zeros((levels.max() + 1, -(-len(levels) // 64) * 8), dtype=np.uint8)
    bits = (128 >> members % 8).astype(np.uint8)
    np.add.at(table.ravel(), levels * table.shape[1] + members // 8, bits)
    words = table.view(np.uint64)
    for below, level in pairwise(words if cumulative else ()):
        level |= below
    return words[levels]


def _packed(members: Bools) -> _Dominators:
    return np.packbits(np.pad(members, (0, -len(members) % 64))).view(np.uint64)


def _peel(dominators: _Dominators) -> Ints:
    shells = np.zeros(len(dominators), dtype=np.int64)
    shell = 0
    while (left := np.flatnonzero(shells == 0)).size:
        shell += 1
        beaten = (dominators[left] & _packed(shells == 0)).any(axis=1)
        shells[left[~beaten]] = shell
    return shells


def _spread(points: Floats, first: Ints, anchors: Ints) -> Floats:
    """Order the first shell by its Fiedler vector, and space it by distance along that order."""
    if not np.ptp(points[first], axis=0).any():
        return np.full(len(first), np.pi / 4)
    likeness = 1 - dominance_distances(points, first, first[anchors])
    among = likeness[anchors]
    # Adding a constant lifts the flat eigenvector past all others, even if the graph is split.
    values, vectors = np.linalg.eigh(np.diag(among.sum(axis=1)) - among + 2)
    fiedler = signed(vectors[:, :1])[:, 0]
    # The eigenvector's own equation extends it to the members outside the sample.
    position = likeness @ fiedler / np.maximum(likeness.sum(axis=1) - values[0], 1e-9)
    position[anchors] = fiedler
    order = np.argsort(position, kind="stable")
    steps = np.linalg.norm(np.diff(points[first[order]], axis=0), axis=1)
    angles = np.zeros(len(first))
    angles[order[1:]] = np.cumsum(steps) / steps.sum() * np.pi / 2
    return angles
