"""Every kind of model and policy that a saved rule may name."""

from rocfront.problem import records
from rocfront.problem.classes import Classes
from rocfront.problem.types import Json
from rocfront.rules.feature_model import FeatureModel, HighestLogit
from rocfront.rules.mixture import Mixture
from rocfront.rules.model import Model, Policy
from rocfront.rules.policies import LeastRisk, Thresholds
from rocfront.rules.score_model import ScoreModel

_MODELS: tuple[type[Model], ...] = (ScoreModel, FeatureModel)
_POLICIES: tuple[type[Policy], ...] = (Thresholds, LeastRisk, HighestLogit, Mixture)


def load_model(record: Json, classes: Classes) -> Model:
    """Rebuild a model from its JSON."""
    kinds = {model.kind: model for model in _MODELS}
    return kinds[records.one_of(record, "kind", kinds)].from_json(record, classes)


def load_policy(record: Json, classes: Classes, n_decisions: int) -> Policy:
    """Rebuild a policy from its JSON."""
    kinds = {policy.kind: policy for policy in _POLICIES}
    return kinds[records.one_of(record, "kind", kinds)].from_json(record, classes, n_decisions)
