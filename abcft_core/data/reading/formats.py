"""The formats that bring their own structure: DataFrames, Parquet, Excel and JSON."""

from __future__ import annotations

import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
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
from abcft_core.data.reading.names import DATE, USER, Name
from abcft_core.data.reading.table import Table, quoted
from abcft_core.errors import AbcftError
from abcft_core.progress import Progress
from abcft_core.words import counted

_BATCH_CELLS = 6_000_000
_JSON_BATCH = 16 * limits.MEGABYTE


def read_frame(frame: pd.DataFrame) -> Table:
    limits.check_shape(*frame.shape)
    has_header = not isinstance(frame.columns, pd.RangeIndex)
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    collector = Collector()
    titles = [str(name).strip() if has_header else f"column {name}" for name in frame.columns]
    collector.add([(title, _from_pandas(frame.iloc[:, at])) for at, title in enumerate(titles)])
    return replace(collector.table(), has_header=has_header)


def _from_pandas(column: pd.Series) -> pa.Array:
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
            sizes = [member.file_size for member in archive.infolist()]
        limits.DOCUMENT.check(sum(sizes) / limits.MEGABYTE)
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


def _review_sheet(heads: dict[str, list[tuple[str, ...]]]) -> str:
    def promise(head: list[tuple[str, ...]]) -> tuple[bool, bool, bool]:
        wide = [row for row in head if sum(map(bool, row)) >= 3]
        users = any(Name.of(cell).is_user for row in wide[:5] for cell in row)
        return len(wide) > 1, any(role_count(row) for row in wide[:5]), users

    best = max(map(promise, heads.values()), default=None)
    names = [name for name, head in heads.items() if promise(head) == best]
    return names[0] if best and not best[0] else choose_part(names, None)


def choose_part(names: Sequence[str], wanted: str | int | None) -> str:
    """A workbook's sheet or an archive's file, by name or position; without either, the only one."""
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


def read_json(path: Path, progress: Progress) -> Table:
    """JSON Lines, or one document that holds a list of reviews."""
    with path.open(encoding="utf-8-sig") as file:
        start = list(islice(filter(str.strip, iter(lambda: file.readline(_JSON_BATCH), "")), 2))
    by_line = len(start) == 2 and all(line.lstrip().startswith("{") for line in start)
    by_line = by_line and start[0].rstrip().endswith(("}", "},"))
    collector = Collector()
    chunks = _json_lines(path, progress) if by_line else _json_document(path)
    collector.add_all(_records(*chunk) for chunk in chunks)
    kind = "JSON Lines" if by_line else "JSON"
    return collector.table(unit="record").noting(f"The file is {kind}.")


def _json_lines(path: Path, progress: Progress) -> Iterator[tuple[int, list[str]]]:
    line, size = 1, path.stat().st_size
    with path.open(encoding="utf-8-sig") as file:
        while lines := file.readlines(_JSON_BATCH):
            progress(min(1, file.buffer.tell() / size), "Reading the file")
            yield line, lines
            line += len(lines)


def _json_document(path: Path) -> Iterator[tuple[int, list[str]]]:
    limits.DOCUMENT.check(path.stat().st_size / limits.MEGABYTE)
    records = _parse_json(path.read_text(encoding="utf-8-sig"), 1)
    if isinstance(records, dict):
        parts = list(records.values())
        if isinstance(records.get("columns"), list) and isinstance(records.get("data"), list):
            records = [dict(zip(records["columns"], row, strict=False)) for row in records["data"]]
        elif parts and all(isinstance(part, dict) for part in parts) and len(parts) > 1:
            # pandas writes {column: {row: value}}; others write {review id: review}.
            by_column = all(key.isdecimal() for key in parts[0])
            records = pd.DataFrame(records, dtype=object).to_dict("records") if by_column else parts
        else:
            records = [records]
    if not isinstance(records, list) or not all(isinstance(each, dict) for each in records):
        raise AbcftError("This JSON holds no list of reviews. Write each review as an object.")
    for start in range(0, len(records), 50_000):
        yield 1, [json.dumps(each) + "\n" for each in records[start : start + 50_000]]


def _parse_json(text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + text.count("\n", 0, min(error.pos, len(text.rstrip())))
        raise AbcftError(f"Line {line} is not valid JSON ({error.msg}). Correct it.") from None


def _records(first_line: int, lines: list[str]) -> Batch:
    text = "".join(filter(str.strip, lines))
    if "NaN" in text or "Infinity" in text:  # Python writes these, though JSON has neither.
        text = re.sub(r'("(?:[^"\\]|\\.)*")|-?Infinity|NaN', lambda m: m[1] or "null", text)
    if not text:
        return []
    try:
        frame = pl.read_ndjson(text.encode(), infer_schema_length=None)
    except pl.exceptions.PolarsError as error:
        for number, line in enumerate(lines, first_line):
            if line.strip():
                _parse_json(line, number)
        raise AbcftError(
            "A field of this JSON is an object or a list in some reviews and a plain value in "
            "others. Give it one form, with null where it is missing."
        ) from error
    return [(column.name, column.rechunk().to_arrow()) for column in _one_review_a_row(frame)]


def _one_review_a_row(frame: pl.DataFrame) -> pl.DataFrame:
    """Open up a list of reviews, as in `{"hotel": ..., "reviews": [...]}` or `{"data": [...]}`."""
    for name, kind in frame.schema.items():
        if isinstance(kind, pl.Struct) and frame.width == 1:
            return _one_review_a_row(frame.unnest(name))
        if isinstance(kind, pl.List) and isinstance(kind.inner, pl.Struct):
            inner = [each.name for each in kind.inner.fields]
            holder = Name.of(name).has({"reviews", "data", "results", "responses", "records"})
            personal = any(Name.of(each).has(USER, DATE) for each in inner)
            reviewed = any(Name.of(each).has(USER) for each in frame.columns if each != name)
            if len(inner) > 2 and (holder or (personal and not reviewed) or frame.width == 1):
                outer = {each: f"parent/{each}" for each in frame.columns if each in inner}
                listed_as = outer.get(name, name)
                opened = frame.rename(outer).filter(pl.col(listed_as).list.len() > 0)
                return _one_review_a_row(opened.explode(listed_as).unnest(listed_as))
    return frame
