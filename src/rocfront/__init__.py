"""ROC analysis for any number of classes.

The names in ``__all__`` are the public API; every other module and name is private. Each is
imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rocfront.data.errors import InfeasibleError, InputError, RocfrontWarning

_HOMES = {
    "CFSSelector": "estimators.selection",
    "Choice": "choice.choice",
    "Comparison": "choice.comparison",
    "DOBStratifiedKFold": "estimators.splitting",
    "Estimate": "measures.estimate",
    "Front": "fronts.front",
    "GLVQClassifier": "estimators.glvq",
    "ParetoPrototypeClassifier": "estimators.pareto",
    "Performance": "choice.performance",
    "Rule": "rules.rule",
    "TunedDecisionClassifier": "estimators.tuned",
    "average_expected_cost": "measures.expected_cost",
    "compare": "choice.pairing",
    "confusion_counts": "search.raw_bayes",
    "evolve_front": "search.evolution.api",
    "gini": "measures.gini",
    "load": "files.saved",
    "pick": "choice.from_rows",
    "roc_front": "search.analysis",
    "study": "studies.api",
}
_MODULES = ("datasets", "plots", "projections")

__all__ = ["InfeasibleError", "InputError", "RocfrontWarning", *_HOMES, *_MODULES]

if TYPE_CHECKING:
    from rocfront import datasets as datasets
    from rocfront import plots as plots
    from rocfront import projections as projections
    from rocfront.choice.choice import Choice as Choice
    from rocfront.choice.comparison import Comparison as Comparison
    from rocfront.choice.from_rows import pick as pick
    from rocfront.choice.pairing import compare as compare
    from rocfront.choice.performance import Performance as Performance
    from rocfront.estimators.glvq import GLVQClassifier as GLVQClassifier
    from rocfront.estimators.pareto import ParetoPrototypeClassifier as ParetoPrototypeClassifier
    from rocfront.estimators.selection import CFSSelector as CFSSelector
    from rocfront.estimators.splitting import DOBStratifiedKFold as DOBStratifiedKFold
    from rocfront.estimators.tuned import TunedDecisionClassifier as TunedDecisionClassifier
    from rocfront.files.saved import load as load
    from rocfront.fronts.front import Front as Front
    from rocfront.measures.estimate import Estimate as Estimate
    from rocfront.measures.expected_cost import average_expected_cost as average_expected_cost
    from rocfront.measures.gini import gini as gini
    from rocfront.rules.rule import Rule as Rule
    from rocfront.search.analysis import roc_front as roc_front
    from rocfront.search.evolution.api import evolve_front as evolve_front
    from rocfront.search.raw_bayes import confusion_counts as confusion_counts
    from rocfront.studies.api import study as study
else:

    def __getattr__(name: str) -> Any:
        if name in _MODULES:
            return import_module(f"{__name__}.{name}")
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted(__all__)
