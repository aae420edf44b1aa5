"""What the name of a column says about its role."""

from collections.abc import Callable, Sequence
from itertools import combinations

from rocfront.problem.matching import SCORE_WORDS, WEIGHT_WORDS, says_row_weight, words

_TRUTH = {"true", "truth", "groundtruth", "gt", "gold", "actual", "actuals", "obs", "observed"}
_TRUTH |= {"ytrue", "reference", "references", "real", "expected"}
# Tools give their predicted classes these names too, but never the names of a target.
_CLASS = {"label", "labels", "class", "classes"}
_TARGET = {"y", "target", "targets", "targs", "outcome"}
_WEAK_LABEL = {"category", "response", "diagnosis", "species"}
_QUALIFIERS = {"ground", "name", "names", "id", "ids", "idx", "index", "text", "code", "value"}
_QUALIFIERS |= {"values", "test", "val", "valid", "eval", "train", "instance", "indexed", "encoded"}
_PREDICTED = {"pred", "preds", "predict", "predicted", "prediction", "predictions", "ypred"}
_PREDICTED |= {"hat", "yhat", "decision", "called", "guess", "estimate", "estimated", "fitted"}
_PREDICTED |= {"argmax", "top", "output", "assigned", "scored", "model"}
_FROM_TRUTH = {"loss", "losses", "logloss", "nll", "error", "err", "residual", "resid", "brier"}
_FROM_TRUTH |= {"deviance", "correct", "incorrect", "wrong", "misclassified", "accuracy", "hit"}
_BESIDE_SCORE = {"y", "raw", "model", "decision", "function", "risk", "anomaly", "positive", "pos"}
_IDENTIFIER = {"id", "ids", "uuid", "guid", "identifier", "rowid", "rownames", "rowname"}
_ROW_NUMBER = {"index", "idx", "row", "row names", "row number", "unnamed 0", "index level 0"}
_ROW_NUMBER |= {"row index", "inst", "instance"}
_BOOKKEEPING = {"fold", "fold id", "cv fold", "kfold", "resample"} | {
    "repeat",
    "split",
    "seed",
    "epoch",
    "group",
    "usage",
    "threshold",
}


def label_rank(name: str) -> int:
    """Rate how surely a column holds the true classes, from 0 (no sign) to 3.

    >>> [label_rank(name) for name in ("y_true", "Label", "species", "predicted_label", "age")]
    [3, 2, 1, 0, 0]
    """
    parts = set(words(name)) - _QUALIFIERS
    if not parts or parts - _TRUTH - _CLASS - _TARGET - _WEAK_LABEL:
        return 0
    return 3 if parts & _TRUTH else 2 if parts - _WEAK_LABEL else 1


def name_mentions(columns: Sequence[str]) -> Callable[[str], list[str]]:
    """Make a function that lists the columns named within a longer name.

    >>> name_mentions(["age", "Churn"])("P (Churn=1)")
    ['Churn']
    """
    index = {(*words(column),): column for column in columns if not column.isdecimal()}

    def mentions(name: str) -> list[str]:
        parts = (*words(name)[:12],)
        runs = (parts[start:end] for start, end in combinations(range(len(parts) + 1), 2))
        return [index[run] for run in runs if run in index and run != parts]

    return mentions


def says_truth(name: str) -> bool:
    """Tell whether a column has a name that predicted classes are not given."""
    return label_rank(name) > 0 and not (_TRUTH | _TARGET).isdisjoint(words(name))


def says_predicted(name: str) -> bool:
    """Tell whether a column is named as a model's output."""
    return not _PREDICTED.isdisjoint(words(name))


def says_prediction(name: str) -> bool:
    """Tell whether a column is named so beyond doubt, as one named ``decision`` is not."""
    return any(word.startswith("pred") for word in _PREDICTED.intersection(words(name)))


def says_score(name: str) -> bool:
    """Tell whether a column is named as a score, and not merely as a prediction."""
    return not (SCORE_WORDS - _PREDICTED).isdisjoint(words(name))


def says_only_score(name: str) -> bool:
    """Tell a name such as ``raw_score`` from one such as ``credit_score``."""
    parts = set(words(name))
    return bool(parts & SCORE_WORDS) and parts <= SCORE_WORDS | _BESIDE_SCORE


def says_from_truth(name: str) -> bool:
    """Tell whether a column is named as something computed from the true class.

    >>> [says_from_truth(name) for name in ("Log-loss", "p_true_class", "y_true", "loss_prob")]
    [True, True, False, False]
    """
    parts = set(words(name))
    if says_score(name):
        return bool(parts & {"true", "truth", "gt", "gold", "actual", "correct"})
    return bool(parts & _FROM_TRUTH)


def says_identifier(name: str) -> bool:
    """Tell whether a column is named as one that tells rows apart."""
    parts = words(name)
    return not _IDENTIFIER.isdisjoint(parts[:1] + parts[-1:]) or says_row_number(name)


def says_row_number(name: str) -> bool:
    """Tell whether a column is named as a count of the rows."""
    return " ".join(words(name)) in _ROW_NUMBER


def says_weight(name: str) -> bool:
    """Tell whether a column may be named as row weights."""
    return " ".join(words(name)) in WEIGHT_WORDS or says_row_weight(name)


def says_bookkeeping(name: str) -> bool:
    """Tell whether a column is named as a record about the rows, such as an id or a fold."""
    is_record = " ".join(words(name)) in _BOOKKEEPING or says_weight(name)
    return is_record or (says_identifier(name) and not label_rank(name))
