"""The step from a plain record to the public class that adds its methods."""

from dataclasses import fields
from typing import Any, Self


class Public:
    """A subclass of a record, whose methods may call any package."""

    @classmethod
    def of(cls, record: Any, **changes: Any) -> Self:
        """Make one with a record's fields."""
        given = {field.name: getattr(record, field.name) for field in fields(record)}
        return cls(**(given | changes))
