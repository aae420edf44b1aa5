"""The steps of the optimiser after MSOPS-II: vary, choose targets, score, rank."""

import numpy as np

from rocfront.kernels.compiled import kernel, subroutine
from rocfront.kernels.lanes import (
    LANES,
    Tiles,
    empty_tiles,
    fill,
    if_less,
    load,
    multiply_add,
    store,
    total,
)
from rocfront.problem.types import Bools, Floats

# A mutation's scale is the box's width times ten to a power drawn from this range.
_LEAST_POWER, _MOST_POWER = -3.0, -0.5
# Shares of children: that start from the archive; that take genes from a near member instead of a
# differential step; and, of those with a mutated gene, that get another.
_FROM_ARCHIVE, _RECOMBINED, _MUTATED_AGAIN = 0.2, 0.5, 0.6
# Directions whose cosine is this close to 1 are one direction.
_SAME_DIRECTION = 1 - 1e-12


@subroutine
def _near_member(distances: Tiles, size: int, n_near: int, rng: np.random.Generator) -> int:
    """Draw one of the nearest members. Drawing until one is near enough is faster than sorting."""
    flat = distances.reshape(-1)
    while True:
        member = int(rng.random() * size)
        distance, counts = flat[member], fill(0.0)
        for tile in range(len(distances)):
            counts = counts + if_less(load(distances, (tile,)), distance, 1.0, 0.0)
        nearer = int(total(counts))
        if nearer < n_near:
            # Of members that are equally near, the earlier come first.
            for other in range(member):
                nearer += flat[other] == distance
            if nearer < n_near:
                return member


@kernel
def vary(
    population: Floats,
    archive: Floats,
    lower: Floats,
    upper: Floats,
    n_near: int,
    crossover_rate: float,
    mutation_rate: float,
    rng: np.random.Generator,
) -> Floats:
    """Make a child for each member: cross it with near members, then mutate it.

    A crossed gene is either a near member's, or moves by part of the difference between two.
    """
    size, n_genes = population.shape
    n_tiles = (size + LANES - 1) // LANES
    scale, scaled_base = np.empty(n_genes), np.empty(n_genes, np.float32)
    scaled, distances = empty_tiles((n_tiles, n_genes)), empty_tiles((n_tiles,))
    for gene in range(n_genes):
        scale[gene] = 1 / (upper[gene] - lower[gene]) if upper[gene] > lower[gene] else 0.0
        for member in range(n_tiles * LANES):
            value = (population[member, gene] - lower[gene]) * scale[gene] if member < size else 0.0
            scaled[member // LANES, gene, member % LANES] = value
    flat = distances.reshape(-1)
    children = np.empty((size, n_genes))
    for member in range(size):
        from_archive = rng.random() < _FROM_ARCHIVE
        base = archive[int(rng.random() * len(archive))] if from_archive else population[member]
        for gene in range(n_genes):
            scaled_base[gene] = (base[gene] - lower[gene]) * scale[gene]
        for tile in range(n_tiles):
            squares = fill(0.0)
            for gene in range(n_genes):
                gap = load(scaled, (tile, gene)) - scaled_base[gene]
                squares = multiply_add(gap, gap, squares)
            # Copies of the base come last.
            store(distances, (tile,), if_less(0.0, squares, squares, np.inf))
        flat[size:] = np.inf
        a = b = _near_member(distances, size, n_near, rng)
        while b == a:
            b = _near_member(distances, size, n_near, rng)
        factor, forced = rng.random(), int(rng.random() * n_genes)
        recombined, random_bits = rng.random() < _RECOMBINED, 0
        for gene in range(n_genes):
            # One draw holds a byte for each of six genes.
            random_bits = random_bits >> 8 if gene % 6 else int(rng.random() * 2**48)
            crossed = ((random_bits & 255) < 256 * crossover_rate) | (gene == forced)
            stepped = base[gene] + factor * (population[a, gene] - population[b, gene])
            offered = population[a, gene] if recombined else stepped
            children[member, gene] = offered if crossed else base[gene]
        chance = mutation_rate
        while rng.random() < chance:
            chance = _MUTATED_AGAIN
            gene = int(rng.random() * n_genes)
            power = _LEAST_POWER + (_MOST_POWER - _LEAST_POWER) * rng.random()
            step = (upper[gene] - lower[gene]) * 10.0**power * rng.standard_normal()
            children[member, gene] += step
        for gene in range(n_genes):
            children[member, gene] = min(max(children[member, gene], lower[gene]), upper[gene])
    return children


@kernel
def spread_targets(points: Floats, n_first: int, n_targets: int) -> Floats:
    """Choose directions of points: the first few, then always the farthest from those chosen."""
    size, n_objectives = points.shape
    directions = np.empty((n_objectives, size))
    for point in range(size):
        squares = 0.0
        for axis in range(n_objectives):
            squares += points[point, axis] ** 2
        for axis in range(n_objectives):
            directions[axis, point] = points[point, axis] / np.sqrt(squares)
    targets = np.empty((n_targets, n_objectives))
    closest, cosines = np.full(size, -1.0), np.empty(size)
    found, farthest = 0, 0
    for step in range(n_first + n_targets):
        chosen = step if step < n_first else farthest
        if found == n_targets or closest[chosen] > _SAME_DIRECTION:
            continue
        cosines[:] = 0.0
        for axis in range(n_objectives):
            targets[found, axis] = component = directions[axis, chosen]
            for point in range(size):
                cosines[point] += component * directions[axis, point]
        found += 1
        least = np.inf
        for point in range(size):
            closest[point] = max(closest[point], cosines[point])
            if closest[point] < least:
                least, farthest = closest[point], point
    return targets[:found]


@kernel
def first_of_their_kind(points: Floats) -> Bools:
    """Mark the points that repeat no earlier one."""
    size, n_objectives = points.shape
    first = np.ones(size, np.bool_)
    for point in range(size):
        for earlier in range(point):
            if points[earlier, 0] == points[point, 0]:
                axis = 1
                while axis < n_objectives and points[earlier, axis] == points[point, axis]:
                    axis += 1
                if axis == n_objectives:
                    first[point] = False
                    break
    return first


@kernel
def fitness(points: Floats, targets: Floats, weighted_sum: bool) -> Floats:
    """Score distinct points on each target, relative to their best rival, and keep the best score.

    A target scores a point by ``max(point / target)``, or by ``point @ target`` for a weighted sum.
    """
    size, n_objectives = points.shape
    if size == 1:
        return np.zeros(1)
    columns = points.T.copy()
    best, scores = np.full(size, np.inf), np.empty(size)
    for target in range(len(targets)):
        scores[:] = 0.0 if weighted_sum else -np.inf
        for axis in range(n_objectives):
            if weighted_sum:
                weight = targets[target, axis]
                for point in range(size):
                    scores[point] += weight * columns[axis, point]
            else:
                weight = 1 / targets[target, axis]
                for point in range(size):
                    scores[point] = max(scores[point], weight * columns[axis, point])
        least, second, winner = np.inf, np.inf, 0
        for point in range(size):
            if scores[point] < least:
                least, second, winner = scores[point], least, point
            elif scores[point] < second:
                second = scores[point]
        for point in range(size):
            best[point] = min(best[point], scores[point] / least)
        best[winner] = min(best[winner], least / second)
    return best


@kernel
def select(
    children: Floats,
    parents: Floats,
    pool: Floats,
    origin: Floats,
    span: Floats,
    targets: Floats,
    weighted_sum: bool,
) -> tuple[Floats, Floats]:
    """Return the genomes and objectives of the fittest, as many as there are parents.

    ``pool`` holds the children's objectives and then the parents'; ``origin`` and ``span`` scale
    them. A repeat of an earlier point ranks last, so a child displaces its equal.
    """
    is_first, n_objectives = first_of_their_kind(pool), pool.shape[1]
    scaled, distinct, size = np.empty(pool.shape), np.empty(len(pool), np.int64), 0
    for point in range(len(pool)):
        for axis in range(n_objectives):
            scaled[size, axis] = (pool[point, axis] - origin[axis]) / span[axis]
        distinct[size] = point
        size += is_first[point]
    scores, found = np.full(len(pool), np.inf), fitness(scaled[:size], targets, weighted_sum)
    for point in range(size):
        scores[distinct[point]] = found[point]
    genomes, objectives = np.empty(parents.shape), np.empty((len(parents), n_objectives))
    for point in range(len(pool)):
        # Counting is a stable sort without branches.
        rank = 0
        for other in range(len(pool)):
            rank += (scores[other] < scores[point]) | (
                (scores[other] == scores[point]) & (other < point)
            )
        if rank < len(parents):
            genome = children[point] if point < len(children) else parents[point - len(children)]
            for gene in range(len(genome)):
                genomes[rank, gene] = genome[gene]
            for axis in range(n_objectives):
                objectives[rank, axis] = pool[point, axis]
    return genomes, objectives
