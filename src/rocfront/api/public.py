"""What the public classes share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Self

from rocfront.reporting.blocks import Block, as_html, as_text

if TYPE_CHECKING:
    import pandas as pd


class Result(ABC):
    """A subclass of a plain record. It lives above whatever its methods call, and shows itself."""

    @classmethod
    def of(cls, record: Any, **changes: Any) -> Self:
        """Make one with a record's fields."""
        given = {field.name: getattr(record, field.name) for field in fields(record)}
        return cls(**(given | changes))

    @abstractmethod
    def _blocks(self) -> Iterable[Block]: ...

    @abstractmethod
    def _columns(self) -> Mapping[str, Any]: ...

    def summary(self) -> str:
        """Describe the result in words and tables. A notebook shows the same by itself.

        Returns
        -------
        str
            The text that the command line prints.
        """
        return as_text(self._blocks())

    def to_frame(self) -> "pd.DataFrame":
        """Give the figures as a table.

        Returns
        -------
        pandas.DataFrame
            With a row for each member of a front, or for each model of a comparison. A rule
            or its figures have one for each true class and decision, and monitoring one for each
            class or decision.
        """
        import pandas as pd

        return pd.DataFrame(dict(self._columns()))

    def _repr_html_(self) -> str:
        return as_html(self._blocks())
