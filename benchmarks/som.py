"""The self-organising map's errors and time, beside MiniSom's.

Run as ``python -m benchmarks.som``.
"""

import time
from functools import partial

import numpy as np
from minisom import MiniSom

from benchmarks.explorer import front_of
from rocfront.projections import som


def ours(points, **settings):
    trained = som(points, **settings)
    return trained.weights, trained.positions


def minisom(points, sigma, train):
    peer = MiniSom(10, 10, points.shape[1], sigma=sigma, topology="hexagonal", random_seed=0)
    peer.pca_weights_init(points)
    train(peer, points)
    return peer.get_weights().reshape(100, -1), np.reshape(
        peer.get_euclidean_coordinates(), (2, -1)
    ).T


def online(peer, points):
    peer.train(points, 5, use_epochs=True, random_order=True)


def batch(peer, points):
    peer.train_batch_offline(points, 10)


MAPS = {
    "rocfront": ours,
    "rocfront, sigma 2.5 to 1, 50 epochs": partial(ours, epochs=50, sigma=(2.5, 1)),
    "MiniSom, sigma 1 (its default), 5 epochs": partial(minisom, sigma=1, train=online),
    "MiniSom, sigma 2.5, 5 epochs": partial(minisom, sigma=2.5, train=online),
    "MiniSom, batch, sigma 1, 10 epochs": partial(minisom, sigma=1, train=batch),
}


def errors(points, weights, positions):
    """Return the mean distance to the nearest unit, and how often the next is no neighbour."""
    distances = np.linalg.norm(points[:, None] - weights, axis=2)
    first, second = positions[np.argsort(distances, axis=1)[:, :2].T]
    return distances.min(axis=1).mean(), (np.linalg.norm(first - second, axis=1) > 1.2).mean()


def main():
    for n_classes in (3, 4):
        points = front_of(n_classes).selection.errors
        print(f"{n_classes} classes, {len(points):,} members, 10 x 10 hexagons")
        for name, train in MAPS.items():
            start = time.perf_counter()
            weights, positions = train(points)
            seconds = time.perf_counter() - start
            gap, torn = errors(points, weights, positions)
            print(f"  {name:42} quantisation {gap:.4f}, topographic {torn:.0%}, {seconds:.2f} s")


if __name__ == "__main__":
    main()
