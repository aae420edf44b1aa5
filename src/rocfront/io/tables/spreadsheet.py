"""Excel and OpenDocument workbooks."""

import math
import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from rocfront.io.tables.grid import GridTable
from rocfront.io.tables.header import Hints
from rocfront.io.tables.source import Source, naming_faults
from rocfront.io.tables.table import Part, Record
from rocfront.problem.capacity import MAX_CELLS, check_cells
from rocfront.problem.errors import InputError, listing

_DECLARED = re.compile(rb'<dimension ref="[A-Z]+[0-9]+:([A-Z]{1,3})([0-9]{1,9})"')
_FILLED = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,9})"[^>]*(?<!/)><(?:f|v>|is>)')


class SpreadsheetTable(GridTable):
    """The first visible sheet that is not tiny beside the others, as a cover sheet is."""

    line_word = "sheet row"

    def __init__(self, source: Source, hints: Hints) -> None:
        with naming_faults(source.name):
            _check_extents(source)
            with source.open() as stream:
                book = CalamineWorkbook.from_filelike(stream)
            visible = [
                s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible
            ]
            sheets = [book.get_sheet_by_name(name) for name in visible]
            sizes = {sheet.name: sheet.height * sheet.width for sheet in sheets if sheet.height}
            if not sizes:
                raise InputError(f"{source.name} has no sheet with data. Check how it was saved.")
            sheet = next(s for s in sheets if 4 * sizes.get(s.name, 0) >= max(sizes.values()))
            self.sheet, self._rows = sheet.name, sheet.to_python()
            self._top = sheet.start[0] if sheet.start else 0
        notes = [
            f"Read the sheet {sheet.name!r}, of {listing(sizes)}. To read another, save it alone."
        ]
        super().__init__(source.name, notes if len(sizes) > 1 else [], hints, self._records())

    def expected_rows(self) -> int:
        return len(self._rows)

    def _records(self) -> Iterator[Record]:
        for number, row in enumerate(self._rows, self._top + 1):
            yield number, [_text(cell) for cell in row]

    def parts(self, positions: Sequence[int]) -> Iterator[Part]:
        rows = (r for r in self._records() if r[0] >= self.first_line and self._fitted(*r) >= 0)
        return self._data_rows(self._in_parts(rows, range(len(self.columns))), positions)


def _text(cell: Any) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _check_extents(source: Source) -> None:
    """Refuse a vast sheet before it is loaded: the gaps between its values would take memory."""
    for member in (name for name in source.members if name.startswith("xl/worksheets/")):
        with zipfile.ZipFile(source.path) as archive, archive.open(member) as sheet:
            start = sheet.read(4096)
            # The declared size includes empty cells that merely have a format.
            if math.prod(_extent(_DECLARED.findall(start))) > MAX_CELLS:
                check_cells(*_extent(_FILLED.findall(start + sheet.read())), source.name)


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    last = max((letters.rjust(3, b"@") for letters, _ in cells), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
    return max((int(row) for _, row in cells), default=0), width
