"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from rocfront.io.tables.grid import GridTable, Record
from rocfront.io.tables.header import Hints
from rocfront.io.tables.source import Source
from rocfront.problem.capacity import check_cells
from rocfront.problem.errors import InputError, listing

_EXTENT = re.compile(rb'<dimension ref="[A-Z]+[0-9]+:([A-Z]{1,3})([0-9]{1,9})"')


class SpreadsheetTable(GridTable):
    """The first visible sheet that is not tiny beside the others, as a cover sheet is."""

    line_word = "sheet row"

    def __init__(self, source: Source, hints: Hints) -> None:
        with source.foreign_reader():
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
            self._rows = sheet.to_python()
            self._top = sheet.start[0] if sheet.start else 0
        notes = [
            f"Read the sheet {sheet.name!r}, of {listing(sizes)}. To read another, save it alone."
        ]
        super().__init__(source.name, notes if len(sizes) > 1 else [], hints)

    def expected_rows(self) -> int:
        return len(self._rows)

    def _grid(self) -> Iterator[Record]:
        for number, row in enumerate(self._rows, self._top + 1):
            yield number, [_text(cell) for cell in row]


def _text(cell: Any) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _check_extents(source: Source) -> None:
    """Refuse a vast sheet before it is loaded: its empty cells would take memory too."""
    for member in source.members:
        if member.startswith("xl/worksheets/"):
            with zipfile.ZipFile(source.path) as archive, archive.open(member) as sheet:
                extent = _EXTENT.search(sheet.read(4096))
            if extent:
                width = sum((c - 64) * 26**place for place, c in enumerate(reversed(extent[1])))
                check_cells(int(extent[2]), width, source.name)
