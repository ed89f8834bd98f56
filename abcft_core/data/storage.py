"""A `Dataset` as a folder of uncompressed Arrow files, which open by memory mapping."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from abcft_core.data.dataset import Dataset, Segment
from abcft_core.data.report import ReadReport, Stray
from abcft_core.data.scale import Scale
from abcft_core.data.vocabulary import Vocabulary


def write(data: Dataset, folder: Path) -> None:
    reviews = {"user": data.user_codes, "item": data.item_codes}
    reviews |= {f"segment {at}": segment.codes for at, segment in enumerate(data.segments)}
    # Days go in as plain integers, so that they too come back without a copy.
    days = None if data.dates is None else data.dates.view(np.int64)
    columns: dict[str, dict[str, Any]] = {
        "reviews": {**reviews, "overall": data.overall, "day": days, "text": data.texts},
        "ratings": {"code": data.rating_codes.T.ravel()},
        "levels": {"level": data.levels},
        "users": {"id": data.users.ids},
        "items": {"id": data.items.ids, "name": data.items.names},
    }
    columns |= {f"segment-{at}": {"id": each.values.ids} for at, each in enumerate(data.segments)}
    tables = {
        name: pa.table({title: values for title, values in each.items() if values is not None})
        for name, each in columns.items()
    }
    if data.report.rows_left_out is not None:
        tables["left-out"] = data.report.rows_left_out
    folder.mkdir()
    checksums = {}
    for name, table in tables.items():
        with (folder / f"{name}.arrow").open("w+b") as file:
            with pa.ipc.new_file(file, table.schema) as writer:
                writer.write_table(table)
            sync(file)
        checksums[name] = _checksum(_mapped(folder, name))
    about = {
        "aspects": data.aspects,
        "segments": [segment.name for segment in data.segments],
        "scale": astuple(data.scale),
        "overall_scale": data.overall_scale and astuple(data.overall_scale),
        "synthetic": data.synthetic,
        "digest": data.digest,
        "report": asdict(replace(data.report, rows_left_out=None)),
        "checksums": checksums,
    }
    write_json(folder / "about.json", about)


def read(folder: Path, name: str) -> Dataset:
    """Raises `ValueError`, `LookupError`, `TypeError` or `OSError` if the folder is damaged."""
    about = json.loads((folder / "about.json").read_bytes())
    tables = {}
    for part, checksum in about["checksums"].items():
        content = _mapped(folder, part)
        if _checksum(content) != checksum:
            raise ValueError(f"{part}.arrow has changed")
        tables[part] = pa.ipc.open_file(content).read_all()

    def column(part: str, title: str) -> Any:
        return tables[part][title].chunk(0) if title in tables[part].column_names else None

    def numbers(part: str, title: str) -> Any:
        return None if (array := column(part, title)) is None else array.to_numpy()

    days = numbers("reviews", "day")
    data = Dataset(
        users=Vocabulary("user", column("users", "id")),
        items=Vocabulary("item", column("items", "id"), column("items", "name")),
        aspects=tuple(about["aspects"]),
        user_codes=numbers("reviews", "user"),
        item_codes=numbers("reviews", "item"),
        rating_codes=numbers("ratings", "code").reshape(-1, tables["reviews"].num_rows).T,
        levels=numbers("levels", "level"),
        scale=Scale(*about["scale"]),
        overall=numbers("reviews", "overall"),
        overall_scale=about["overall_scale"] and Scale(*about["overall_scale"]),
        dates=None if days is None else days.view("datetime64[D]"),
        texts=column("reviews", "text"),
        segments=tuple(
            Segment(
                title,
                Vocabulary(title, column(f"segment-{at}", "id")),
                numbers("reviews", f"segment {at}"),
            )
            for at, title in enumerate(about["segments"])
        ),
        name=name,
        synthetic=about["synthetic"],
        report=_report(about["report"], tables.get("left-out")),
    )
    if len(data.aspects) != data.rating_codes.shape[1]:
        raise ValueError("the aspects do not match the ratings")
    vars(data)["digest"] = about["digest"]
    return data


def write_json(path: Path, content: object) -> None:
    with path.open("wb") as file:
        file.write(json.dumps(content, indent=1).encode() + b"\n")
        sync(file)


def sync(file: Any) -> None:
    """On disk before anything points to it."""
    file.flush()
    os.fsync(file.fileno())


def _report(saved: dict[str, Any], left_out: pa.Table | None) -> ReadReport:
    fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in saved.items()}
    fields["roles"] = {role: tuple(names) for role, names in saved["roles"].items()}
    fields["strays"] = tuple(Stray(**each) for each in saved["strays"])
    fields["rows_left_out"] = left_out
    return ReadReport(**fields)


def _mapped(folder: Path, part: str) -> pa.Buffer:
    with pa.memory_map(os.fsencode(folder / f"{part}.arrow")) as file:
        return file.read_buffer()


def _checksum(content: pa.Buffer) -> list[int]:
    """The size, and the sum of the 64-bit words: it finds changed bytes at the speed of memory."""
    words = np.frombuffer(content, "<u8", content.size // 8)
    return [content.size, int(words.sum(dtype=np.uint64))]
