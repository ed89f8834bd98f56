"""Native tables: an answer's rows, or a heatmap's coloured cells."""

from dataclasses import replace
from typing import Any

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Inches

from abcft_core.answers.answer import Table
from abcft_core.answers.columns import FORMATS
from abcft_core.answers.html import shortened
from abcft_core.answers.tables import Shown, shown
from abcft_core.data.dataset import Dataset
from abcft_core.report.slides import canvas
from abcft_core.report.slides.canvas import ACCENT, INK, QUIET, TINT, WHITE, Box, Paragraph
from abcft_core.report.slides.figures import Grid

_MOST_ROWS, _LONGEST_TEXT, _MARGIN = 12, 320, 0.08

Cell = tuple[Paragraph, str, PP_ALIGN]
"""Its words, its colour and their alignment."""


def table(slide: Any, box: Box, data: Dataset, source: Table, start: int = 0) -> int:
    """The rows from `start` and the columns that fit. Returns where the rows left over start."""
    found = shown(data, replace(source, frame=source.frame.iloc[start:]), _MOST_ROWS)
    prose = [each for each in found if each.column.kind == "prose"][:1]
    wanted = [c for c in found if c.column.kind != "prose" and not (prose and c.rates_aspect)]
    wordy = any(len(text) > _LONGEST_TEXT / 2 for each in prose for text in each.texts)
    size = 12 if wordy else 15 if len(wanted) <= 5 else 13
    needs = [min(_width(each, size), 2.6 if wordy else 3.7) for each in wanted]
    while sum(needs) > (0.55 if prose else 1.05) * box.width and len(needs) > 1:
        del needs[-1]
    columns = [*wanted[: len(needs)], *prose]
    shares = [*needs, box.width - sum(needs)] if prose else needs
    widths = [each.width for each in box.columns(*shares, gap=0)]
    sides = [PP_ALIGN.RIGHT if c.column.kind in FORMATS else PP_ALIGN.LEFT for c in columns]
    rows: list[list[Cell]] = []
    for at, row in enumerate(zip(*([c.column.label, *c.texts] for c in columns), strict=True)):
        ink, colour = (INK, WHITE if at % 2 else TINT) if at else (WHITE, ACCENT)
        texts = (Paragraph(brief(text), size, ink, not at) for text in row)
        rows.append([(words, colour, side) for words, side in zip(texts, sides, strict=True)])
    heights = [_height(row, widths) + 0.18 for row in rows]
    while len(rows) > 2 and sum(heights) > box.height - 0.3:
        del rows[-1], heights[-1]
    _cells(slide, box, rows, widths, heights)
    end, total = start + len(rows) - 1, len(source.frame)
    cut = [f"On this slide: rows {start + 1} to {end} of {total:,}."] if end - start < total else []
    cut += [f"The first {len(needs)} of {len(wanted)} columns."] if wanted[len(needs) :] else []
    canvas.put(slide, box.cut(sum(heights), 0.08)[1], [Paragraph(" ".join(cut), 11, QUIET)])
    return end


def brief(text: str) -> str:
    """On one line, and if it is cut, not within a word."""
    text = " · ".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    space = text.rfind(" ", _LONGEST_TEXT - 25, _LONGEST_TEXT)
    return shortened(text, space if len(text) > _LONGEST_TEXT and space > 0 else _LONGEST_TEXT)


def heatmap(slide: Any, box: Box, grid: Grid) -> None:
    height = min(1, (box.height - 0.5) / len(grid.rows))
    size = max(7, min(18, int(56 * height / (0.25 + 0.75 * grid.lines)), 150 // len(grid.columns)))
    small = min(size, 14)
    first = min(3.2, 0.3 + max(canvas.text_width(name, small) for name in grid.rows))
    widths = [first, *[min(3.4, (box.width - first) / len(grid.columns))] * len(grid.columns)]

    def name(text: str, width: float, room: float, side: PP_ALIGN) -> Cell:
        place = Box(0, 0, width - 2 * _MARGIN, room)
        fitted = canvas.fitted([Paragraph(text, small)], place)
        return fitted[0] if fitted else Paragraph("", small), WHITE, side

    heads = zip([grid.title, *grid.columns], widths, strict=True)
    rows = [[name(text, width, 0.5, PP_ALIGN.CENTER) for text, width in heads]]
    for label, cells in zip(grid.rows, grid.cells, strict=True):
        own = [(Paragraph(text, size), colour, PP_ALIGN.CENTER) for text, colour in cells]
        rows.append([name(label, first, height, PP_ALIGN.RIGHT), *own])
    _cells(slide, box, rows, widths, [_height(rows[0], widths) + 0.06, *[height] * len(grid.rows)])


def _cells(
    slide: Any, box: Box, rows: list[list[Cell]], widths: list[float], heights: list[float]
) -> None:
    native = slide.shapes.add_table(len(rows), len(widths), *box.lengths).table
    native.first_row = native.horz_banding = False
    for column, width in zip(native.columns, widths, strict=True):
        column.width = Inches(width)
    for row, cells, height in zip(native.rows, rows, heights, strict=True):
        row.height = Inches(height)
        for cell, (words, colour, side) in zip(row.cells, cells, strict=True):
            cell.margin_left = cell.margin_right = Inches(_MARGIN)
            cell.margin_top = cell.margin_bottom = 0
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            canvas.paint(cell.fill, colour)
            # An empty cell would be as tall as the default font.
            first, *others = (words.text or " ").split("\n")
            below = (replace(words, text=each, size=round(0.75 * words.size)) for each in others)
            canvas.write(cell.text_frame, [replace(words, text=first), *below], side)


def _width(column: Shown, size: int) -> float:
    """Its heading may wrap between words, and so may long values."""
    texts = [*column.column.label.split(), *column.texts]
    return 0.25 + 1.05 * max(canvas.text_width(text, size) for text in texts)


def _height(row: list[Cell], widths: list[float]) -> float:
    return max(c[0].height(width - 2 * _MARGIN) for c, width in zip(row, widths, strict=True))
