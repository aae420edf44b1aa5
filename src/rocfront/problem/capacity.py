"""How large an input may be."""

from rocfront.problem.errors import InputError

MAX_CLASSES = 1_000
MAX_CELLS = 500_000_000
MAX_FEATURES = 10_000
MAX_SURFACE_CLASSES = 12


def check_cells(rows: int, columns: int, source: str = "The input") -> None:
    """Refuse a table with more cells than rocfront takes."""
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{source} has {rows:,} rows of {columns:,} columns, over the limit of "
            f"{MAX_CELLS:,} cells. Use a random sample of the rows."
        )
