import numpy as np
import pandas as pd
import pytest

from rocfront.studies.winners import contest, winners, winners_in_words
from tests.studies.test_summary import results


@pytest.mark.parametrize(
    ("leads", "words"),
    [
        ({4: 1}, "mo wins, perhaps by chance"),
        ({4: 0}, "the best methods tie"),
        ({2: -1, 4: -1, 8: 1}, "so wins in 2 of 3 settings, beyond chance in none; mo wins in 1"),
    ],
)
def test_the_winner_is_that_of_the_test_rows(leads, words):
    (sentence,) = winners_in_words(winners(results("set", leads)))
    assert sentence.startswith(f"set (dob-scv splits): {words}")


def test_a_win_is_beyond_chance_only_against_every_rival():
    table = results("set", {4: 1})
    table.loc[table["method"] == "so", "test_aec"] += 0.02
    assert winners(table).iloc[0]["verdict"] == "beyond chance"
    yardstick = table.query("method == 'so'").assign(method="logistic", size=0, test_aec=0.2)
    row = winners(pd.concat([table, yardstick])).iloc[0]
    assert row[["verdict", "runner-up", "clearly_beats"]].tolist() == [
        "may be chance",
        "logistic",
        "so",
    ]


@pytest.mark.parametrize("methods", [2, 4])
def test_of_equal_methods_one_wins_beyond_chance_no_more_often_than_stated(methods):
    """Splits share rows, so half of each cost's variance is common to all splits."""
    rng = np.random.default_rng(0)
    costs = rng.normal(size=(2_000, 10, methods)) + rng.normal(size=(2_000, 1, methods))
    assert np.mean([contest(trial, test_to_train=1).is_clear for trial in costs]) < 0.065
