"""A plot as a PowerPoint chart, with the workbook behind its "Edit data".

python-pptx embeds both, but has no whiskers, bands or labelled rows, and its own workbook would
take a name that starts with "=" for a formula. So they are written here, through `chart.xml`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs

from abcft_core.report.slides.canvas import QUIET, WHITE, Box, printable, text_width, xml_text
from abcft_core.report.slides.figures import Mark, Plot, Series, plain
from abcft_core.report.slides.scales import Ticks, excel_code, form_of, written
from abcft_core.report.templates import template
from abcft_core.report.workbook import write_text

_DAY_ZERO = pd.Timestamp("1899-12-30")
_MOST_LABELS = 14
_LABELS = {"circle": "{}", "triangle-right": "→ {}", "triangle-left": "{} ←"}
_GREY, _BRIGHTNESS = "9AA3AD", (0.3, 0.59, 0.11)
_ORDER = ("band", "bar", "points")


@dataclass(frozen=True)
class SheetColumn:
    """A column of the chart's workbook: the address of its heading and that of its values."""

    heading: str
    values: Sequence[Any]
    top: str
    address: str
    code: str


class NativeChart:
    """Has the two members that python-pptx asks of a chart's data."""

    def __init__(self, plot: Plot, box: Box) -> None:
        self._plot, self._box = plot, box
        self._columns: list[SheetColumn] = []
        self._size, self._frame = _room_for_rows(plot, box)
        bars = any(each.kind == "bar" for each in plot.series)
        zero = [0] if bars else []
        self._scale = Ticks.of(plot.values, [*_extent(plot), *plot.value_lines, *zero])
        if plot.sideways:  # Lying bars cannot share a chart with a line.
            by_category = bars and not any(plot.value_lines)
        else:
            named = plot.labels or isinstance(plot.series[0].marks[0].at, str | pd.Timestamp)
            by_category = bool(bars or named)
        self._parts = self._categories() if by_category else self._scatter()

    def xml_bytes(self, _chart_type: object) -> bytes:
        chart = template("slides/chart.xml", text=xml_text)
        shared = {"scale": self._scale, "size": self._size, "frame": self._frame}
        return chart.render(**self._parts, **shared, sideways=self._plot.sideways).encode()

    @property
    def xlsx_blob(self) -> bytes:
        content = BytesIO()
        with Workbook(content, {"in_memory": True}) as book:
            sheet = book.add_worksheet()
            for at, column in enumerate(self._columns):
                sheet.set_column(at, at, 20, book.add_format({"num_format": column.code}))
                for row, value in enumerate([column.heading, *column.values]):
                    if isinstance(value, str):
                        write_text(sheet, row, at, printable(value))
                    elif value is not None:
                        sheet.write_number(row, at, value)
        return content.getvalue()

    def _categories(self) -> dict[str, Any]:
        """Bars, lines and bands over one column of names or days."""
        plot, scale = self._plot, self._scale
        used = [mark.at for each in plot.series for mark in each.marks]
        dated = isinstance(used[0], pd.Timestamp)
        listed = plot.places.categoryarray or plot.labels
        places = list(dict.fromkeys([*listed, *used, *(plot.place_lines if dated else ())]))
        places = places if isinstance(used[0], str) else sorted(places)
        names = [_day(at) if dated else plot.labels.get(at) or _name(at) for at in places]
        title = plain(plot.places.title.text)
        categories = self._column(title, names, "d mmm yyyy" if dated else "General")
        series = [replace(each, kind="bar") if plot.sideways else each for each in plot.series]
        if not plot.sideways:
            for at in plot.place_lines:
                if at in places:
                    upright = Mark(at, scale.low, QUIET, 0, scale.high - scale.low)
                    series.append(replace(_reference("", [upright]), line=0, whisker_colour=QUIET))
            for value, words in plot.value_lines.items():
                series.append(_reference(words, [Mark(at, value, QUIET) for at in places]))
        bars = [mark.at for each in series if each.kind == "bar" for mark in each.marks]
        few = len(set(bars) if plot.stacked else bars) <= 2 * _MOST_LABELS
        # In a pile that is neither counts nor shares of a whole, a bar may only be a margin.
        few &= not plot.stacked or scale.form == ",.0f" or np.allclose(_piles(plot), 1)
        drawn = []
        for each in sorted(series, key=lambda each: _ORDER.index(each.kind)):
            for part in _unbroken(each, places):
                own = {mark.at: mark for mark in part.marks}
                form = form_of(part.marks)
                if few and part.kind == "bar" and not _whiskered(part):
                    form = form if any(mark.text for mark in part.marks) else scale.form
                drawn.append(self._series(part, [own.get(at) for at in places], form))
        return {
            "series": drawn,
            "categories": categories,
            "calendar": _calendar(used) if dated else None,
            "stacked": plot.stacked,
            "overlap": plot.stacked or len(set(bars)) == len(bars),
        }

    def _scatter(self) -> dict[str, Any]:
        """Points on two numeric axes. Rows get their names from a series without marks."""
        plot, scale, rows = self._plot, self._scale, len(self._plot.labels)
        places = [mark.at for each in plot.series for mark in each.marks]
        across = Ticks("", 0, rows, 1) if rows else Ticks.of(plot.places, places)
        roomy = 0 < rows <= 3 * (self._box.height - 1.2) and all(at in plot.labels for at in places)
        series = []
        for value, words in plot.value_lines.items():
            first, last = (rows - 0.5, -0.5) if rows else (across.low, across.high)
            line = [Mark(first, value, QUIET), Mark(last, value, QUIET, text=words)]
            series.append(_reference(words, line))
        series += [_whisker_lines(each) for each in plot.series if _whiskered(each)]
        series += [_points(each, scale.form if roomy else "") for each in plot.series]
        if rows:
            names = [Mark(at, scale.low, QUIET, text=f"{n} ") for at, n in plot.labels.items()]
            series.append(Series("names", "Row names", names, QUIET))
        drawn, longest = [], max(len(each.marks) for each in series)
        for each in series:
            # LibreOffice drops a series that is shorter than a later one.
            marks: list[Any] = [None if math.isnan(m.value) else m for m in each.marks]
            marks += [None] * (longest - len(marks))
            if rows:
                self._column("", [m and plot.labels.get(round(m.at)) for m in marks])
            own = self._series(each, marks)
            places = [m and (rows - 0.5 - m.at if rows else m.at) for m in marks]
            drawn.append(own | {"places": self._column(across.title or "Position", places)})
        return {"series": drawn, "categories": None, "across": across}

    def _series(
        self, series: Series, marks: Sequence[Mark | None], form: str | None = None
    ) -> dict[str, Any]:
        """With a `form`, the marks' labels are their cells' values, and follow an edit."""
        scale, filled = self._scale, {at: mark for at, mark in enumerate(marks) if mark}
        name, code = series.name or scale.title, excel_code(scale.form)
        cells = self._column(name, [mark and mark.value for mark in marks], code)
        whiskers = [
            self._column(f"{name}, interval {side}", [m and getattr(m, side) for m in marks], code)
            for side in (("above", "below") if _whiskered(series) else ())
        ]
        labels = {at: mark.text for at, mark in filled.items() if mark.text and not form}
        if series.kind == "bar" and self._plot.stacked and (form or labels):
            room = 0.4 * (scale.high - scale.low) / self._box.width
            labels |= {at: "" for at, mark in filled.items() if abs(mark.value) < room}
        return vars(series) | {
            "marks": marks,
            "cells": cells,
            "whiskers": whiskers,
            "labels": dict(sorted(labels.items())),
            "code": form and excel_code(form),
            "pale": np.dot(list(bytes.fromhex(series.colour or WHITE)), _BRIGHTNESS) > 150,
        }

    def _column(self, heading: str, values: Sequence[Any], code: str = "General") -> SheetColumn:
        at, values = len(self._columns), [None if pd.isna(each) else each for each in values]
        top, rest = xl_range_abs(0, at, 0, at), xl_range_abs(1, at, len(values), at)
        self._columns.append(SheetColumn(heading, values, f"Sheet1!{top}", f"Sheet1!{rest}", code))
        return self._columns[-1]


def _room_for_rows(plot: Plot, box: Box) -> tuple[int, tuple[float, ...] | None]:
    """The size of the rows' names, and the shares of the box that they leave for the marks."""
    if not (plot.sideways and plot.labels):
        return 12, None
    widest = 1.08 * max(text_width(name, 1) for name in plot.labels.values())
    by_height = 56 * (box.height - 1.2) / len(plot.labels)
    by_width = 0.45 * box.width / (widest or 1)
    size = int(np.clip(min(by_height, by_width), 8, 14))
    left = min(0.6, (size * widest + 0.3) / box.width)
    legend = sum(text_width(each.name, 12) + 0.5 for each in plot.series if each.in_legend)
    top = 0.25 + 0.25 * math.ceil(legend / (0.85 * box.width))
    return size, (left, top / box.height, 0.96 - left, 1 - (top + 0.7) / box.height)


def _extent(plot: Plot) -> list[float]:
    marks = [mark for each in plot.series for mark in each.marks]
    ends = [end for m in marks for end in (m.value, m.value - m.below, m.value + m.above)]
    return ends + (_piles(plot) if plot.stacked else [])


def _piles(plot: Plot) -> list[float]:
    marks = [mark for each in plot.series if each.kind == "bar" for mark in each.marks]
    values = pd.Series([mark.value for mark in marks], dtype=float)
    return values.groupby([pd.Series([mark.at for mark in marks]), values < 0]).sum().tolist()


def _whiskered(series: Series) -> bool:
    return series.kind != "band" and any(mark.above >= 0 for mark in series.marks)


def _unbroken(series: Series, places: list[Any]) -> list[Series]:
    """Bands and bare lines are drawn across gaps, where not every program would do that itself.

    A band is an area without colour, with its width stacked on that.
    """
    if series.kind == "bar" or (series.kind == "points" and series.marks[0].symbol != "none"):
        return [series]
    along = {at: _day(at) if isinstance(at, pd.Timestamp) else k for k, at in enumerate(places)}
    known = sorted(series.marks, key=lambda mark: along[mark.at])

    def filled(part: str, name: str, colour: str, beyond: float | None) -> Series:
        values = [getattr(mark, part) for mark in known]
        every = np.interp([*along.values()], [along[m.at] for m in known], values, beyond, beyond)
        marks = [replace(known[0], at=at, value=v) for at, v in zip(places, every, strict=True)]
        return replace(series, name=name, marks=marks, colour=colour)

    if series.kind == "points":
        return [filled("value", series.name or "Line", series.colour, math.nan)]
    name = series.name or "Interval"
    return [
        filled("value", f"{name}, at least", "", None),
        filled("above", f"{name}, width", series.colour, None),
    ]


def _points(series: Series, form: str) -> Series:
    """Dots without whiskers. With a `form`, each of the main ones states its value."""
    marks = [replace(mark, below=math.nan, above=math.nan) for mark in series.marks]
    for mark in marks:
        if series.kind == "bar":
            mark.symbol, mark.size = "circle", 11
        if form and not mark.text and mark.symbol in _LABELS:
            mark.text = _LABELS[mark.symbol].format(written(mark.value, form))
    return replace(series, kind="points", marks=marks)


def _whisker_lines(series: Series) -> Series:
    """A broken line, since LibreOffice reads no error bars that run across."""
    ends = [
        Mark(mark.at, value, series.whisker_colour)
        for mark in series.marks
        for value in (mark.value - mark.below, mark.value + mark.above, math.nan)
    ]
    return Series(
        "points",
        f"{series.name}, interval" if series.name else "Interval",
        ends,
        series.whisker_colour,
        line=2,
    )


def _reference(words: str, marks: list[Mark]) -> Series:
    return Series("points", words or "Reference line", marks, _GREY, line=1.5, dashed=True)


def _calendar(days: list[pd.Timestamp]) -> dict[str, Any]:
    """Eight labels at most, a round number of months or days apart."""
    span, count = (max(days) - min(days)).days, len(set(days))
    monthly = len({(day.year, day.month) for day in days}) == count
    if span < 90 and not monthly:
        return {"base": "days", "step": span // 7 + 1, "unit": "days", "code": "d mmm"}
    months = span / 31 / max(min(count - 1, 7), 1)
    step = next((each for each in (1, 2, 3, 6) if each >= months), 12 * math.ceil(months / 12))
    code = "yyyy" if step >= 12 else "mmm yyyy"
    return {"base": "months" if monthly else "days", "step": step, "unit": "months", "code": code}


def _day(day: pd.Timestamp) -> int:
    return (day.date() - _DAY_ZERO.date()).days


def _name(at: Any) -> str:
    return plain(at) if isinstance(at, str) else f"{at:.4g}"
