"""Costs and priors as users give them, turned into tables by position."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from rocfront.problem.cells import marked
from rocfront.problem.classes import Classes
from rocfront.problem.decisions import Decisions
from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Floats

_LARGEST_COST = 1e100


def parse_costs(
    decisions: Decisions, costs: Any, per_amount: Any = None, refer: float | None = None
) -> tuple[Floats, Floats | None]:
    """Return the cost of each class and decision, and what each unit of the amount adds."""
    fixed, fixed_rest = _table(decisions, costs, "costs")
    varying, varying_rest = _table(decisions, per_amount, "costs_per_amount")
    if refer is not None:
        fixed[np.isnan(fixed[:, -1]), -1] = _checked_cost(refer, "a referral")
    unnamed = np.isnan(fixed) & np.isnan(varying) & ~decisions.right
    if fixed_rest is not None or varying_rest is not None:
        fixed[unnamed], varying[unnamed] = fixed_rest or 0, varying_rest or 0
    elif per_amount is None and decisions.calls_classes:
        fixed[unnamed & decisions.wrong] = 1
        # At this cost a referral is never the cheapest, so only a limit brings one about.
        worst_call = np.nanmax(fixed[:, : decisions.n_calls], axis=0).min()
        fixed[unnamed & ~decisions.wrong] = worst_call or np.nanmax(fixed)
    elif unnamed.any():
        cells = [
            f"{decisions.classes.texts[k]}:{decisions.texts[j]}" for k, j in np.argwhere(unnamed)
        ]
        raise InputError(
            f"No cost is given for {listing(cells, 6)}. With actions or amounts none is assumed: "
            'name each, or give the rest with --cost any:any=0 (costs={("any", "any"): 0}).'
        )
    fixed, varying = np.nan_to_num(fixed), np.nan_to_num(varying)
    if not (np.ptp(fixed, axis=1).any() or np.ptp(varying, axis=1).any()):
        raise InputError("Every decision costs the same, so any rule would do. Give some a cost.")
    return fixed, None if per_amount is None else varying


def _table(decisions: Decisions, costs: Any, argument: str) -> tuple[Floats, float | None]:
    """Return the named cells, with NaN for the others, and any cost that is given for those."""
    table = np.full(decisions.shape, np.nan)
    if hasattr(costs, "columns"):
        costs = _frame_cells(costs)
    if not hasattr(costs, "items"):
        if costs is not None:
            matrix = _bare_matrix(decisions, costs, argument)
            table[:, : matrix.shape[1]] = matrix
        return table, None
    cells = {
        decisions.cell(key, f"the {argument}"): _checked_cost(cost, repr(key))
        for key, cost in costs.items()
    }
    rest = cells.pop((None, None), None)
    for cell in [cell for cell in cells if None not in cell]:
        table[cell] = cells.pop(cell)
    _fill_lines(table, cells, decisions, argument)
    return table, rest


def _fill_lines(
    table: Floats,
    lines: Mapping[tuple[int | None, int | None], float],
    decisions: Decisions,
    argument: str,
) -> None:
    """Give the costs of whole classes or decisions to the cells that have none of their own."""
    size, width = table.shape
    is_open = np.isnan(table) & ~decisions.right
    for (true, called), cost in lines.items():
        # As in a limit, a class's "any" is its wrong calls, and no referral.
        columns = decisions.calls if called is None and decisions.refers else marked(width, called)
        line = np.outer(marked(size, true), columns) & is_open
        for k, j in np.argwhere(line & ~np.isnan(table) & (table != cost))[:1]:
            raise InputError(
                f"Two entries of {argument} with 'any' give "
                f"{decisions.classes.texts[k]}:{decisions.texts[j]} different costs. Name its own."
            )
        table[line] = cost


def _frame_cells(frame: Any) -> dict[tuple[object, object], object]:
    if not hasattr(frame, "index"):
        raise InputError(
            "A frame of costs needs named rows and columns. Use a pandas frame with the true "
            "classes as its index, or a mapping from (true, called) to a cost."
        )
    if not (frame.index.is_unique and frame.columns.is_unique):
        raise InputError(
            "The frame of costs names a class twice. Give each one row and one column."
        )
    return {
        (true, called): cost
        for true, row in zip(frame.index, frame.to_numpy().tolist(), strict=True)
        for called, cost in zip(frame.columns, row, strict=True)
    }


def _bare_matrix(decisions: Decisions, costs: Any, argument: str) -> Floats:
    size, width = len(decisions.classes), decisions.n_calls or len(decisions)
    problem = InputError(
        f"{argument} must map (true class, decision) to a number, or be a {size} x {width} array "
        f"of numbers under {_LARGEST_COST:g} in size, with one row for each true class."
    )
    try:
        matrix = np.asarray(costs, dtype=np.float64)
    except (TypeError, ValueError):
        raise problem from None
    if matrix.shape not in ((size, width), decisions.shape):
        raise problem
    if not (np.abs(matrix) < _LARGEST_COST).all():
        raise problem
    _check_one_order(decisions.classes, argument)
    return matrix


def _check_one_order(classes: Classes, argument: str) -> None:
    if classes.order is not None:
        raise InputError(
            f"{argument} has no names, and could be in the order {listing(classes.names)} or in "
            f"that of your data, {listing(classes.order)}. Give it as a mapping from names, or "
            "state its order with classes=."
        )


def _checked_cost(cost: object, what: str) -> float:
    if not isinstance(cost, Real) or not abs(float(cost)) < _LARGEST_COST:
        raise InputError(
            f"The cost of {what} is {cost!r}. Give a number under {_LARGEST_COST:g} in size; "
            "a gain is negative."
        )
    return float(cost)


def parse_priors(classes: Classes, priors: Any, shares: Floats) -> Floats:
    """Return every class's prior. Classes not named divide the rest as in ``shares``."""
    if not hasattr(priors, "items"):
        if np.ndim(priors) != 1 or len(priors) != len(classes):
            raise InputError('priors must map classes to shares, such as {"sick": 0.02}.')
        _check_one_order(classes, "priors")
        priors = dict(zip(classes.names, priors, strict=True))
    result = np.full(len(classes), np.nan)
    for name, prior in priors.items():
        index = classes.index(name, "the priors")
        if not isinstance(prior, Real) or not 0 <= float(prior) <= 1:
            raise InputError(f"The prior of {name!r} is {prior!r}. Give a share from 0 to 1.")
        result[index] = float(prior)
    unnamed = np.isnan(result)
    total = float(np.nansum(result))
    if total > 1 + 1e-6 or (total < 1 - 1e-6 and not shares[unnamed].any()):
        raise InputError(
            f"The priors of {listing(priors.keys())} add up to {total:g}. Make them add up to 1, "
            "or leave a class out to take the rest."
        )
    rest = shares[unnamed]
    result[unnamed] = max(0.0, 1 - total) * rest / (rest.sum() or 1)
    return np.asarray(result / result.sum())
