"""A certified rule for actions and amounts, against the best that any rule could do.

Run as ``python -m benchmarks.money``. The classes are three Gaussians, the scores overconfident,
and the amounts log-normal. The best rule knows the true probabilities, and needs no margin.
"""

import argparse

import numpy as np
from scipy.optimize import brentq
from scipy.special import softmax

import rocfront
from benchmarks.worlds import THREE, World

ACTIONS, MOST_REVIEWED = ["approve", "limit", "review", "decline"], 0.05
FIXED = np.tile([0.0, 5, 40, 0], (3, 1))
PER_AMOUNT = np.array([[0, 0.03, 0, 0.08], [0.15, 0.05, 0, 0.06], [0.75, 0.35, 0, 0]])
GAP = 2.0


def draw(rows, rng):
    y, scores, _ = World(rows, THREE, (GAP,)).draw(rng)
    return y, scores, rng.lognormal(7, 1, rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20)
    _, fresh, amounts = draw(400_000, np.random.default_rng(10**6))
    truth = softmax(GAP * np.log(fresh) / 2.5 + np.log(THREE), axis=1)
    risks = truth @ FIXED + amounts[:, np.newaxis] * (truth @ PER_AMOUNT)

    def cheapest(price):
        return (risks + price * np.equal(ACTIONS, "review")).argmin(axis=1)

    def figures(decided):
        return risks[np.arange(len(risks)), decided].mean(), np.mean(decided == 2)

    best, _ = figures(cheapest(brentq(lambda p: figures(cheapest(p))[1] - MOST_REVIEWED, 0, 1e5)))
    found = []
    for seed in range(parser.parse_args().trials):
        y, scores, amount = draw(20_000, np.random.default_rng(seed))
        money = {"costs": FIXED, "costs_per_amount": PER_AMOUNT, "amount": amount}
        choice = rocfront.pick(
            y, scores, actions=ACTIONS, max_share={"review": MOST_REVIEWED}, **money
        )
        assert choice.certified
        decided = choice.rule.predict(fresh, amount=amounts)
        found.append(figures((decided[:, np.newaxis] == np.array(ACTIONS)).argmax(axis=1)))
    costs, shares = np.transpose(found)
    print(f"Cost / best: mean {costs.mean() / best:.4f}, worst {costs.max() / best:.4f}")
    print(f"Reviewed: mean {shares.mean():.2%}, most {shares.max():.2%}")


if __name__ == "__main__":
    main()
