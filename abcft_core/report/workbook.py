"""A report's tables as one Excel workbook."""

from dataclasses import replace
from io import BytesIO
from typing import Any

import pandas as pd
from xlsxwriter import Workbook

from abcft_core.answers.tables import labelled
from abcft_core.progress import Progress, silent
from abcft_core.report.content import Report
from abcft_core.words import unique

MOST_ROWS = 20_000
"""Of one table, unless all are asked for: the time goes with the number of cells."""
ROWS_PER_SHEET = 1_048_575
"""Excel's limit, less the heading. A longer table goes on in further sheets."""
_FORMATS = {
    "number": "0.00",
    "signed": "+0.00;-0.00;0.00",
    "precise": "0.000",
    "share": "0.0%",
    "points": "+0.0%;-0.0%;0.0%",
}
_THE_REST = "For all, use the page's CSV download or `abcft report --all-rows`."
_LONGEST_TEXT, _FIRST_YEAR = 32_767, 1900


def to_workbook(report: Report, progress: Progress = silent, *, all_rows: bool = False) -> bytes:
    """An "About" sheet with the findings, then a sheet per table. Text stays text."""
    content = BytesIO()
    about = [("Report", report.title), ("Scope", report.scope)]
    about += [(label, line) for label, lines in report.about.items() for line in lines]
    for answer in report.answers:
        lines = [
            answer.asked.in_words,
            *answer.asked.notices.values(),
            report.own_filters.get(answer),
            answer.headline,
            report.notes.get(answer),
            *map(str, answer.key_figures),
            *answer.notes,
        ]
        about += [(answer.asked.question, line) for line in lines if line]
    about += report.unanswered.items()
    sheets = {}
    tables = [(answer.asked.data, table) for answer in report.answers for table in answer.tables]
    for name, (data, table) in zip(unique(t.name for _, t in tables), tables, strict=True):
        frame = table.everything()
        if len(frame) > MOST_ROWS and not all_rows:
            cut = f"The sheet has the first {MOST_ROWS:,} of {len(frame):,} rows. {_THE_REST}"
            about.insert(2, (name, cut))
            name, frame = f"{name[-24:]} (part)", frame.head(MOST_ROWS)
        frame, kinds = labelled(data, replace(table, frame=frame, whole=None))
        for part, start in enumerate(range(0, len(frame), ROWS_PER_SHEET)):
            rows = frame.iloc[start : start + ROWS_PER_SHEET]
            sheets[f"{name} {part + 1}" if part else name] = rows, kinds
    sheets = {"About": (pd.DataFrame(about, columns=["topic", "summary"]), ["words"] * 2)} | sheets
    with Workbook(content, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        for done, (name, sheet) in enumerate(sheets.items()):
            progress(done / len(sheets), f"Writing {name}")
            _write_sheet(book, name, *sheet)
    return content.getvalue()


def _write_sheet(book: Workbook, name: str, frame: pd.DataFrame, kinds: list[str]) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True, "bottom": 1})
    numbers = {kind: book.add_format({"num_format": form}) for kind, form in _FORMATS.items()}
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    for at, (heading, values) in enumerate(frame.items()):
        texts = [value for value in values.head(200) if isinstance(value, str)]
        width = max(10, len(str(heading)) + 2, *map(len, texts)) + 2
        sheet.set_column(at, at, min(width, 90), wrapped if width > 90 else numbers.get(kinds[at]))
        write_text(sheet, 0, at, str(heading), bold)
    for row, cells in enumerate(frame.itertuples(index=False, name=None), 1):
        for at, value in enumerate(cells):
            if isinstance(value, str):
                write_text(sheet, row, at, value)
            elif isinstance(value, pd.Timestamp) and value.year < _FIRST_YEAR:
                write_text(sheet, row, at, value.date().isoformat())
            elif not pd.isna(value):
                sheet.write(row, at, value)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)


def write_text(sheet: Any, row: int, column: int, text: str, *look: Any) -> None:
    text = text[:_LONGEST_TEXT]
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup and copy it into the file unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *look)
    else:
        sheet.write_string(row, column, text, *look)
