"""Keeping a set of points of which none dominates another."""

import numpy as np

from rocfront.kernels.compiled import kernel, subroutine
from rocfront.kernels.lanes import (
    LANES,
    Tiles,
    any_at_most,
    empty_tiles,
    fill,
    load,
    maximum,
    minimum,
    store,
)
from rocfront.problem.types import Floats


@kernel
def admit(
    keys: Tiles, objectives: Floats, genomes: Floats, size: int, points: Floats, offered: Floats
) -> tuple[int, int]:
    """Admit each point that no member dominates or equals, and drop the members it dominates.

    The first ``size`` rows of ``objectives`` and ``genomes`` are the members, and there must be
    room for all that are offered. ``keys[i // 32, :, i % 32]`` repeats the objectives of member i
    in float32, the precision of the comparison, and is infinite past the last member.

    Returns the new size and the number admitted.
    """
    n_objectives = objectives.shape[1]
    margins = empty_tiles((len(keys),))
    touched = np.empty(len(keys), np.int64)
    admitted = 0
    for index in range(len(points)):
        n_touched, covered = 0, False
        for tile in range((size + LANES - 1) // LANES):
            most, least = fill(-np.inf), fill(np.inf)
            for axis in range(n_objectives):
                gap = load(keys, (tile, axis)) - points[index, axis]
                most, least = maximum(most, gap), minimum(least, gap)
            if any_at_most(most, 0.0):
                covered = True
                break
            if any_at_most(0.0, least):
                store(margins, (n_touched,), least)
                touched[n_touched] = tile
                n_touched += 1
        if covered:
            continue
        # From the end, so that the last member, which fills each gap, is one that stays.
        for entry in range(n_touched - 1, -1, -1):
            for lane in range(LANES - 1, -1, -1):
                member = touched[entry] * LANES + lane
                if member < size and margins[entry, lane] >= 0:
                    size -= 1
                    _place(keys, objectives, genomes, member, objectives[size], genomes[size])
                    for axis in range(n_objectives):
                        keys[size // LANES, axis, size % LANES] = np.inf
        _place(keys, objectives, genomes, size, points[index], offered[index])
        size += 1
        admitted += 1
    return size, admitted


@subroutine
def _place(
    keys: Tiles, objectives: Floats, genomes: Floats, member: int, point: Floats, genome: Floats
) -> None:
    for axis in range(len(point)):
        keys[member // LANES, axis, member % LANES] = objectives[member, axis] = point[axis]
    for gene in range(len(genome)):
        genomes[member, gene] = genome[gene]


@kernel
def extremes(objectives: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each objective's least value, its greatest, and the first point with the least."""
    n_objectives = objectives.shape[1]
    least, most = np.full(n_objectives, np.inf), np.full(n_objectives, -np.inf)
    minimisers = np.empty((n_objectives, n_objectives))
    for member in range(len(objectives)):
        for axis in range(n_objectives):
            value = objectives[member, axis]
            most[axis] = max(most[axis], value)
            if value < least[axis]:
                least[axis] = value
                for other in range(n_objectives):
                    minimisers[axis, other] = objectives[member, other]
    return least, most, minimisers
