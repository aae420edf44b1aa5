"""ROC analysis for any number of classes."""

from rocfront.data.errors import InfeasibleError, InputError, RocfrontWarning

__all__ = ["InfeasibleError", "InputError", "RocfrontWarning"]
