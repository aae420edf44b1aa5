import numpy as np
import pytest

import rocfront
from benchmarks.worlds import World

NAMES = np.array(["<b>well</b>", "sick & tired"])


@pytest.fixture(scope="module")
def results():
    rng = np.random.default_rng(0)
    y, scores, _ = World(800).draw(rng)
    y, site = NAMES[y], np.where(rng.random(800) < 0.5, "<i>north</i>", "south")
    choice = rocfront.pick(y, scores, min_recall={NAMES[1]: 0.8}, subgroup=site)
    models = {"<u>a</u>": scores, "b": scores[:, 1] + rng.standard_normal(800)}
    return {
        "choice": choice,
        "rule": choice.rule,
        "performance": choice.rule.evaluate(y, scores, subgroup=site),
        "front": rocfront.roc_front(y, scores),
        "comparison": rocfront.compare(y, models, positive=NAMES[1], costs={(*NAMES,): 3}),
    }


@pytest.mark.parametrize("name", ["choice", "rule", "performance", "front", "comparison"])
def test_every_result_shows_itself_and_keeps_names_as_text(results, name):
    result = results[name]
    assert NAMES[0] in result.summary()
    assert "&lt;b&gt;well" in result._repr_html_()
    assert not any(tag in result._repr_html_() for tag in ("<b>well", "<i>north", "<u>a"))
    assert len(result.to_frame())


def test_the_frame_of_a_performance_has_each_subgroup_s_counts(results):
    performance = results["performance"]
    counts = performance.to_frame().groupby("subgroup")["count"].sum()
    assert counts.to_dict() == {k: part.counts.sum() for k, part in performance.subgroups.items()}


def test_a_summary_is_the_command_s_text(cli):
    y, scores, _ = World(600).draw(np.random.default_rng(0))
    np.savetxt("s.csv", np.c_[y, scores], "%.17g", ",", header="label,p_0,p_1", comments="")
    printed = cli("pick", "s.csv", "--min-recall", "1=80%").stdout.split()
    summary = rocfront.pick(y, scores, min_recall={1: 0.8}).summary().split()
    assert " ".join(summary[summary.index("Counts") :]) in " ".join(printed)
