"""Loss matrices to try: fixed seeds, random draws, and mutations."""

import numpy as np

from rocfront.problem.types import Floats, Ints
from rocfront.rules.policies import constant_losses

# Natural-log units between a matrix's greatest and least entries, so that none underflows.
_WIDEST = 300.0


def seed_losses(shares: Floats) -> Floats:
    """Return the plain rules, and ramps that drive one rate, or one class's errors, to zero."""
    size = len(shares)
    equal = 1 - np.eye(size)
    balanced = equal / shares[:, None]
    true, called = np.indices((size, size))
    targets = [(true == k) & (called == j) for k in range(size) for j in range(size) if k != j]
    targets += [side == k for side in (true, called) for k in range(size)]
    factors = np.geomspace(2, 1e16, max(8, 600 // len(targets)))
    ramps = balanced * factors[:, None, None, None] ** np.array(targets)
    never = equal + 1e3 * np.eye(size)[:, None, :]
    seeds = (equal, balanced, constant_losses(size, size), never, ramps)
    return normalised(np.concatenate([np.reshape(part, (-1, size, size)) for part in seeds]))


def random_losses(shares: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Draw flat and lopsided costs, half of them on rates rather than on rows."""
    size = len(shares)
    losses = rng.standard_exponential((count, size, size))
    spread = rng.choice([0, 0, 0, 0, 1, 2, 4], size=(count, 1, 1))
    losses *= np.exp(spread * rng.standard_normal(losses.shape)) * (1 - np.eye(size))
    losses[: count // 2] /= shares[:, None]
    return with_fees(normalised(losses), 0.05, rng)


def mutated(parents: Floats, rng: np.random.Generator) -> Floats:
    """Scale some entries, or a whole row or column, of each matrix by random factors."""
    count, size, width = parents.shape
    step = 10 ** rng.uniform(-1.3, 0.3, (count, 1, 1))
    reach = rng.choice([2 / (size * width), 0.5, 1], size=(count, 1, 1))
    change = rng.standard_normal(parents.shape) * (rng.random(parents.shape) < reach)
    change += rng.standard_normal((count, size, 1)) * (rng.random((count, size, 1)) < 1 / size)
    change += rng.standard_normal((count, 1, width)) * (rng.random((count, 1, width)) < 0.5 / width)
    return normalised(parents * np.exp(step * change))


def with_fees(losses: Floats, share: float, rng: np.random.Generator) -> Floats:
    """Charge some matrices a fee for one decision, right or wrong.

    Without one, a row whose probability is exactly 1 could never be called another class.
    """
    charged = np.flatnonzero(rng.random(len(losses)) < share)
    decision = rng.integers(losses.shape[2], size=len(charged))
    result = losses.copy()
    result[charged, :, decision] += 10 ** rng.uniform(-3, 0.5, (len(charged), 1))
    return normalised(result)


def reordered(losses: Floats, order: Ints) -> Floats:
    """Take the classes of each matrix in the given order. A column for referral stays last."""
    columns = np.append(order, np.arange(len(order), losses.shape[-1]))
    return np.ascontiguousarray(losses[..., order, :][..., columns])


def normalised(losses: Floats) -> Floats:
    """Scale each matrix to a greatest entry of 1."""
    scaled = losses / losses.max(axis=(-2, -1), keepdims=True)
    return np.where(scaled > 0, np.maximum(scaled, np.exp(-_WIDEST)), 0.0)
