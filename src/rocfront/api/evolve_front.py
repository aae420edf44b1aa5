"""From a table of features to a front of classifiers."""

from collections.abc import Sequence

from rocfront.api.front import Front
from rocfront.problem.errors import warn_all
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data
from rocfront.search.evolution.front import front_of
from rocfront.search.evolution.recipe import EVALUATIONS, Recipe, Smoothing
from rocfront.search.evolution.rows import prepare_rows


def evolve_front(
    X: Data,
    y: Data,
    *,
    model: str = "prototypes",
    size: int | None = None,
    optimizer: str | None = None,
    evaluations: int = EVALUATIONS,
    smoothing: Smoothing = "auto",
    offsets: bool = False,
    objectives: str = "all",
    select_features: bool = False,
    features: Sequence[str] | None = None,
    holdout: float = 0.5,
    test: tuple[Data, ...] | None = None,
    classes: Data = None,
    sample_weight: Data = None,
    groups: Data = None,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> Front:
    """Evolve a set of classifiers, each of which is best for some trade-off between the errors.

    An interrupt (Ctrl-C) ends the search early, and returns the front found so far.

    Parameters
    ----------
    X : array or frame of shape (rows, features)
        Numbers, text or categories, with or without missing values. Every rule carries its
        preparation, so it predicts from the same raw columns.
    y : array-like of shape (rows,)
        The true classes, from 2 to 12 of them.
    model : {"prototypes", "linear", "mlp", "knn"}
    size : int, optional
        The prototypes in all (8, or two a class if that is more), the hidden units (5) or the
        most neighbours (50). The linear model has no size.
    optimizer : {"msops", "es", "weighted-sum"}, optional
        By default, prototypes get ``msops`` for two classes and ``weighted-sum`` for more. The
        other models get ``es``.
    evaluations : int
        How many classifiers to rate, rounded up to a multiple of 100.
    smoothing : "auto" or float from 0 to 1
        Rate them on noisy copies of the training rows, which curbs overfitting. The width is in
        standard deviations within a class, and ``"auto"`` chooses it from the training rows.
    offsets : bool
        Evolve a threshold, or an offset for each class, with the prototypes.
    objectives : {"all", "false-positives"}
        Minimise all Q(Q-1) error rates, or their Q sums by called class.
    select_features : bool
        Keep the features that CFS chooses on the training rows.
    features : sequence of str, optional
        The columns to use. By default, all but those that are plainly identifiers.
    holdout : float
        The share of rows that is kept from the search, to measure the front.
    test : (y_true, X), optional
        Held-out rows of your own, in place of ``holdout``. Their weights and groups may follow.
    classes : sequence or mapping, optional
        The order of the classes, or codes mapped to names.
    sample_weight, groups : array-like of shape (rows,), optional
        Row weights; and rows that must stay on one side of the split.
    random_state : int, Generator or None
    n_jobs : int, optional
        Threads; by default, one for each core. The result does not depend on it.

    Returns
    -------
    Front
        Its ``baselines`` include the cost of moving the threshold of one member.

    Examples
    --------
    >>> from rocfront.datasets import make_gaussian_chess
    >>> X, y = make_gaussian_chess(50)
    >>> front = evolve_front(X, y, evaluations=2000, smoothing=0)
    >>> float(front.aec) < float(front.baselines["best_constant"])
    True
    """
    recipe = Recipe(model, size, optimizer, evaluations, smoothing, offsets, objectives)
    rng = generator(random_state)
    rows = prepare_rows(
        X,
        y,
        rng,
        select_features=select_features,
        features=features,
        holdout=holdout,
        test=test,
        classes=classes,
        sample_weight=sample_weight,
        groups=groups,
    )
    front = front_of(recipe, rows, rng, n_jobs)
    warn_all(front.warnings)
    return Front.of(front)
