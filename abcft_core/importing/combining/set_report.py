"""The report of a set of several files: what each brought, and what to beware of."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from abcft_core.data.periods import YEAR, is_overdue
from abcft_core.data.report import ReadReport
from abcft_core.data.scale import Scale
from abcft_core.importing.combining.overlap import Additions
from abcft_core.importing.combining.rows import TEXT, common_scales
from abcft_core.importing.combining.same import Same
from abcft_core.importing.people import OWN_WORDS
from abcft_core.words import counted, listed, quoted
lazy from abcft_core.importing.combining.sources import Export


def set_report(
    exports: Sequence[Export], rows: pl.DataFrame, additions: dict[str, Additions], same: Same
) -> ReadReport:
    """Years of exports say much the same, so the last to say a thing speaks for its source."""
    reports = [export.data.report for export in exports]
    last = {export.source: export for export in exports}.values()
    notes = [*_origins(exports, rows, additions), *conversions(exports), *_declared(same)]
    notes += [f"{export.name}: {' '.join(export.data.report.notes)}" for export in last]
    warnings = {
        (export.source, re.sub(r"\d[\d,]*", "", each)): f"{export.name}: {each}"
        for export in exports
        for each in (*export.data.report.warnings, *additions[export.name].warnings)
    }
    left_out = [
        pl.DataFrame(table).select(pl.lit(export.name).alias("from file"), pl.all())
        for export in exports
        if (table := export.data.report.rows_left_out) is not None
    ]
    roles = dict.fromkeys(role for each in reports for role in each.roles)
    return ReadReport(
        notes=tuple(notes),
        warnings=(*_missing(exports, rows), *_counted_twice(rows), *warnings.values()),
        rows=sum(each.rows for each in reports),
        kept=sum(each.kept for each in reports),
        superseded=sum(each.superseded for each in reports),
        set_aside=sum(each.set_aside for each in reports),
        reviews=len(rows),
        anonymous=rows["user"].null_count(),
        roles={
            role: tuple(dict.fromkeys(n for each in reports for n in each.roles.get(role, ())))
            for role in roles
        },
        strays=tuple(
            replace(each, column=f"{export.name}: {each.column}")
            for export in exports
            for each in export.data.report.strays
        ),
        shared_ids=tuple(dict.fromkeys(id for each in reports for id in each.shared_ids)),
        rows_left_out=pl.concat(left_out, how="diagonal_relaxed").to_arrow() if left_out else None,
    )


def conversions(exports: Sequence[Export]) -> Iterator[str]:
    """Which ratings are put on another scale."""
    scale, overall_scale = common_scales(exports)

    def others(scales: dict[str, Scale | None], usual: Scale | None) -> str:
        return listed([f"{n!r} ({s})" for n, s in scales.items() if s not in (None, usual)], 8)

    if moved := others({p.source: p.data.overall_scale for p in exports}, overall_scale):
        yield (
            f"Overall ratings are put on one scale, {overall_scale}. Those of {moved} are "
            "converted, so that the lowest stays the lowest and the highest the highest."
        )
    if moved := others({p.source: p.data.scale for p in exports if p.data.aspects}, scale):
        yield (
            f"Aspects are shown on a scale of {scale}. The ratings of {moved} are converted, and "
            "each keeps its own sentiment."
        )


def warnings_beside(whole: ReadReport, exports: Sequence[Export]) -> list[str]:
    """Those that are not about one of these files."""
    return [w for w in whole.warnings if not w.startswith(tuple(f"{p.name}: " for p in exports))]


def _origins(
    exports: Sequence[Export], rows: pl.DataFrame, additions: dict[str, Additions]
) -> Iterator[str]:
    sizes = rows.group_by("source", maintain_order=True).len().rows()
    for source, size in sizes:
        first, *later = (export.name for export in exports if export.source == source)
        yield f"Source {source!r} has {counted(size, 'review')}, from {quoted([first, *later], 4)}."
        for name in later[-3:]:
            yield f"{name!r} is taken as another export of {source!r}: {additions[name]}."
    if len(sizes) > 1:
        yield "Users of different sources are different people, also where their ids are the same."


def _declared(same: Same) -> Iterator[str]:
    for kind, groups in vars(same).items():
        for group in groups[:5]:
            yield f"The {kind} {quoted(group, 8)} are taken as one."
        if more := len(groups[5:]):
            yield f"So are {counted(more, 'more group')} of {kind}."


def _missing(exports: Sequence[Export], rows: pl.DataFrame) -> Iterator[str]:
    """A forgotten export makes some months look quiet, and gives them another mix of sites."""
    if "date" not in rows:
        return
    dated = rows.select("source", "date").drop_nulls().partition_by("source")
    days = {each["source"][0]: each["date"].to_numpy() for each in dated}
    newest = max(each.max() for each in days.values())
    ended = [f"{n!r} ends on {own.max()}" for n, own in days.items() if is_overdue(own, newest)]
    if ended:
        yield (
            f"The reviews run to {newest}, but {listed(ended)}. Until a newer export is added, "
            f"later periods lack {'that source' if len(ended) == 1 else 'those sources'}."
        )
    for export in exports:
        if export.data.dates is None or export.source not in days:
            continue
        start, own = np.nanmin(export.data.dates), days[export.source]
        if start > newest - YEAR and is_overdue(before := own[own < start], start):
            yield (
                f"{export.source!r} has no reviews from {before.max()} until {export.name!r} "
                f"starts, on {start}. Is an export missing?"
            )


def _counted_twice(rows: pl.DataFrame) -> Iterator[str]:
    """A site that changes the columns of its export looks like another site."""
    if (body := f"{TEXT}body:1") not in rows or rows["source"].n_unique() < 2:
        return
    written = rows.filter(pl.col(body).str.len_chars() >= OWN_WORDS)
    key = pl.struct(name for name in (body, "date") if name in rows).hash()
    written = written.select("source", owner=pl.col("source").first().over(key))
    written = written.with_columns(size=pl.len().over("source"))
    pairs = written.group_by(pl.all(), maintain_order=True).len()
    for source, owner, size, count in pairs.rows():
        if source != owner and count >= max(3, 0.2 * size):
            yield (
                f"{count:,} reviews of {source!r} are in {owner!r} too, word for word, and count "
                "twice. If the two are one site, add the file as an export of that source instead."
            )
