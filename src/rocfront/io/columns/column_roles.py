"""What the name of a column says about its role."""

from rocfront.problem.matching import words

_TRUTH = {"true", "truth", "groundtruth", "gt", "gold", "actual", "actuals", "obs", "observed"}
_TRUTH |= {"ytrue", "reference", "real", "expected"}
_LABEL = {"y", "label", "labels", "class", "target", "targets", "outcome"}
_WEAK_LABEL = {"category", "response", "diagnosis", "species"}
_QUALIFIERS = {"ground", "name", "names", "id", "ids", "idx", "index", "text", "code", "value"}
_QUALIFIERS |= {"values", "test", "val", "valid", "eval", "train"}
_PREDICTED = {"pred", "preds", "predict", "predicted", "prediction", "predictions", "ypred"}
_PREDICTED |= {"hat", "yhat", "decision", "called", "guess", "estimate", "estimated", "fitted"}
_PREDICTED |= {"argmax", "top", "output", "assigned", "scored", "model"}
_IDENTIFIER = {"id", "ids", "uuid", "guid", "identifier", "rowid", "rownames", "rowname"}
_ROW_NUMBER = {"index", "idx", "row", "row names", "row number", "unnamed 0", "index level 0"}
_WEIGHT = {"w", "wt", "weight", "weights"}
_ROW = {"sample", "sampling", "case", "row", "instance", "example", "obs", "survey"}
_FOLD = {"fold", "fold id", "cv fold", "kfold", "resample"}
_BOOKKEEPING = _FOLD | {"repeat", "split", "seed", "epoch", "group"}


def label_rank(name: str) -> int:
    """Rate how surely a column holds the true classes, from 0 (no sign) to 3.

    >>> [label_rank(name) for name in ("y_true", "Label", "species", "predicted_label", "age")]
    [3, 2, 1, 0, 0]
    """
    parts = set(words(name)) - _QUALIFIERS
    if not parts or parts - _TRUTH - _LABEL - _WEAK_LABEL:
        return 0
    return 3 if parts & _TRUTH else 2 if parts & _LABEL else 1


def says_predicted(name: str) -> bool:
    """Tell whether a column is named as a model's output."""
    return not _PREDICTED.isdisjoint(words(name))


def says_identifier(name: str) -> bool:
    """Tell whether a column is named as one that tells rows apart."""
    parts = words(name)
    return not _IDENTIFIER.isdisjoint(parts[:1] + parts[-1:]) or " ".join(parts) in _ROW_NUMBER


def says_weight(name: str) -> bool:
    """Tell whether a column may be named as row weights."""
    return " ".join(words(name)) in _WEIGHT or says_row_weight(name)


def says_row_weight(name: str) -> bool:
    """Tell whether a column is named as row weights, and could be no other weight."""
    parts = words(name)
    return len(parts) == 2 and parts[0] in _ROW and parts[1] in _WEIGHT


def says_fold(name: str) -> bool:
    """Tell whether a column is named as the fold of a cross-validation."""
    return " ".join(words(name)) in _FOLD


def says_bookkeeping(name: str) -> bool:
    """Tell whether a column is named as a record of how the rows were made, such as ``fold``."""
    return " ".join(words(name)) in _BOOKKEEPING
