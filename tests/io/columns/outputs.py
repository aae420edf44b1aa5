"""One model's output, laid out as different tools do."""

import json

import numpy as np
import pandas as pd
from scipy.special import softmax


class Output:
    """Labels and calibrated probabilities, with the columns that tools write beside them."""

    def __init__(self, names, seed=0, rows=240, first_share=0.5):
        rng = np.random.default_rng(seed)
        self.names, size = np.array(names), len(names)
        prior = np.array([first_share, *[(1 - first_share) / (size - 1)] * (size - 1)])
        self.y = rng.choice(size, rows, p=prior)
        z = rng.standard_normal((rows, size)) + 1.2 * np.eye(size)[self.y]
        self.logits = 1.2 * z + np.log(prior)
        self.p = softmax(self.logits, axis=1)
        self.id, self.truth = np.arange(rows) + 100, self.names[self.y]
        self.order = np.argsort(-self.p, axis=1)
        self.call, self.confidence = self.names[self.order[:, 0]], self.p.max(axis=1)
        self.score, self.own = self.p[:, -1], self.p[np.arange(rows), self.y]
        self.age = rng.integers(20, 80, rows)
        # A feature that the model leans on, spelt like the classes.
        self.member = self.names[(rng.random(rows) < 0.7 + 0.25 * self.score).astype(int)]
        self.ranked = np.take_along_axis(self.p, self.order, axis=1)
        self.pairs = [
            list(zip(names.tolist(), scores.tolist(), strict=True))
            for names, scores in zip(self.names[self.order], self.ranked, strict=True)
        ]

    def at(self, threshold):
        return self.names[(self.score > threshold).astype(int)]

    def confidence_at(self, threshold):
        return np.where(self.score > threshold, self.score, 1 - self.score)

    def each(self, pattern, values=None, keys=None):
        values, keys = self.p if values is None else values, self.names if keys is None else keys
        return {pattern.format(key): part for key, part in zip(keys, values.T, strict=True)}

    def one_hot(self, pattern):
        return self.each(pattern, np.eye(len(self.names), dtype=int)[self.y])

    def long(self, by_class=False):
        wide = pd.DataFrame({"id": self.id, "truth": self.truth, **self.each("{}")})
        long = wide.melt(["id", "truth"], var_name="class", value_name="prob")
        return long if by_class else long.sort_values(["id", "prob"])


def save(columns, path):
    """Write CSV, or JSON Lines if the name says so."""
    frame = pd.DataFrame(columns)
    if str(path).endswith(".jsonl"):
        path.write_text("".join(f"{json.dumps(row)}\n" for row in frame.to_dict("records")))
    else:
        frame.to_csv(path, index=False)
    return path
