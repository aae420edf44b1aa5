"""Groups, weights and subgroups."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from benchmarks.certificates import MISSES, SITES
from benchmarks.worlds import ONE_TO_NINE, World
from rocfront import InfeasibleError, InputError, RocfrontWarning, Rule, pick, roc_front


def drawn(world, seed=0):
    return world.draw(np.random.default_rng(seed))


def test_a_certificate_for_groups_states_its_unit_bound_and_largest_group():
    y, scores, sides = drawn(World(600, sizes=ONE_TO_NINE))
    certificate = pick(y, scores, **sides, **MISSES).certificate
    assert (certificate.unit, certificate.bound, certificate.largest) == ("group", "betting", (9,))
    assert "more than 9 rows" in " ".join(certificate.assumptions)
    equal = pick(y, scores, **sides, **MISSES, equal_groups=True).certificate
    assert not equal.largest
    assert "counts the same" in " ".join(equal.assumptions)


def test_copies_within_a_group_add_no_evidence():
    y, scores, _ = drawn(World(300))
    rule, copies = pick(y, scores).rule, np.repeat(np.arange(300), 10)
    once, tenfold = (
        rule.evaluate(y, scores),
        rule.evaluate(y[copies], scores[copies], groups=copies),
    )
    assert tenfold.upper == pytest.approx(once.upper)
    assert tenfold.expected_cost_error == pytest.approx(once.expected_cost_error)


def test_scaling_the_weights_changes_no_rule_and_no_interval():
    y, scores, sides = drawn(World(2_000, gaps=(2, 2), chances=(0.5, 0.5), weights=(1, 5)))
    small, large = (
        pick(y, scores, **MISSES, sample_weight=sides["sample_weight"] * k) for k in (1, 1024)
    )
    assert small.certificate.unit == "weighted row"
    assert large.upper == pytest.approx(small.upper)
    assert (large.rule.predict(scores) == small.rule.predict(scores)).all()


def test_a_rule_picked_with_weights_is_not_quietly_measured_without():
    y, scores, sides = drawn(World(600, gaps=(2, 2), chances=(0.5, 0.5), weights=(1, 5)))
    rule = pick(y, scores, **sides).rule
    with pytest.warns(RocfrontWarning, match="weights"):
        rule.evaluate(y, scores)


def test_a_limit_holds_at_the_worst_site_which_the_average_would_hide():
    world = World(6_000, **SITES)
    y, scores, sides = drawn(world)
    on_average, everywhere = pick(y, scores, **MISSES), pick(y, scores, **MISSES, **sides)
    assert world.limited(on_average.rule) > 0.12
    assert 0.06 < world.limited(everywhere.rule) < 0.1
    assert [part.limits[0].verdict for part in everywhere.subgroups.values()] == ["met"] * 3
    checked = on_average.rule.evaluate(y, scores, **sides)
    assert checked.subgroups[2].limits[0].verdict == checked.limits[0].verdict == "broken"


def test_a_small_subgroup_is_named_with_the_rows_that_it_needs():
    y, scores, _ = drawn(World(3_000))
    site = np.where(np.arange(3_000) < 30, "annexe", "main")
    with pytest.raises(InfeasibleError, match=r"(?s)annexe.*would take about.*To pool"):
        pick(y, scores, **MISSES, subgroup=site)


def test_each_column_of_a_frame_gives_its_own_subgroups():
    y, scores, _ = drawn(World(4_000))
    columns = pd.DataFrame({"sex": np.arange(4_000) % 2, "age": np.arange(4_000) // 2_000})
    choice = pick(y, scores, **MISSES, subgroup=columns)
    assert len(choice.subgroups) == len(choice.certificate.subgroups) == 4
    assert sum(part.counts.sum() for part in choice.subgroups.values()) == 2 * choice.counts.sum()


def test_a_few_groups_ask_whether_subgroups_were_meant():
    y, scores, sides = drawn(World(3_000, **SITES))
    with pytest.raises(InfeasibleError, match="--subgroup"):
        pick(y, scores, **MISSES, groups=sides["subgroup"])


def test_equal_groups_need_groups():
    with pytest.raises(InputError, match="group"):
        pick(*drawn(World(200))[:2], equal_groups=True)


def test_a_pooled_limit_is_broken_even_where_a_rare_class_is_absent():
    y, scores, _ = drawn(World(4_000, (0.6, 0.39, 0.01)))
    rule = pick(y, scores, limits={("any", "any"): 0.2}, priors={2: 0.01}).rule
    common = y < 2
    with pytest.warns(RocfrontWarning):
        result = rule.evaluate(y[common], np.roll(scores[common], 1, axis=0))
    assert result.limits[0].verdict == "broken"


@pytest.mark.parametrize(
    "world",
    [World(600, sizes=ONE_TO_NINE), World(2_000, gaps=(2, 2), chances=(0.5, 0.5), weights=(1, 5))],
)
def test_test_rows_without_the_groups_or_weights_of_the_first_certify_nothing(world):
    (y, scores, sides), (*bare, own) = drawn(world), drawn(world, 1)
    front = roc_front(y, scores, **sides)
    routes = (
        partial(pick, y, scores, **sides, test=tuple(bare)),
        partial(front.pick, test=tuple(bare)),
        roc_front(y, scores, **sides, test=tuple(bare)).pick,
    )
    for route in routes:
        with pytest.raises(InfeasibleError, match=r"the test rows have (none|neither)"):
            route(**MISSES)
    assert "test rows have none" in " ".join(routes[0](**MISSES, certify=False).warnings)
    assert front.pick(**MISSES, test=(*bare, own.get("sample_weight"), own.get("groups"))).certified


def test_new_weights_by_class_overrule_the_mix_that_the_old_ones_gave():
    (y, scores, _), (new_y, new_scores, _) = drawn(World(3_000)), drawn(World(3_000), 1)
    picked = pick(y, scores, sample_weight=2 - y, min_precision={1: 0.7}).rule
    for rule in (picked, Rule.from_json(picked.to_json())):
        with pytest.warns(RocfrontWarning, match="another class mix"):
            result = rule.evaluate(new_y, new_scores, sample_weight=20 - 19 * new_y)
        assert result.limits[0].value == pytest.approx(
            result.counts[1, 1] / result.counts[:, 1].sum()
        )
        assert result.limits[0].verdict == "broken"
        assert rule.evaluate(new_y, new_scores).priors[1] == pytest.approx(1 / 3, abs=0.02)


def test_a_total_counts_equal_weights_too():
    y, scores, _ = drawn(World(300))
    rule = Rule.from_costs(classes=[0, 1])
    tripled = rule.evaluate(y, scores, sample_weight=np.full(300, 3))
    assert tripled.total_cost == pytest.approx(3 * (rule.predict(scores) != y).sum())


def test_equal_groups_change_no_precision_where_groups_are_equal_already():
    y, scores, sides = drawn(World(200, sizes=((10,),), mixed=True))
    rule = Rule.from_costs(classes=[0, 1])
    plain, equal = (rule.evaluate(y, scores, **sides, equal_groups=each) for each in (False, True))
    assert equal.precision[1] == pytest.approx(plain.precision[1])


def test_a_check_names_an_absent_subgroup_and_a_mix_that_is_not_the_priors():
    y, scores, sides = drawn(World(3_000, **SITES))
    rule = pick(y, scores, max_share={1: 0.4}, priors={1: 0.1}, **sides).rule
    kept = sides["subgroup"] < 2
    warnings = " ".join(
        rule.evaluate(y[kept], scores[kept], subgroup=sides["subgroup"][kept]).warnings
    )
    assert "subgroup '2' has no rows" in warnings
    assert "another class mix than the rule's priors" in warnings
