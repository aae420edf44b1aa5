import numpy as np
import pytest
from numpy.testing import assert_array_equal

from rocfront import InputError, Rule
from rocfront.problem.classes import Classes
from rocfront.problem.decisions import Decisions
from rocfront.problem.features import FeatureTable
from rocfront.problem.preparation import Preparation
from rocfront.problem.rows import Rows
from rocfront.rules import feature_model
from rocfront.rules.architectures import Linear, Network, Prototypes
from rocfront.rules.feature_model import FeatureModel, HighestLogit
from rocfront.rules.policies import LeastRisk
from rocfront.rules.rule_set import RuleSet

RNG = np.random.default_rng(0)
# Whole numbers make exact ties common.
ROWS = Rows(Classes(("a", "b", "c")), np.arange(90) % 3, RNG.integers(-2, 3, (90, 2)) / 1)
PREPARATION = Preparation.fit(FeatureTable.of(ROWS.inputs))


def rule_of(architecture, policy):
    model = FeatureModel(PREPARATION, architecture, np.ones(architecture.n_parameters))
    return Rule(Decisions(ROWS.classes), model, policy)


@pytest.mark.parametrize("architecture", [Prototypes(3, 2, 4), Linear(3, 2, 0), Network(3, 2, 2)])
@pytest.mark.parametrize(
    ("policy", "name"), [(HighestLogit(np.zeros(3)), "offsets"), (LeastRisk(np.eye(3)), "loss")]
)
def test_counting_members_together_equals_counting_each(architecture, policy, name, monkeypatch):
    monkeypatch.setattr(feature_model, "_VALUES_AT_ONCE", 2000)
    vectors = RNG.integers(-1, 2, (12, architecture.n_parameters))[RNG.integers(12, size=30)] / 1
    fields = {f"model.{key}": each for key, each in architecture.entries(vectors).items()}
    fields[f"policy.{name}"] = RNG.integers(2, size=(30, *getattr(policy, name).shape)) / 1
    rules = RuleSet(rule_of(architecture, policy), fields)
    assert_array_equal(
        rules.count(ROWS, 2), [rules.rule(member).count(ROWS) for member in range(30)]
    )
    assert not rules.count(ROWS.take(np.arange(0))).any()


@pytest.mark.parametrize(
    ("entry", "value", "message"),
    [
        ("architecture", "forest", "not one of"),
        ("prototypes", [[0, 0], [1, 1]], "a prototype for each class"),
        ("prototypes", [[0]] * 3, "n x 2"),
        ("n_columns", 1, "below 1"),
    ],
)
def test_an_inconsistent_model_does_not_load(entry, value, message):
    record = rule_of(Prototypes(3, 2, 3), HighestLogit(np.zeros(3))).to_json()
    record["model"][entry] = value
    with pytest.raises(InputError, match=message):
        Rule.from_json(record)


def test_costs_alone_cannot_move_a_rule_without_probabilities():
    with pytest.raises(InputError, match="Pick again"):
        rule_of(Linear(3, 2, 0), LeastRisk(np.eye(3))).with_conditions(costs={("a", "b"): 2})
