"""Distances, samples and principal axes, which all the projections need."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from rocfront.problem.errors import InputError
from rocfront.problem.types import Floats, Ints

_Kind = TypeVar("_Kind", bound=np.generic)

_ROWS_AT_ONCE = 256
_K_MEANS_STEPS = 50


def in_blocks(work: Callable[[Floats], NDArray[_Kind]], points: Floats) -> NDArray[_Kind]:
    """Apply ``work`` to a few rows at a time, so that its large arrays stay in the cache."""
    starts = range(0, len(points), _ROWS_AT_ONCE)
    return np.concatenate([work(points[start : start + _ROWS_AT_ONCE]) for start in starts])


def squared_distances(points: Floats, others: Floats) -> Floats:
    """Return the squared Euclidean distance from each of ``points`` to each of ``others``."""
    # One product of longer rows spares two passes over its result.
    own, theirs = (np.einsum("ij,ij->i", each, each)[:, None] for each in (points, others))
    left = np.concatenate([points, own, np.ones_like(own)], axis=1)
    squared = left @ np.concatenate([-2 * others, np.ones_like(theirs), theirs], axis=1).T
    return np.maximum(squared, 0, out=squared)


def distances(points: Floats) -> Floats:
    """Return the Euclidean distances between all pairs of points."""
    centred = points - points.mean(axis=0)
    squared = squared_distances(centred, centred)
    # What is left between copies of a point is rounding.
    return np.sqrt(np.where(squared > 1e-14 * squared.max(), squared, 0))


def nearest(points: Floats, others: Floats) -> Ints:
    """Return, for each point, the index of the nearest of ``others``."""
    # A column of ones folds the offsets into the product, which spares a pass over its result.
    weights = np.vstack([-2 * others.T, np.einsum("ij,ij->i", others, others)])
    return in_blocks(
        lambda rows: (rows @ weights).argmin(axis=1), np.c_[points, np.ones(len(points))]
    )


def sample(size: int, most: int, seed: int) -> Ints:
    """Return at most ``most`` of the indices below ``size``, in order."""
    if most < 1:
        raise InputError(f"The sample size is {most}. Give 1 or more.")
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(seed).choice(size, most, replace=False))


def rank(points: Floats) -> int:
    """Count the independent directions in which the points differ."""
    return int(np.linalg.matrix_rank(points - points[0], rtol=1e-9))


def principal_axes(centred: Floats, count: int) -> tuple[Floats, Floats]:
    """Return the top variances and their axes (as columns), padded with zeros to ``count``."""
    return top_eigenpairs(centred.T @ centred / len(centred), count)


def top_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    """Return the largest positive eigenvalues and their vectors, padded with zeros."""
    values, vectors = np.linalg.eigh(matrix)
    real = np.flatnonzero(values > 1e-12 * max(values[-1], 1e-300))[::-1][:count]
    return padded(values[real], count), padded(signed(vectors[:, real]), count)


def signed(vectors: Floats) -> Floats:
    """Turn each column so that its largest entry is positive, which makes results repeatable."""
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    return np.where(largest < 0, -vectors, vectors)


def padded(values: Floats, count: int) -> Floats:
    """Widen the last axis to ``count`` with zeros."""
    return np.pad(values, [(0, 0)] * (values.ndim - 1) + [(0, count - values.shape[-1])])


def k_means(points: Floats, count: int, seed: int) -> Floats:
    """Return at most ``count`` cluster centres."""
    distinct = np.unique(points, axis=0)
    centres = distinct[sample(len(distinct), count, seed)]
    for _ in range(_K_MEANS_STEPS):
        owners = nearest(points, centres)
        belongs = np.equal.outer(np.unique(owners), owners)
        centres, previous = belongs @ points / belongs.sum(axis=1, keepdims=True), centres
        if np.array_equal(centres, previous):
            break
    return np.asarray(centres)


def softmax(scores: Floats) -> tuple[Floats, Floats]:
    """Turn each row of log scores into shares; also return the log of each row's total."""
    peak = scores.max(axis=1, keepdims=True)
    # The floor keeps clear of subnormal numbers, which are many times slower.
    shares = np.exp(np.maximum(scores - peak, -200.0))
    totals = shares.sum(axis=1, keepdims=True)
    shares /= totals
    return shares, (peak + np.log(totals))[:, 0]


def check_dimensions(dimensions: int) -> None:
    """Refuse a picture that is neither flat nor solid."""
    if dimensions not in (2, 3):
        raise InputError(f"A projection has 2 or 3 dimensions, not {dimensions!r}.")
