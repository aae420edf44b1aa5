"""ROC analysis for any number of classes.

The names in ``__all__`` are the public API; every other module and name is private. Each is
imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rocfront.problem.errors import InfeasibleError, InputError, RocfrontWarning

_HOMES = {
    "CFSSelector": "estimators.selection",
    "Choice": "api.choice",
    "Comparison": "api.comparison",
    "DOBStratifiedKFold": "estimators.splitting",
    "Estimate": "measures.estimate",
    "Front": "api.front",
    "GLVQClassifier": "estimators.glvq",
    "ModelFamily": "rules.model_family",
    "ParetoPrototypeClassifier": "estimators.pareto",
    "Monitoring": "api.monitoring",
    "Performance": "api.performance",
    "Rule": "api.rule",
    "TunedDecisionClassifier": "estimators.tuned",
    "average_expected_cost": "api.average_expected_cost",
    "compare": "api.compare",
    "confusion_counts": "api.confusion_counts",
    "cost_scorer": "estimators.scoring",
    "evolve_front": "api.evolve_front",
    "gini": "api.gini",
    "load": "api.load",
    "pick": "api.pick",
    "roc_front": "api.roc_front",
    "study": "api.study",
}
_MODULES = ("datasets", "plots", "projections")

__all__ = ["InfeasibleError", "InputError", "RocfrontWarning", *_HOMES, *_MODULES]

if TYPE_CHECKING:
    from rocfront import datasets as datasets
    from rocfront import plots as plots
    from rocfront import projections as projections
    from rocfront.api.average_expected_cost import average_expected_cost as average_expected_cost
    from rocfront.api.choice import Choice as Choice
    from rocfront.api.compare import compare as compare
    from rocfront.api.comparison import Comparison as Comparison
    from rocfront.api.confusion_counts import confusion_counts as confusion_counts
    from rocfront.api.evolve_front import evolve_front as evolve_front
    from rocfront.api.front import Front as Front
    from rocfront.api.gini import gini as gini
    from rocfront.api.load import load as load
    from rocfront.api.monitoring import Monitoring as Monitoring
    from rocfront.api.performance import Performance as Performance
    from rocfront.api.pick import pick as pick
    from rocfront.api.roc_front import roc_front as roc_front
    from rocfront.api.rule import Rule as Rule
    from rocfront.api.study import study as study
    from rocfront.estimators.glvq import GLVQClassifier as GLVQClassifier
    from rocfront.estimators.pareto import ParetoPrototypeClassifier as ParetoPrototypeClassifier
    from rocfront.estimators.scoring import cost_scorer as cost_scorer
    from rocfront.estimators.selection import CFSSelector as CFSSelector
    from rocfront.estimators.splitting import DOBStratifiedKFold as DOBStratifiedKFold
    from rocfront.estimators.tuned import TunedDecisionClassifier as TunedDecisionClassifier
    from rocfront.measures.estimate import Estimate as Estimate
    from rocfront.rules.model_family import ModelFamily as ModelFamily
else:

    def __getattr__(name: str) -> Any:
        if name in _MODULES:
            return import_module(f"{__name__}.{name}")
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted(__all__)
