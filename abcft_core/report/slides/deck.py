"""The slides of a report: a cover, the main findings, each answer, and what it all rests on."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from io import BytesIO
from typing import Any

from abcft_core.answers.answer import Answer, Table
from abcft_core.answers.basis import basis
from abcft_core.charts import theme
from abcft_core.data.periods import day_text
from abcft_core.progress import Progress, silent
from abcft_core.report.content import Report
from abcft_core.report.slides import canvas, exhibits, tables
from abcft_core.report.slides.canvas import ACCENT, BODY, QUIET, WHITE, Box, Paragraph
from abcft_core.report.slides.figures import Grid, Plot, read_figure

_GRID_LINES, _LONGEST_TITLE, _REVIEW_SLIDES, _ABOUT_LINES = 20, 150, 3, 7
_COVER, _ON_COVER = "2B1F4A", "BFAAE6"
# Not after an initial or "St.", and not inside a quotation or brackets.
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])[.?!](?![^“(]*[”)])\s+(?![a-z])")


def to_deck(report: Report, progress: Progress = silent) -> bytes:
    """A .pptx file with one finding to a slide. Its method is in the speaker's notes."""
    deck = canvas.new_deck(report.title)
    _cover(deck, report)
    _list(deck, "Main findings", [_finding(each) for each in report.findings])
    others: dict[str, list[str]] = {}
    said = set()
    for done, answer in enumerate(report.answers):
        progress(done / len(report.answers), answer.asked.question)
        wanted, drawings = answer.asked.view in report.asked_for, _by_slide(answer)
        if not wanted and _is_slight(answer, drawings):
            others.setdefault(answer.headline, []).append(answer.asked.question)
        elif wanted or answer.headline not in said:
            said.add(answer.headline)
            _answer(deck, report, answer, drawings)
    for question, reason in report.unanswered.items():
        others.setdefault(reason, []).append(question)
    entries = [_entry(" ".join(asked), [reply], 18) for reply, asked in others.items()]
    _list(deck, "Questions without a slide", entries)
    _about(deck, report)
    content = BytesIO()
    deck.save(content)
    return content.getvalue()


def first_sentence(text: str) -> tuple[str, str]:
    """And the rest. Two short ones stay together, as the first may only name the subject."""
    ends = list(_SENTENCE_END.finditer(text))
    second = ends[1].start() if ends[1:] else len(text)
    end = next((end for end in ends if end.start() >= 36 or second > 75), None)
    first, rest = (text[: end.end()].rstrip(), text[end.end() :]) if end else (text, "")
    if len(first) > _LONGEST_TITLE and "; " in first:
        first, _, rest = text.partition("; ")
    return first, rest


def _cover(deck: Any, report: Report) -> None:
    slide = canvas.new_slide(deck, canvas.COVER)
    canvas.paint(slide.background.fill, _COVER)
    kicker, rest = Box(1, 2, 11.3, 4.8).cut(0.35)
    dated = Paragraph(f"Review report · {day_text(date.today())}", 18, _ON_COVER)
    canvas.put(slide, kicker, [dated])
    title = canvas.fitted([Paragraph(report.title, 44, WHITE, True)], rest.cut(1.6)[0])
    top, rest = rest.cut(canvas.height_of(title, rest.width), 0.3)
    canvas.put(slide, top, title, slide.shapes.title)
    small = (Paragraph(each, 16, _ON_COVER, space=12) for each in (report.filters, report.notice))
    canvas.put(slide, rest, [Paragraph(report.scope, 20, WHITE), *small], slide.placeholders[1])


def _list(deck: Any, title: str, entries: Sequence[Sequence[Paragraph]]) -> None:
    """On as many slides as it takes, without parting an entry."""
    top, body = BODY.cut(0.6)
    pages: list[list[Paragraph]] = []
    for entry in entries:
        if not pages or canvas.height_of([*pages[-1], *entry], body.width) > 1.3 * body.height:
            pages.append([])
        pages[-1] += entry
    for number, page in enumerate(pages):
        slide = canvas.new_slide(deck, canvas.TITLED)
        heading = Paragraph(f"{title}, continued" if number else title, 28, bold=True)
        canvas.put(slide, top, [heading], slide.shapes.title)
        canvas.put(slide, body, page)


def _about(deck: Any, report: Report) -> None:
    entries = []
    for label, lines in report.about.items():
        more = ["The rest is in the speaker's notes."] if lines[_ABOUT_LINES:] else []
        entries.append(_entry(label, [*lines[:_ABOUT_LINES], *more], 13))
    _list(deck, "About this deck", entries)
    if entries:
        _speaker_notes(deck.slides[-1], ["\n".join(lines) for lines in report.about.values()])


def _finding(text: str) -> list[Paragraph]:
    first, rest = first_sentence(text)
    return [
        Paragraph(first, 20, bold=True, space=18, listed=True),
        Paragraph(rest, 16, QUIET, listed=True),
    ]


def _entry(label: str, lines: Sequence[str], size: int) -> list[Paragraph]:
    return [Paragraph(label, size, ACCENT, True, 10), Paragraph("\n".join(lines), size)]


def _table(answer: Answer) -> Table | None:
    return next((each for each in answer.tables if each.shown and len(each.frame)), None)


def _by_slide(answer: Answer) -> list[list[Plot] | Grid]:
    """Two plots to a slide, and a heatmap on its own."""
    with theme.long_labels():
        figures = [chart.draw() for chart in answer.shown_charts or answer.charts]
    drawings = [each for figure in figures for each in read_figure(figure)]
    plots = [each for each in drawings if isinstance(each, Plot)]
    slides: list[list[Plot] | Grid] = [plots[at : at + 2] for at in range(0, len(plots), 2)]
    for grid in (each for each in drawings if isinstance(each, Grid)):
        most = _GRID_LINES // grid.lines
        for rows in (slice(at, at + most) for at in range(0, len(grid.rows), most)):
            slides.append(replace(grid, rows=grid.rows[rows], cells=grid.cells[rows]))
    return slides


def _is_slight(answer: Answer, drawings: list[list[Plot] | Grid]) -> bool:
    """Whether its slide would have next to nothing under the headline."""
    one_row = all(isinstance(each, Grid) and len(each.rows) == 1 for each in drawings)
    return not answer.key_figures and (one_row if drawings else _table(answer) is None)


def _answer(deck: Any, report: Report, answer: Answer, drawings: list[list[Plot] | Grid]) -> None:
    data, table, note = answer.asked.data, _table(answer), report.notes.get(answer, "")
    aside = [Paragraph("Note", 12, ACCENT, True), Paragraph(note, 16, space=2)] if note else []
    before = len(deck.slides)

    def start_slide(plots: Sequence[Plot] = ()) -> tuple[Any, Box]:
        slide = canvas.new_slide(deck, canvas.TITLED)
        continued = len(deck.slides) > before + 1
        body = _words(slide, answer, report.filters_on(answer), continued)
        _speaker_notes(slide, [answer.headline, note, answer.caption, *answer.notes, answer.method])
        if answer.key_figures and not continued:
            tall = len(plots) == 1 and plots[0].sideways and len(plots[0].labels) > 5
            body = exhibits.key_figures(slide, body, answer.key_figures, beside=tall and not note)
        room = body.columns(1, 1)[1].inside(0.2)
        room = room.cut(canvas.height_of(aside, room.width))[1]
        # Where the page shows words in the chart's place, the slide has both.
        quoting = plots and not answer.shown_charts
        quotes = exhibits.quotes(data, table, room) if table and quoting else []
        if aside or quotes:
            body, side = body.columns(1 if quotes else 3, 1) if drawings or table else (body, body)
            exhibits.panel(slide, side, aside + quotes)
        return slide, body

    for drawing in drawings:
        if isinstance(drawing, Grid):
            tables.heatmap(*start_slide(), drawing)
        else:
            exhibits.charts(*start_slide(drawing), drawing, answer.headline)
    if table and not drawings:
        start = 0
        for _ in range(_REVIEW_SLIDES if table.aspects == "rating" else 1):
            if start < len(table.frame):
                start = tables.table(*start_slide(), data, table, start)
    elif not drawings:
        start_slide()


def _speaker_notes(slide: Any, paragraphs: Sequence[str]) -> None:
    text = "\n\n".join(filter(None, paragraphs))
    slide.notes_slide.notes_text_frame.text = canvas.xml_text(text)


def _words(slide: Any, answer: Answer, filters: str, continued: bool) -> Box:
    """Write all that goes above and below an answer's exhibits, and return the room between."""
    asked, (first, rest) = answer.asked, first_sentence(answer.headline)
    kicker = f"{asked.in_full} · Continued" if continued else asked.in_full
    canvas.put(slide, canvas.KICKER, [Paragraph(kicker, 13, ACCENT, True)])
    title = Paragraph(first, 24 if len(first) <= _LONGEST_TITLE else 20, bold=True)
    body = _at_top(slide, BODY, title, 1.05, slide.shapes.title)
    lead = Paragraph(" ".join([rest, *asked.notices.values()]).strip(), 16)
    body = _at_top(slide, body, lead, 1.1)
    body = body.cut(0.08, 0)[1]
    small = Paragraph(" ".join([answer.caption, *answer.notes]).strip(), 11, QUIET)
    body, foot = body.cut(body.height - min(0.6, small.height(body.width)) - 0.05, 0.05)
    canvas.put(slide, foot, [small])
    canvas.put(slide, canvas.FOOTER, [Paragraph(basis(answer, filters), 10, QUIET)])
    return body


def _at_top(slide: Any, box: Box, words: Paragraph, most: float, shape: Any = None) -> Box:
    """Put words at the top of a box, and return what is left of it."""
    paragraphs = canvas.fitted([words], box.cut(most)[0])
    top, rest = box.cut(canvas.height_of(paragraphs, box.width))
    canvas.put(slide, top, paragraphs, shape)
    return rest
