"""Every kind of model and policy that a saved rule may name."""

from collections.abc import Callable

from rocfront.problem import records
from rocfront.problem.classes import Classes
from rocfront.problem.types import Json
from rocfront.rules.feature_model import FeatureModel, HighestLogit
from rocfront.rules.mixture import Mixture
from rocfront.rules.model import Model, Policy
from rocfront.rules.policies import LeastRisk, Thresholds
from rocfront.rules.score_model import ScoreModel


def load_model(record: Json, classes: Classes) -> Model:
    """Rebuild a model from its JSON."""
    return _MODELS[record["kind"]](record, classes)


def load_policy(record: Json, classes: Classes, n_decisions: int) -> Policy:
    """Rebuild a policy from its JSON."""
    return _POLICIES[record["kind"]](record, classes, n_decisions)


def _load_mixture(record: Json, classes: Classes, n_decisions: int) -> Mixture:
    parts = tuple(
        (
            load_policy(part["policy"], classes, n_decisions),
            part["model"] and load_model(part["model"], classes),
        )
        for part in record["parts"]
    )
    return Mixture(records.shares(record, "shares", len(parts)), parts)


_MODELS: dict[str, Callable[[Json, Classes], Model]] = {
    ScoreModel.kind: ScoreModel.from_json,
    FeatureModel.kind: FeatureModel.from_json,
}
_POLICIES: dict[str, Callable[[Json, Classes, int], Policy]] = {
    Thresholds.kind: Thresholds.from_json,
    LeastRisk.kind: LeastRisk.from_json,
    HighestLogit.kind: HighestLogit.from_json,
    Mixture.kind: _load_mixture,
}
