"""Spreading a column of lists over several columns, as Parquet and JSON both need."""

from collections.abc import Sequence

from rocfront.problem.errors import listing


def spread_names(name: str, width: int) -> list[str]:
    """Name the columns of a list of this length; 0 stands for a plain value."""
    return [f"{name}_{at}" for at in range(width)] if width > 1 else [name]


def ragged_notes(names: Sequence[str]) -> list[str]:
    """Say which lists could not be spread, if any."""
    if not names:
        return []
    return [f"The lists in {listing(names)} vary in length, so they are read as text."]
