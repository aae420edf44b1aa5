"""Where an evolved rule calls each class, and where its prototypes lie."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from rocfront.plots import marks, style
from rocfront.problem.errors import InputError
from rocfront.problem.preparation import NumericFeature
from rocfront.problem.rows import Rows
from rocfront.problem.types import Data, Floats
from rocfront.rules.architectures import Prototypes
from rocfront.rules.feature_model import FeatureModel
from rocfront.rules.rule import RuleRecord
from rocfront.views.palette import class_colours

_PIXELS = 400
_MARGIN = 0.05
# Without rows, the plot reaches this many standard deviations from the training mean.
_REACH = 2.5


def decision_regions(
    rule: RuleRecord, X: Data = None, y: Data = None, *, ax: Axes | None = None
) -> Axes:
    """Draw the regions in which an evolved rule of two numeric features calls each class.

    Its prototypes, if it has any, are diamonds. One that lies outside the plot is a hollow
    diamond on the edge.

    Parameters
    ----------
    rule : Rule
        A member of a front from `rocfront.evolve_front`.
    X : array or frame, default None
        Rows to draw as dots. The plot covers them.
    y : array-like of shape (n,), default None
        Their true classes, which colour the dots.
    ax : matplotlib.axes.Axes, default None
        The axes to draw on; by default those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    See Also
    --------
    rocfront.evolve_front : Train such rules.

    Examples
    --------
    >>> import rocfront
    >>> X, y = rocfront.datasets.make_gaussian_chess(25)
    >>> front = rocfront.evolve_front(X, y, model="prototypes", size=8, evaluations=500)
    >>> ax = decision_regions(front.pick().rule, X, y)
    """
    model, features = _two_features(rule)
    centre, scale = np.array([(each.center, each.scale) for each in features]).T
    inputs = np.array([[-_REACH] * 2, [_REACH] * 2]) if X is None else model.read(X)
    margin = _MARGIN * np.maximum(np.ptp(inputs, axis=0), 1.0)
    low, high = inputs.min(axis=0) - margin, inputs.max(axis=0) + margin
    grid = np.stack(np.meshgrid(*np.linspace(low, high, _PIXELS).T), axis=-1)
    calls = rule.policy.decide(model, grid.reshape(-1, 2), np.random.default_rng(0))
    calls, colours = calls.reshape(_PIXELS, _PIXELS), np.array(class_colours(len(rule.classes)))

    def raw(points: Floats) -> tuple[Floats, Floats]:
        across, up = (points * scale + centre).T
        return across, up

    axes: Axes = style.new_axes(ax, (5.6, 3.8))
    shades = {"cmap": ListedColormap(colours), "vmin": -0.5, "vmax": len(colours) - 0.5}
    (left, right), (bottom, top) = raw(np.array([low, high]))
    axes.imshow(
        calls,
        origin="lower",
        extent=(left, right, bottom, top),
        aspect="auto",
        interpolation="nearest",
        alpha=0.16,
        **shades,  # type: ignore[arg-type]
    )
    if X is not None:
        order = marks.mixed_order(len(inputs))
        truth = None if y is None else Rows.checked(rule.class_set, y, inputs).y
        axes.scatter(
            *raw(inputs[order]),
            c=style.MUTED if truth is None else colours[truth[order]],
            s=style.dot_area(2 * len(inputs)),
            linewidths=0,
            alpha=0.7,
            rasterized=len(inputs) > marks.MOST_VECTOR_MARKS,
        )
    entries = [(name, style.dot(c)) for name, c in zip(rule.class_set.texts, colours, strict=True)]
    if isinstance(model.architecture, Prototypes):
        prototypes = model.parameters.reshape(-1, 2)
        shown = np.clip(prototypes, low, high)
        inside, own = (shown == prototypes).all(axis=1), np.resize(colours, len(shown))
        axes.scatter(
            *raw(shown),
            marker="D",
            s=42,
            facecolors=np.where(inside, own, "white"),
            edgecolors=np.where(inside, style.INK, own).tolist(),
            linewidths=1.2,
            clip_on=False,
            zorder=5,
        )
        entries.append(("prototype", style.dot(style.FADED, marker="D", mec=style.INK)))
        if not inside.all():
            entries.append(("beyond the edge", style.dot("white", marker="D", mec=style.MUTED)))
    axes.set(xlim=(left, right), ylim=(bottom, top))
    axes.set_xlabel(style.plain(features[0].name), size=style.TEXT)
    axes.set_ylabel(style.plain(features[1].name), size=style.TEXT)
    style.add_legend(axes, entries)
    return axes


def _two_features(rule: RuleRecord) -> tuple[FeatureModel, list[NumericFeature]]:
    model = getattr(rule, "model", None)
    if not isinstance(model, FeatureModel):
        raise InputError("Decision regions need one evolved rule, such as front[0] or choice.rule.")
    features = model.preparation.features
    numeric = [feature for feature in features if isinstance(feature, NumericFeature)]
    if not len(features) == len(numeric) == 2:
        raise InputError(
            f"Decision regions need two features, both numeric, but this rule reads "
            f"{len(features)}, of which {len(numeric)} are numeric. Evolve one on two."
        )
    return model, numeric
