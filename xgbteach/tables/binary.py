"""The cells of a Parquet file or a workbook, which already tell numbers from text."""

from pathlib import Path
from zipfile import ZipFile

import pandas as pd
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from .footer import without_notes
from .header import find_header, named
from .numbers import settle_decimal
from .reading import GLANCE, MAX_CELLS, MAX_COLUMNS, MAX_MB, Reading, require_within


def read_parquet(path: Path, _: Reading) -> pd.DataFrame:
    from pyarrow.parquet import ParquetFile  # slow to import, and only this format needs it

    with ParquetFile(path) as file:
        size = file.metadata
        require_within(size.num_columns, MAX_COLUMNS, "columns")
        require_within(size.num_columns * size.num_rows, MAX_CELLS, "cells")
        table = file.read().to_pandas(date_as_object=False)
    index_is_data = table.index.names != [None]
    return table.reset_index(drop=not index_is_data).rename(columns=str)


def read_workbook(path: Path, reading: Reading) -> pd.DataFrame:
    rows = _largest_sheet(path, reading)
    top = rows[:GLANCE]
    settle_decimal([cell for row in top for cell in row if isinstance(cell, str)], reading)
    start, names = find_header([[str(cell) for cell in row] for row in top], reading)
    cells = pd.DataFrame(rows, dtype=object)[start:]
    return without_notes(named(cells.where(cells.ne("")), names), reading)


def _largest_sheet(path: Path, reading: Reading) -> list[list[object]]:
    with ZipFile(path) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    require_within(unpacked / 1e6, 2 * MAX_MB, "MB unpacked")

    with CalamineWorkbook.from_path(path) as book:
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        require_within(sheet.width, MAX_COLUMNS, "columns")
        rows = sheet.to_python(skip_empty_area=False)
    if len(sheets) > 1:
        reading.notes.append(f"Only the largest sheet, {sheet.name!r}, is read.")
    # A workbook stores 1990 as 1990.0, which would be wrong as a name or as a code.
    return [[int(c) if type(c) is float and str(c).endswith(".0") else c for c in r] for r in rows]
