"""What a slide shows under its headline: key figures, charts and quotes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import batched
from typing import Any

from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.text import MSO_ANCHOR
from pptx.util import Inches

from abcft_core.answers.answer import KeyFigure, Table
from abcft_core.answers.columns import BLANK, FORMATS
from abcft_core.answers.tables import Shown, shown
from abcft_core.charts import theme
from abcft_core.data.dataset import Dataset
from abcft_core.report.slides import canvas
from abcft_core.report.slides.canvas import INK, QUIET, TINT, Box, Paragraph
from abcft_core.report.slides.charts import NativeChart
from abcft_core.report.slides.figures import Plot
from abcft_core.report.slides.tables import brief

_TONES = {1: "1F6AA8", 0: INK, -1: "B8550F"}
_QUOTES = 6


def key_figures(slide: Any, box: Box, figures: Sequence[KeyFigure], beside: bool) -> Box:
    """Cards at the top of a box, or if they fit there `beside` a chart. Returns the room left."""
    pairs = list(batched(figures, 2, strict=False))
    if not beside or 1.4 * len(pairs) > box.height:
        return _cards(slide, box, figures, max(len(figures), 3))
    rest, side = box.columns(1.6, 1)
    for pair in pairs:
        side = _cards(slide, side, pair, 2)
    return rest


def _cards(slide: Any, box: Box, figures: Sequence[KeyFigure], across: int) -> Box:
    shares = [1] * across
    width = box.columns(*shares, gap=0.15)[0].width - 0.24
    details = max(Paragraph(each.detail, 11).height(width) for each in figures)
    row, below = box.cut(0.96 + min(details, 0.56))
    for figure, place in zip(figures, row.columns(*shares, gap=0.15), strict=False):
        canvas.block(slide, place, TINT)
        inner = place.inside(0.12)
        label, rest = inner.cut(0.22, 0)
        value, detail = rest.cut(0.5, 0)
        if tallest := max(figure.bars, default=0):
            value, chart = value.columns(3, 2, gap=0.05)
            bars = chart.columns(*[1] * len(figure.bars), gap=0.1 / len(figure.bars))
            for size, bar in zip(figure.bars, bars, strict=True):
                foot = bar.cut(0.43 - 0.38 * size / tallest, 0)[1]
                canvas.block(slide, replace(foot, height=foot.height - 0.06), theme.ACCENT[1:])
        canvas.put(slide, label, [Paragraph(figure.label, 12, QUIET)])
        large = canvas.fitted([Paragraph(figure.value, 28, _TONES[figure.tone], True)], value, 0.45)
        canvas.put(slide, value, large)
        canvas.put(slide, detail, [Paragraph(figure.detail, 11, QUIET)])
    return below


def charts(slide: Any, box: Box, plots: Sequence[Plot], description: str) -> None:
    """Side by side, with their rows level."""
    rows = max(len(plot.labels) if plot.sideways else 9 for plot in plots)
    box = box.cut(min(box.height, 1.6 + rows))[0]  # A few rows are not stretched over a slide.
    for plot, place in zip(plots, box.columns(*[1] * len(plots)), strict=True):
        if any(each.has_legend for each in plots) and not plot.has_legend:
            place = place.cut(0.25, 0)[1]
        native = NativeChart(plot, place)
        frame = slide.shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, *place.lengths, native)
        frame.element.xpath(".//p:cNvPr")[0].set("descr", canvas.xml_text(description))


def quotes(data: Dataset, source: Table, room: Box) -> list[Paragraph]:
    """As many of a table's own words as fit, from each side in turn, over what they are about."""
    frame = source.frame
    if "sentiment" in frame:
        frame = frame.iloc[frame.groupby("sentiment").cumcount().argsort(kind="stable")]
    columns = shown(data, replace(source, frame=frame), 5 * _QUOTES)
    prose = next((each for each in columns if each.column.kind == "prose"), None)
    facts = [c for c in columns if c.column.kind != "prose" and not c.rates_aspect][:4]
    found = []
    for row, text in enumerate(prose.texts if prose else ()):
        if text not in ("", BLANK):
            about = " · ".join(_fact(c, row) for c in facts if c.texts[row] not in ("", BLANK))
            found += [Paragraph(f"“{brief(text)}”", 15, space=12), Paragraph(about, 11, QUIET)]
    found = found[: 2 * _QUOTES]
    while len(found) > 4 and canvas.height_of(found, room.width) > 1.1 * room.height:
        del found[-2:]
    return found


def panel(slide: Any, box: Box, paragraphs: Sequence[Paragraph]) -> None:
    """Text on a tint that is as tall as it needs."""
    paragraphs = canvas.fitted(paragraphs, box.inside(0.2))
    box = replace(box, height=canvas.height_of(paragraphs, box.width - 0.4) + 0.42)
    frame = canvas.block(slide, box, TINT).text_frame
    frame.word_wrap, frame.vertical_anchor = True, MSO_ANCHOR.MIDDLE
    frame.margin_left = frame.margin_right = Inches(0.2)
    canvas.write(frame, paragraphs)


def _fact(fact: Shown, row: int) -> str:
    """A bare number says nothing without its heading."""
    bare = fact.column.kind in FORMATS and fact.column.kind != "day"
    return f"{fact.column.label}: {fact.texts[row]}" if bare else fact.texts[row]
