"""Checking plain arguments."""

from collections.abc import Collection
from numbers import Integral

from rocfront.problem.errors import InputError, listing


def check_choice(name: str, value: object, options: Collection[str]) -> None:
    """Refuse a value that is not one of the options."""
    if not isinstance(value, str) or value not in options:
        raise InputError(f"The {name} is {value!r}. Choose one of {listing(options)}.")


def check_count(name: str, value: object, least: int = 1) -> None:
    """Refuse a value that is not a whole number, or is below the least."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"The {name} is {value!r}. Give a whole number, {least} or more.")
