"""The formats that bring their own structure: DataFrames, Parquet and Excel."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pandas as pd
import polars as pl
import pyarrow as pa

from abcft_core.data.reading import limits
from abcft_core.data.reading.batches import Batch, Collector, named
from abcft_core.data.reading.header import HEAD_ROWS, find_header, role_count
from abcft_core.data.reading.mapping import AmbiguousError, Mapping
from abcft_core.data.reading.names import Name
from abcft_core.data.reading.table import Table, quoted
from abcft_core.errors import AbcftError
from abcft_core.progress import Progress
from abcft_core.words import counted

_BATCH_CELLS = 6_000_000


def read_frame(frame: pd.DataFrame) -> Table:
    limits.check_shape(*frame.shape)
    has_header = not isinstance(frame.columns, pd.RangeIndex)
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    collector = Collector()
    titles = [_title(name) if has_header else f"column {name}" for name in frame.columns]
    collector.add([(title, _from_pandas(frame.iloc[:, at])) for at, title in enumerate(titles)])
    return replace(collector.table(), has_header=has_header)


def _title(name: object) -> str:
    """The levels of a pivot table's header make a path, as nested fields do."""
    levels = name if isinstance(name, tuple) else (name,)
    return "/".join(filter(None, (str(level).strip() for level in levels)))


def _from_pandas(column: pd.Series) -> pa.Array:
    kind = column.cat.categories.dtype if column.dtype == "category" else column.dtype
    if isinstance(kind, pd.PeriodDtype):  # Arrow would keep a count of periods since 1970.
        column = column.astype(kind).dt.start_time
    elif isinstance(kind, pd.IntervalDtype):
        column = column.astype("category").cat.rename_categories(str)
    try:
        array = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # Mixed types, such as 5 beside "n/a".
        array = pa.array(column.astype(object).map(str, na_action="ignore"), from_pandas=True)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def read_parquet(files: Sequence[Path], root: Path, progress: Progress) -> Table:
    """One file, or a folder's parts. Folder names such as `city=Rome` become columns."""
    import pyarrow.parquet as pq

    shapes = [pq.read_metadata(file) for file in files]
    rows, width = sum(each.num_rows for each in shapes), max(each.num_columns for each in shapes)
    limits.check_shape(rows, width)
    collector = Collector()

    def batches() -> Iterator[Batch]:
        for file in files:
            folders = [part.split("=", 1) for part in file.relative_to(root).parts[:-1]]
            keys = {unquote(each[0]): unquote(each[1]) for each in folders if len(each) == 2}
            with pq.ParquetFile(file, pre_buffer=False) as part:
                for batch in part.iter_batches(min(2**19, _BATCH_CELLS // max(1, width))):
                    progress(collector.rows / rows, "Reading the file")
                    yield [*named(batch)] + [
                        (
                            key,
                            pa.repeat(value.replace("__HIVE_DEFAULT_PARTITION__", ""), len(batch)),
                        )
                        for key, value in keys.items()
                        if key not in batch.schema.names
                    ]

    collector.add_all(batches())
    parts = f" in {counted(len(files), 'part')}" if len(files) > 1 else ""
    return collector.table().noting(f"The file is Parquet{parts}.")


def read_workbook(path: Path, mapping: Mapping) -> Table:
    import fastexcel

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            _check_sheets(archive)
    try:
        book = fastexcel.read_excel(path.read_bytes())
        wanted = book.sheet_names
        if mapping.sheet is not None:
            wanted = [choose_part(wanted, mapping.sheet)]
        options: dict[str, Any] = {"header_row": None, "skip_rows": 0, "dtypes": "string"}
        sheets = {name: book.load_sheet(name, **options).to_polars() for name in wanted}
    except fastexcel.FastExcelError as error:
        raise AbcftError(
            "The workbook cannot be opened: it is damaged or has a password. Save it again."
        ) from error
    heads = {name: sheet.head(HEAD_ROWS).fill_null("").rows() for name, sheet in sheets.items()}
    name = _review_sheet(heads)
    lines = range(1, HEAD_ROWS + 2)
    header = find_header(heads[name], lines, mapping.header)
    cells = sheets[name].slice(header.first_data_row)
    collector = Collector()
    collector.add([(n, c.rechunk().to_arrow()) for n, c in zip(header.names, cells, strict=False)])
    table = replace(collector.table(header.first_data_row + 1), has_header=header.row is not None)
    others = f", one of {len(book.sheet_names)}" if len(book.sheet_names) > 1 else ""
    return table.noting(
        f"The file is a workbook: sheet {name!r}{others}.", header.note("row", lines)
    )


def _check_sheets(archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full grid, so one far-off cell could take all the memory."""
    limits.DOCUMENT.check(sum(each.file_size for each in archive.infolist()) / limits.MEGABYTE)
    for name in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            sheet = pl.Series([archive.read(name).decode(errors="replace")])
            cells = sheet.str.extract_all(r'<c r="[A-Z]{1,3}\d{1,7}"([^>]*[^/>])?>')[0]
            rows = cells.str.extract(r"(\d+)").unique().to_list()
            letters = cells.str.extract("([A-Z]+)").unique().to_list()
            widths = [sum((ord(c) - 64) * 26**at for at, c in enumerate(e[::-1])) for e in letters]
            limits.SHEET.check(max(map(int, rows), default=0) * max(widths, default=0))


def _review_sheet(heads: dict[str, list[tuple[str, ...]]]) -> str:
    def promise(head: list[tuple[str, ...]]) -> tuple[bool, bool, bool]:
        wide = [row for row in head if sum(map(bool, row)) >= 3]
        users = any(Name.of(cell).is_user for row in wide[:5] for cell in row)
        return len(wide) > 1, any(role_count(row) for row in wide[:5]), users

    best = max(map(promise, heads.values()), default=None)
    names = [name for name, head in heads.items() if promise(head) == best]
    return names[0] if best and not best[0] else choose_part(names, None)


def choose_part(names: Sequence[str], wanted: str | int | None) -> str:
    """A workbook's sheet or an archive's file: by name, by position, or the only one."""
    if wanted is None and len(names) == 1:
        return names[0]
    for position, name in enumerate(names):
        if wanted == name or (wanted not in names and str(wanted) == str(position)):
            return name
    cause = "Several parts could hold the reviews" if wanted is None else f"There is no {wanted!r}"
    raise AmbiguousError(
        f"{cause}. Choose one of {quoted(names)} with the sheet option.",
        "sheet",
        {name: name for name in names},
    )
