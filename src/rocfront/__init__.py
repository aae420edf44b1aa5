"""ROC analysis for any number of classes.

The names in ``__all__`` are the public API; every other module and name is private. Each is
imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rocfront.data.errors import InfeasibleError, InputError, RocfrontWarning

_HOMES = {
    "Estimate": "measures.estimate",
    "Front": "fronts.front",
    "Rule": "rules.rule",
    "average_expected_cost": "measures.expected_cost",
    "confusion_counts": "search.raw_bayes",
    "evolve_front": "search.evolution.api",
    "gini": "measures.gini",
    "load": "files.saved",
    "roc_front": "search.analysis",
    "study": "studies.api",
}
_MODULES = ("datasets", "plots", "projections")

__all__ = ["InfeasibleError", "InputError", "RocfrontWarning", *_HOMES, *_MODULES]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in _MODULES:
            return import_module(f"{__name__}.{name}")
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted(__all__)
