"""Reading labels when the classes are already known."""

from collections.abc import Collection

import numpy as np

from rocfront.io.columns.labels import Labels, renamed
from rocfront.io.tables import Rows
from rocfront.problem.classes import Classes, label_text
from rocfront.problem.errors import listing
from rocfront.problem.matching import name_finder
from rocfront.problem.types import Ints


class KnownClasses:
    """Gives the class that a text spells, in any case and spacing, or None."""

    def __init__(self, classes: Classes) -> None:
        self.classes = classes
        self._find = name_finder(
            [*classes.texts, *map(label_text, classes.labels), *classes.pooled]
        )

    def __call__(self, text: str) -> str | None:
        if self.classes.find(text) is not None:
            return text
        return self._find(text)

    def positions(self, cells: Labels) -> Ints:
        """Give the position of each cell's class, or -1."""
        found = (self.classes.find(self(text) or text) for text in cells.categories)
        return np.array([-1 if at is None else at for at in found]).take(cells.codes)

    def fill(self, cells: Collection[str]) -> bool:
        """Tell whether most of these cells are classes."""
        known = {cell for cell in set(cells) if self(cell)}
        return 2 * sum(cell in known for cell in cells) > len(cells)

    def respell(self, rows: Rows, column: str, labels: Labels) -> tuple[Labels, list[str]]:
        """Spell each label as the rule does, refusing those that it does not know; and warn."""
        usual = {name: self(name) for name in labels.categories}
        unknown = [name for name, known in usual.items() if known is None]
        if unknown:
            raise rows.refusal(
                column,
                np.asarray(labels.isin(unknown)),
                f"one of the classes {listing(self.classes.names)}",
                "Correct or remove such rows, or name the true classes with --label.",
            )
        warnings = [
            f"The label {name!r} is read as the class {known!r}."
            for name, known in usual.items()
            if name != known
        ]
        return renamed(labels, lambda name: usual[name] or name), warnings
