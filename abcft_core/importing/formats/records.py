"""JSON and JSON Lines: where the reviews are, and each as a row of flat cells."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from abcft_core.errors import AbcftError
from abcft_core.importing import limits
from abcft_core.importing.formats.frames import MOST_SLOTS, flattened, gathered
from abcft_core.importing.names import Name
from abcft_core.importing.sheet import Sheet
from abcft_core.importing.words import DATE, HOLDER, TEXT, USER
from abcft_core.progress import Progress, silent

Record = dict[str, Any]

_BATCH = 4 * limits.MEGABYTE


def read_json(path: Path, progress: Progress) -> Sheet:
    """JSON Lines, or one document that holds a list of reviews."""
    with path.open(encoding="utf-8-sig") as file:
        start = list(islice(filter(str.strip, iter(lambda: file.readline(_BATCH), "")), 2))
    by_line = len(start) == 2 and all(line.lstrip().startswith("{") for line in start)
    if by_line and start[0].rstrip().endswith(("}", "},")):
        cells = gathered(_json_lines(path), path.stat().st_size / len(start[0]), progress)
        return Sheet.numbered(cells, "record").noting("The file is JSON Lines.")
    limits.DOCUMENT.check(path.stat().st_size / limits.MEGABYTE)
    cells = frame_of(_reviews(_parse(path.read_text(encoding="utf-8-sig"), 1)))
    return Sheet.numbered(cells, "record").noting("The file is JSON.")


def frame_of(records: Iterable[Record]) -> pl.DataFrame:
    def batches() -> Iterator[pl.DataFrame]:
        rows = (_flat(record, "", {}) for record in records)
        while batch := list(islice(rows, 5_000)):
            names = dict.fromkeys(name for row in batch for name in row)
            limits.COLUMNS.check(len(names))
            yield pl.DataFrame(batch, dict.fromkeys(names, pl.String))

    return gathered(batches(), 0, silent)


def parse_object(text: str) -> Any:
    """JSON, or an object as Python prints it. Raises `ValueError` if it is neither."""
    try:
        return json.loads(text, strict=False)
    except ValueError:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError):
            if len(text) < _BATCH:
                return ast.literal_eval(re.sub(r"(?<=: )nan\b", "None", text.strip()))
        raise


def _parse(text: str, first_line: int) -> Any:
    try:
        return parse_object(text)
    except json.JSONDecodeError as error:
        line = first_line + text.count("\n", 0, min(error.pos, len(text.rstrip())))
        raise AbcftError(f"Line {line} is not valid JSON ({error.msg}). Correct it.") from None


def _json_lines(path: Path) -> Iterator[pl.DataFrame]:
    first = 1
    with path.open(encoding="utf-8-sig") as file:
        while lines := file.readlines(_BATCH):
            numbered = [(at, line) for at, line in enumerate(lines, first) if line.strip()]
            objects = (_parse(line.rstrip().removesuffix(","), at) for at, line in numbered)
            quickly = _with_polars([line for _, line in numbered]) if len(numbered) > 1000 else None
            yield frame_of(_reviews(objects)) if quickly is None else quickly
            first += len(lines)


def _with_polars(lines: list[str]) -> pl.DataFrame | None:
    """Several times faster, where each line is one review of the same form."""
    try:
        if _holder(first := json.loads(lines[0])) or _listed_texts(first):
            return None
        scan = pl.scan_ndjson("".join(lines).encode(), infer_schema_length=None)
        if repr(scan.collect_schema()).count(":") > limits.COLUMNS.most:
            return None
        frame = flattened(scan.collect())
    except pl.exceptions.PolarsError, ValueError:
        return None
    rounded = (column.abs().max() or 0 for column in frame if column.dtype.is_float())
    return None if any(largest >= 2**53 for largest in rounded) else frame  # type: ignore[operator]


def _reviews(value: Any) -> Iterator[Record]:
    """The reviews in a list, a wrapper or each item, with what is said of the item around them."""
    if isinstance(value, dict):
        value = _as_records(value)
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise AbcftError("This JSON holds no list of reviews. Write each review as an object.")
    for record in value:
        if not isinstance(record, dict):
            yield from _reviews(record) if record is not None else ()
        elif key := _holder(record):
            around = {name: part for name, part in record.items() if not _has_objects(part)}
            around.pop(key, None)
            for review in _reviews(record[key]):
                yield {f"parent/{n}" if n in review else n: p for n, p in around.items()} | review
        elif count := _listed_texts(record):
            for at in range(count):
                yield {
                    n: p[at] if isinstance(p, list) and len(p) == count else p
                    for n, p in record.items()
                }
        else:
            yield record


def _listed_texts(record: Record) -> int:
    """How many reviews an item has as lists side by side: its titles, its texts, its stars."""
    lists = {key: len(p) for key, p in record.items() if isinstance(p, list) and len(p) > 1}
    texts = (
        n
        for key, n in lists.items()
        if Name.of(str(key)).only(TEXT) and not _has_objects(record[key])
    )
    count = next(texts, 0)
    return count if [*lists.values()].count(count) > 1 else 0


def _as_records(document: Record) -> list[Any]:
    """What an object at the top stands for, also in the forms that pandas writes."""
    parts = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [dict(zip(document["columns"], row, strict=False)) for row in document["data"]]
    if _holder(document) or not parts:
        return [document]
    if all(isinstance(part, dict) for part in parts):
        if len(parts) == 1 or _is_envelope(parts):
            return _as_records(max(parts, key=lambda part: len(_longest_list(part))))
        if all(str(key).isdecimal() for key in parts[0]):
            return [{name: part.get(row) for name, part in document.items()} for row in parts[0]]
        return [{"item" if _holder(part) else "id": key} | part for key, part in document.items()]
    if all(isinstance(part, list) for part in parts):
        if any(map(_has_objects, parts)):
            if len(parts) == 1:
                return parts[0]
            return [{"item": key, "reviews": part} for key, part in document.items()]
        return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
    # Whatever its name, as GeoJSON's `features`, the one list in what is no review holds them.
    lists = [part for part in parts if isinstance(part, list) and _has_objects(part)]
    return lists[0] if len(lists) == 1 and not _is_review(document, None) else [document]


def _is_envelope(parts: list[Record]) -> bool:
    """Such as a status and a result: they share no key, and only one has a list of its kind."""
    lists = sorted(map(_longest_list, parts), key=len, reverse=True)
    if not lists[0] or set(parts[0]).intersection(*parts):
        return False
    fields = set(lists[0][0])
    return not any(each and 2 * len(fields & {*each[0]}) > len(fields) for each in lists[1:])


def _longest_list(value: Any) -> list[Record]:
    """Of objects, at any depth of objects."""
    if isinstance(value, dict):
        return max(map(_longest_list, value.values()), key=len, default=[])
    return value if isinstance(value, list) and value and isinstance(value[0], dict) else []


def _has_objects(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_has_objects, value.values()))
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) or (isinstance(first, list) and _has_objects(first))


def _holder(record: Record) -> str | None:
    """The key of a list of reviews, as in `{"hotel": ..., "reviews": [...]}`."""
    for key, part in record.items():
        if isinstance(part, dict) and part and names_reviews(key):
            if _holder(part) or all(isinstance(each, dict) for each in part.values()):
                return key
        elif isinstance(part, list) and _has_objects(part):
            # A review's replies and buttons have a text too.
            reviews = names_reviews(key) or (
                _is_full_review(part[0]) and (_is_rated(part[0]) or not _is_rated(record))
            )
            if reviews and not _is_review(record, beside=key):
                return key
        elif part == [] and str(key).lower() == "reviews":
            return key
    return None


@lru_cache(1024)
def names_reviews(key: object) -> bool:
    return Name.of(str(key)).only(HOLDER, {"list", "all", "user", "customer", "top"})


def _is_full_review(value: Any) -> bool:
    return isinstance(value, dict) and len(value) > 2 and _is_review(value, None)


def _is_rated(record: Record) -> bool:
    """Whether it has both a rating and a text of its own."""
    names = [Name.of(str(key)) for key in record if not names_reviews(key)]
    return any(name.is_rating for name in names) and any(name.only(TEXT) for name in names)


def _is_review(record: Record, beside: str | None) -> bool:
    names = [Name.of(str(key)) for key in record if key != beside]
    personal = any(name.is_user or name.only(DATE) for name in names)
    said = any(name.has(TEXT) or name.is_rating for name in names if not name.has(HOLDER))
    return said and (personal or (beside is None and any(name.has(USER, TEXT) for name in names)))


def _flat(value: Any, path: str, row: Record) -> Record:
    """Columns named as `frames.flattened` names them."""
    for key, part in value.items() if isinstance(value, dict) else enumerate(value[:MOST_SLOTS]):
        if isinstance(part, list) and not _has_objects(part):
            part = "; ".join(each for each in part if isinstance(each, str))
        elif isinstance(part, list) and all(isinstance(p, dict) and len(p) == 1 for p in part):
            merged = {name: cell for each in part for name, cell in each.items()}
            part = merged if len(merged) == len(part) else part  # [{"Pay": 4}, {"Team": 5}]
        if isinstance(part, dict | list):
            _flat(part, f"{path}{key}/", row)
        elif type(part) is float:
            row[f"{path}{key}"] = None if part != part else repr(part).removesuffix(".0")
        else:
            row[f"{path}{key}"] = None if part is None else str(part)
    return row
