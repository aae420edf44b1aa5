"""Distances, samples and principal axes, which all the projections need."""

import numpy as np

from rocfront.data.errors import InputError
from rocfront.data.types import Floats, Ints


def squared_distances(points: Floats, others: Floats) -> Floats:
    """Return the squared Euclidean distance from each of ``points`` to each of ``others``."""
    squared = points @ (-2 * others.T)
    squared += np.einsum("ij,ij->i", points, points)[:, None]
    squared += np.einsum("ij,ij->i", others, others)
    return np.maximum(squared, 0, out=squared)


def distances(points: Floats) -> Floats:
    """Return the Euclidean distances between all pairs of points."""
    centred = points - points.mean(axis=0)
    squared = squared_distances(centred, centred)
    # Rounding leaves copies of a point a little apart.
    squared[squared < 1e-14 * squared.max()] = 0
    return np.sqrt(squared, out=squared)


def nearest(points: Floats, others: Floats) -> Ints:
    """Return, for each point, the index of the nearest of ``others``."""
    # A column of ones folds the offsets into the product, which spares a pass over its result.
    offsets = np.einsum("ij,ij->i", others, others)
    scores: Floats = np.c_[points, np.ones(len(points))] @ np.c_[-2 * others, offsets].T
    return np.asarray(scores.argmin(axis=1))


def sample(size: int, most: int, seed: int) -> Ints:
    """Return at most ``most`` of the indices below ``size``, in order."""
    if most < 1:
        raise InputError(f"The sample size is {most}. Give 1 or more.")
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(seed).choice(size, most, replace=False))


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


def k_means(points: Floats, count: int, seed: int, steps: int = 15) -> Floats:
    """Return at most ``count`` distinct cluster centres, by Lloyd's method."""
    distinct = np.unique(points, axis=0)
    centres = distinct[sample(len(distinct), count, seed)]
    for _ in range(steps):
        members = nearest(points, centres) == np.arange(len(centres))[:, None]
        sizes = members.sum(axis=1, keepdims=True)
        centres = np.where(sizes > 0, members @ points / np.maximum(sizes, 1), centres)
    return centres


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
