"""The numbers in which a front's rules differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from rocfront.fronts.front import FrontRecord
from rocfront.measures.rates import error_rates
from rocfront.problem.errors import InputError
from rocfront.problem.types import Floats
from rocfront.views.cloud import cloud_of

_MOST_SHOWN = 6
_OF_A_COST = "log cost "
_LEAST_COST_SHARE = 1e-6
# Larger numbers stand for infinity, as in a rule that never calls some class.
_LARGEST_DRAWN = 1e30


@dataclass(frozen=True, eq=False)
class Parameters:
    """Some of the rules' parameters. A value that cannot be drawn is NaN."""

    names: tuple[str, ...]
    values: Floats
    hint: str

    @property
    def short_names(self) -> tuple[str, ...]:
        """The names without what `hint` already says, for where there is little room."""
        return tuple(name.removeprefix(_OF_A_COST) for name in self.names)


def parameters_of(
    front: FrontRecord, positions: Sequence[object] | None = None
) -> Parameters | None:
    """Return the parameters at ``positions``, by default six; None if the rules have none."""
    if front.rules is None:
        return None
    names: list[str] = []
    columns = []
    for path, values in front.rules.fields.items():
        field_names, field_values = _field(front, path, values)
        names += field_names
        columns.append(field_values)
    table = np.hstack(columns)
    if positions is None:
        # Nothing can be learnt from a parameter that all members share.
        varied = np.flatnonzero(np.ptp(np.nan_to_num(table), axis=0) > 0)
        shown = (varied if len(varied) else np.arange(len(names))).tolist()
        if list(front.rules.fields) == ["policy.loss"] and len(shown) > _MOST_SHOWN:
            shown = cloud_of(front).first_axes(_MOST_SHOWN)
        shown = shown[:_MOST_SHOWN]
    else:
        shown = [
            int(at) for at in positions if isinstance(at, Integral) and 0 <= int(at) < len(names)
        ]
        if len(shown) < len(positions):
            raise InputError(f"Give parameters by position, from 0 to {len(names) - 1}.")
    hint = _hint(list(front.rules.fields), len(shown), len(names))
    return Parameters(tuple(names[at] for at in shown), table[:, shown], hint)


def _field(front: FrontRecord, path: str, values: Floats) -> tuple[list[str], Floats]:
    if path == "policy.loss":
        costs = error_rates(values)
        shares = costs / np.maximum(costs.sum(axis=1, keepdims=True), 1e-300)
        names = [_OF_A_COST + name for name in cloud_of(front).names]
        return names, np.log10(np.maximum(shares, _LEAST_COST_SHARE))
    flat = values.reshape(len(values), -1)
    name = "threshold" if path == "policy.cuts" else path.rpartition(".")[2]
    names = [f"{name} {list(index)}" for index in np.ndindex(values.shape[1:])]
    drawable = np.where(np.abs(flat) < _LARGEST_DRAWN, flat, np.nan)
    return (names if len(names) > 1 else [name]), drawable


def _hint(paths: list[str], shown: int, total: int) -> str:
    some = f" ({shown} of {total:,})" if shown < total else ""
    if paths == ["policy.cuts"]:
        return "Each rule is a threshold on the score; moving it trades one mistake for the other."
    if paths == ["policy.loss"]:
        return f"The costs behind each rule{some}, as powers of ten of their share of its total."
    return f"The parameters of each rule{some}; bands of one colour show which of them matter."
