"""What `monitor` promises, against known truth, against QuaPy, and in memory.

Run as ``python -m benchmarks.monitoring promises``, ``... peer DATA`` or ``... memory``.
``DATA/scores`` holds real models' scores.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from scipy.special import softmax

import rocfront
from rocfront.evidence.mix_fit import fit_mix
from rocfront.evidence.reference import Reference
from rocfront.problem.classes import Classes
from rocfront.problem.rows import Rows

# The classes' shares, the labelled rows, and the distance between the classes' centres.
WORLDS = [
    ([0.5, 0.5], 1500, 2.4),
    ([0.9, 0.1], 1500, 2.4),
    ([0.98, 0.02], 1500, 2.4),
    ([0.7, 0.3], 300, 1.0),
    ([0.6, 0.25, 0.15], 1500, 2.4),
    ([0.6, 0.25, 0.15], 200, 2.4),
    ([0.1] * 10, 1500, 2.4),
]
POPULATION = 40_000


def scored(y, size, apart, rng, priors=None):
    """Score unit Gaussians: exactly for some priors, or else overconfidently and with a bias."""
    logits = 2.4 / 2**0.5 * rng.normal(apart / 2**0.5 * np.eye(size)[y])
    if priors is None:
        return softmax(1.5 * logits + np.linspace(0, 1, size), axis=1)
    return softmax(logits + np.log(priors), axis=1)


def one_world(shares, n_labelled, apart, trials, rng):
    """Treat a pool of rows as the population, so that a million new ones are one draw of bins."""
    size, outcomes, power = len(shares), {1_000: [], 1_000_000: []}, []
    classes = Classes.of(None, range(size))
    pools = np.array(
        [scored(np.full(POPULATION // size, k), size, apart, rng) for k in range(size)]
    )
    for _ in range(trials):
        y = np.append(np.arange(size), rng.choice(size, n_labelled - size, p=shares))
        scores = pools[y, rng.integers(pools.shape[1], size=n_labelled)]
        reference = Reference.of(Rows(classes, y, scores), scores)
        bins = np.array([reference.count(pool) for pool in pools]) / pools.shape[1]
        for n_new, found in outcomes.items():
            mix = rng.dirichlet(np.ones(size))
            fit = fit_mix(reference.counts, rng.multinomial(n_new, mix @ bins) * 1.0)
            lower, upper = fit.interval(0.95)
            found.append([np.mean((lower <= mix) & (mix <= upper)), fit.drifted(0.95)])
        changed = scored(rng.choice(size, 3000, p=shares), size, apart * 1.7 / 2.4, rng)
        power.append(fit_mix(reference.counts, reference.count(changed) * 1.0).drifted(0.95))
    figures = {
        f"{name}, {n_new:,}": value
        for n_new, found in outcomes.items()
        for name, value in zip(("covered", "false drift"), np.mean(found, axis=0), strict=True)
    }
    world = {"classes": size, "rarest": min(shares), "labelled": n_labelled, "apart": apart}
    return world | figures | {"drift found": np.mean(power)}


def promises(arguments):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(one_world(*world, arguments.trials or 600, rng) for world in WORLDS)
    print(table.round(3).to_string(index=False))


def tables(data, rng):
    for path in sorted(data.glob("scores/*.npz")):
        with np.load(path) as file:
            scores = file["scores"].astype(float)
            yield (
                path.stem,
                file["labels"],
                scores if scores.min() >= 0 else softmax(scores, axis=1),
            )
    credit = pd.read_csv(data / "scores/credit.csv.gz")
    jobs = pd.read_parquet(data / "scores/employment_MA.parquet")
    for name, y, score in (
        ("credit", credit.truth == "bad", credit.prob_bad),
        ("employment", jobs.employed, jobs.predicted_probability),
    ):
        yield name, y.to_numpy(int), np.column_stack([1 - score, score])
    for shares in ([0.5, 0.5], [0.6, 0.25, 0.15]):
        y = rng.choice(len(shares), 200_000, p=shares)
        yield f"exact Gaussians, {len(shares)}", y, scored(y, len(shares), 2.4, rng, shares)
        yield f"biased Gaussians, {len(shares)}", y, scored(y, len(shares), 2.4, rng)


def peer(arguments):
    """Label up to 3,000 rows, and thin the others to a random mix, without repeating any."""
    from quapy.method.aggregative import EMQ

    rng, lines = np.random.default_rng(0), []
    for name, y, scores in tables(arguments.data, rng):
        size, found = scores.shape[1], []
        for _ in range(max(3, (arguments.trials or 80) // size)):
            labelled, others = np.split(rng.permutation(len(y)), [min(3000, len(y) // 2)])
            rule = rocfront.pick(y[labelled], scores[labelled], independent=True, n_jobs=1).rule
            trained = np.bincount(y[labelled]) / len(labelled)
            for _ in range(4):
                kept = rng.uniform(0.05, 1, size)[y[others]]
                new = others[rng.random(len(others)) < kept / kept.max()][:3000]
                mix, result = (
                    np.bincount(y[new], minlength=size) / len(new),
                    rule.monitor(scores[new]),
                )
                estimates = [*result.priors.values()], EMQ.EM(trained, scores[new])[0]
                errors = [np.abs(estimate - mix).sum() / 2 for estimate in estimates]
                bounds = [*result.priors_lower.values()], [*result.priors_upper.values()]
                found.append(
                    [*errors, np.mean((bounds[0] <= mix) & (mix <= bounds[1])), result.drift]
                )
        columns = ("rocfront", "EMQ", "covered", "false drift")
        lines.append({"table": name, **dict(zip(columns, np.mean(found, axis=0), strict=True))})
    table = pd.DataFrame(lines).assign(ratio=lambda each: each.rocfront / each.EMQ)
    print(
        "Mean total variation from the true mix:", table.round(4).to_string(index=False), sep="\n"
    )


def memory(arguments):
    rng, names = np.random.default_rng(0), ["a", "b", "c"]

    def draw(n_rows):
        y = rng.choice(3, n_rows, p=[0.6, 0.25, 0.15])
        return np.array(names)[y], pd.DataFrame(scored(y, 3, 2.4, rng).round(6), columns=names)

    with tempfile.TemporaryDirectory() as folder:
        rule, rows = Path(folder, "rule.json"), Path(folder, "new.csv")
        rocfront.pick(*draw(3000), refer=0.3, independent=True).rule.save(rule)
        with csv.CSVWriter(rows, pa.schema(dict.fromkeys(names, pa.float64()))) as writer:
            for _ in range(100):
                writer.write(pa.table(draw(100_000)[1]))
        for words in (["monitor"], ["apply", "--out", Path(folder, "decided.csv")]):
            command = [sys.executable, "-m", "rocfront", *words, rule, rows, "--quiet"]
            _, status, used = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
            assert status == 0
            seconds = used.ru_utime + used.ru_stime
            print(f"{words[0]}, 10M rows: {used.ru_maxrss / 1e6:.2f} GB, {seconds:.1f} s of CPU")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["promises", "peer", "memory"])
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--trials", type=int)
    options = parser.parse_args()
    warnings.simplefilter("ignore", rocfront.RocfrontWarning)
    {"promises": promises, "peer": peer, "memory": memory}[options.part](options)
