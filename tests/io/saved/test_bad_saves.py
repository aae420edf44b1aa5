"""A damaged rule or front is refused when it is loaded, or else it works.

Set FUZZ_ROUNDS for a longer run.
"""

import copy
import json
import os
import random
from contextlib import suppress

import numpy as np
import pytest

import rocfront
from rocfront import InputError
from tests.io.saved_files import FRONTS, ROWS, RULES, edited_front

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
ODD = [None, True, 0, 1, 2, -1, 0.5, 99, 10**30, "", "x", "\ud800", [], {}, [0], [[]], ["cat"]]


def places(value):
    """List each (container, key) within JSON. Of a long list, only the ends."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else {0, len(value) - 1} if value else ():
            yield value, key
            yield from places(value[key])


def damage_json(record, rng):
    spots = list(places(record))
    (parent, key), (other, other_key) = rng.choice(spots), rng.choice(spots)
    action = rng.random()
    if action < 0.2:
        del parent[key]
    else:
        parent[key] = copy.deepcopy(other[other_key] if action < 0.4 else rng.choice(ODD))


def damage_array(arrays, rng):
    name = rng.choice(sorted(arrays))
    array, changed = arrays[name], arrays[name].astype(float)
    changed.flat[rng.randrange(array.size)] = rng.choice([0, -1, 0.5, 1e9, np.nan])
    arrays[name] = rng.choice(
        [changed, changed, array[1:], array[:0], array.T, array[0], 0 * array, array.astype(str)]
    )


def damage_bytes(content, rng):
    at = rng.randrange(len(content))
    return content[:at] + rng.randbytes(rng.randint(0, 2)) + content[at + rng.randint(0, 2) :]


def use_rule(rule):
    assert rule.describe()
    # Its columns or classes may now be others than those of the rows.
    with suppress(InputError):
        rows = ROWS[[name for name in rule.model.columns if name in ROWS]]
        assert len(rule.predict(rows)) == len(ROWS)
        rule.evaluate(np.resize(np.array(rule.classes, dtype=object), len(ROWS)), rows)


@pytest.mark.parametrize("path", RULES, ids=lambda path: path.stem)
def test_a_damaged_rule(path, tmp_path):
    rng, file = random.Random(0), tmp_path / "damaged"
    for _ in range(ROUNDS):
        record = json.loads(path.read_bytes())
        damage_json(record, rng)
        content = json.dumps(record).encode()
        file.write_bytes(content if rng.random() < 0.8 else damage_bytes(path.read_bytes(), rng))
        try:
            rule = rocfront.load(file)
        except InputError:
            continue
        use_rule(rule)
        rule.save(file)


@pytest.mark.parametrize("path", FRONTS, ids=lambda path: path.stem)
def test_a_damaged_front(path, tmp_path):
    rng, file = random.Random(0), tmp_path / "damaged"

    def damage(header, arrays):
        return damage_json(header, rng) if rng.random() < 0.6 else damage_array(arrays, rng)

    for _ in range(ROUNDS):
        is_edit = rng.random() < 0.8
        file.write_bytes(
            edited_front(path, damage) if is_edit else damage_bytes(path.read_bytes(), rng)
        )
        try:
            front = rocfront.load(file)
        except InputError:
            continue
        assert all(0 <= float(cost) <= 1 for cost in (front.aec, *front.baselines.values()))
        front.pick()
        if front.rules is not None:
            use_rule(rng.choice(list(front)))
        front.save(file)
