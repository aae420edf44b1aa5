"""From a table of features to a front of classifiers."""

from collections.abc import Sequence

from rocfront.api.front import Front
from rocfront.api.progress import notebook_progress
from rocfront.problem.errors import warn_all
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data
from rocfront.rules.model_family import ModelFamily
from rocfront.search.evolution.front import front_of
from rocfront.search.evolution.recipe import Recipe, Smoothing
from rocfront.search.evolution.rows import prepare_rows


def evolve_front(
    X: Data,
    y: Data,
    *,
    model: str | ModelFamily = "auto",
    size: int | None = None,
    optimizer: str | None = None,
    evaluations: int | None = None,
    smoothing: Smoothing = "auto",
    offsets: bool = False,
    objectives: str = "all",
    rivals: bool = True,
    select_features: bool = False,
    features: Sequence[str] | None = None,
    holdout: float = 0.5,
    test: tuple[Data, ...] | None = None,
    classes: Data = None,
    sample_weight: Data = None,
    groups: Data = None,
    independent: bool = False,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> Front:
    """Learn a set of small classifiers, each the best for some trade-off among the errors.

    The front is found on training rows and measured on held-out rows, beside logistic regression
    and gradient boosting. Give costs, class priors or limits to its ``pick`` to get one rule.
    An interrupt (Ctrl-C) ends the search early, and returns the front found so far.

    Parameters
    ----------
    X : array or frame of shape (rows, features)
        Numbers, text or categories, with or without missing values. Every rule carries its
        preparation, so it predicts from the same raw columns.
    y : array-like of shape (rows,)
        The true classes, from 2 to 12 of them.
    model : {"auto", "prototypes", "linear", "mlp", "knn"} or ModelFamily, default="auto"
        ``"auto"`` fits a blend of a linear model, soft prototypes and boosted trees, whose parts
        and sizes are chosen by cross-validation, and then searches its decisions. The others
        have their parameters searched. Only they take ``size``, ``optimizer``, ``smoothing``,
        ``offsets`` and ``objectives``, so with any of those ``"auto"`` means ``"prototypes"``.
    size : int, default=None
        The prototypes in all (by default 8, or two a class if that is more), the hidden units
        (5) or the most neighbours (50). The other models have no size.
    optimizer : {"msops", "es", "weighted-sum"}, default=None
        By default, prototypes and a family with no start get ``"msops"`` for two classes and
        ``"weighted-sum"`` for more. The other models get ``"es"``.
    evaluations : int, default=None
        About how many classifiers to rate: by default 10,000 for the blend, and 100,000 where
        parameters are searched.
    smoothing : "auto" or float from 0 to 1, default="auto"
        Rate classifiers on noisy copies of the training rows, which curbs overfitting. The width
        is in standard deviations within a class. ``"auto"`` chooses it from the training rows,
        and 0 is the published recipe.
    offsets : bool, default=False
        Evolve a threshold, or an offset for each class, with the prototypes.
    objectives : {"all", "false-positives"}, default="all"
        Minimise all Q(Q-1) error rates, or their Q sums by called class.
    rivals : bool, default=True
        Fit logistic regression and gradient boosting for comparison, if any rows are held out.
    select_features : bool, default=False
        Keep the features that correlation-based selection chooses on the training rows.
    features : sequence of str, default=None
        The columns to use. By default, all but those that are plainly identifiers.
    holdout : float, default=0.5
        The share of rows that is kept from the search, to measure the front. With 0, all rows
        train, and the figures are in-sample.
    test : tuple of (y_true, X), default=None
        Held-out rows of your own, in place of ``holdout``. Their weights and groups may follow.
    classes : sequence or mapping, default=None
        The order of the classes, or codes mapped to names. By default they are sorted.
    sample_weight : array-like of shape (rows,), default=None
        How much each row counts, in fitting and in every rate.
    groups : array-like of shape (rows,), default=None
        Rows of one group, such as a patient, stay on one side of each split, and count as one
        unit in intervals.
    independent : bool, default=False
        Declare that rows which look repeated are separate cases. Otherwise copies, and rows that
        share an identifier and are alike, are treated as groups, with a warning.
    random_state : int, Generator or None, default=0
        Fixes the split and the search.
    n_jobs : int, default=None
        Threads; by default, one for each core. The result does not depend on it.

    Returns
    -------
    Front
        ``aec`` is its average expected cost, and ``baselines`` holds that of
        ``"logistic_regression"``, of ``"boosting"``, and of one member with its threshold or
        class weights moved. ``baseline_differences`` gives the front's cost minus each of those,
        with a paired 95% interval. ``notes`` says which model was chosen, and why.

    See Also
    --------
    roc_front : The front of a model that you have already fitted, from its scores.
    ModelFamily : How to evolve a model of your own.
    Front.pick : One rule for your costs, priors or limits.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> front = evolve_front(X, y, classes={0: "malignant", 1: "benign"})
    >>> float(front.aec) < 0.05
    True
    >>> sorted(front.baseline_differences)
    ['boosting', 'logistic_regression', 'moved_threshold']
    >>> rule = front.pick(costs={("malignant", "benign"): 20}).rule
    >>> rule.predict(X.head(3)).tolist()
    [0, 0, 0]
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
        independent=independent,
    )
    with notebook_progress() as progress:
        front = front_of(recipe, rows, rng, n_jobs, progress, rivals=rivals)
    warn_all(front.warnings)
    return Front.of(front)
