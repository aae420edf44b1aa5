"""What a choice trades, as a drawing that takes its colours from the page."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape

import numpy as np

from rocfront.choice.choice import ChoiceRecord
from rocfront.explorer.document import tagged
from rocfront.problem.types import Floats
from rocfront.reporting.blocks import printable

_WIDTH, _HEIGHT = 400, 240
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, _WIDTH - 20, 14, _HEIGHT - 24
_BELOW = _HEIGHT - 8
_TICKS = 4


@dataclass(frozen=True, eq=False)
class _Axis:
    name: str
    values: Floats
    is_share: bool
    limit: float | None = None

    @property
    def ticks(self) -> Floats:
        """Round values, from below the least to above the greatest."""
        shown = self.values if self.limit is None else np.append(self.values, self.limit)
        rough = (np.ptp(shown) or abs(shown[0]) or 1) / _TICKS
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first = math.floor(shown.min() / step)
        return np.asarray(
            step * np.arange(first, max(math.ceil(shown.max() / step), first + 1) + 1)
        )

    def text(self, value: float) -> str:
        return f"{100 * value:.6g}%" if self.is_share else f"{value:,.6g}"

    def scale(self, start: float, end: float) -> Callable[[float], float]:
        low, high = self.ticks[[0, -1]]
        return lambda value: round(float(start + (value - low) / (high - low) * (end - start)), 1)


def trade_off_chart(choice: ChoiceRecord) -> str:
    """Draw a floor against the share decided, or else cost against a limit. Empty if unknown."""
    curve = choice.trade_off
    if curve is None:
        return ""
    points = np.array([curve.figures, curve.costs, curve.decided])
    known = np.isfinite(points).all(axis=0)
    if not known[curve.chosen] or np.unique(points[:, known], axis=1).shape[1] < 2:
        return ""
    (figures, costs, decided), chosen = points[:, known], int(known[: curve.chosen].sum())
    worst = " (in the worst subgroup)" if choice.subgroups else ""
    limited = _Axis(printable(curve.subject) + worst, figures, True, curve.asked)
    is_floor = any(
        each.is_floor for each in choice.conditions.limits if each.subject == curve.subject
    )
    if is_floor and choice.conditions.decisions.refers and np.ptp(decided):
        across, up = _Axis("share of rows decided", decided, True), limited
    else:
        across, up = limited, _Axis("cost per row", costs, False)
    words = (
        "Each dot is a rule, measured on the same rows as this one, which is ringed. "
        f"The dashed line is the limit, {limited.text(curve.asked)}. "
        "The other rules are not certified."
    )
    name = escape(f"{up.name} against {across.name}")
    return (
        f"<figure>{tagged('p', f'↑ {up.name}', 'up')}"
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{name}">'
        f"{''.join(_marks(across, up, chosen))}</svg>"
        f"{tagged('p', f'{across.name} →', 'across')}{tagged('figcaption', words, 'note')}</figure>"
    )


def _marks(across: _Axis, up: _Axis, chosen: int) -> Iterator[str]:
    x, y = across.scale(_LEFT, _RIGHT), up.scale(_BOTTOM, _TOP)

    def upright(value: float, style: str) -> str:
        return f'<path class="{style}" d="M{x(value)} {_TOP}V{_BOTTOM}"/>'

    def level(value: float, style: str) -> str:
        return f'<path class="{style}" d="M{_LEFT} {y(value)}H{_RIGHT}"/>'

    for tick in across.ticks:
        yield upright(tick, "grid")
        yield f'<text x="{x(tick)}" y="{_BELOW}" text-anchor="middle">{across.text(tick)}</text>'
    for tick in up.ticks:
        yield level(tick, "grid")
        yield f'<text x="{_LEFT - 6}" y="{y(tick) + 4:g}" text-anchor="end">{up.text(tick)}</text>'
    for axis, draw in ((across, upright), (up, level)):
        if axis.limit is not None:
            yield draw(axis.limit, "limit")
    spots = list(zip(map(x, across.values), map(y, up.values), strict=True))
    yield f'<polyline points="{" ".join(f"{u},{v}" for u, v in sorted(spots))}"/>'
    yield from (f'<circle cx="{u}" cy="{v}" r="2.5"/>' for u, v in spots)
    yield '<circle class="chosen" cx="{}" cy="{}" r="7"/>'.format(*spots[chosen])
