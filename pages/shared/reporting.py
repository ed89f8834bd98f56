"""The buttons that hand a stakeholder the report or its tables."""

import streamlit as st

import abcft_core as ab
from pages.shared import filtering
from pages.shared.cache import Cache

_reports = Cache(4)
_EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def buttons(whole: ab.Dataset, item: str | None = None) -> None:
    """Downloads for all items or for one, under the filters in force. Built on the click."""
    filters = filtering.chosen()
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        downloads = st.container(horizontal=True, width="content")
        ids = st.checkbox("With reviewer ids", help="Off by default: reports get forwarded.")

    def report() -> ab.Report:
        return _reports.unseen(ab.build_report, whole, item, filters=filters, reviewer_ids=ids)

    downloads.download_button(
        "Report on this item" if item else "Report",
        lambda: ab.to_html(report()),
        "report.html",
        "text/html",
        on_click="ignore",
        icon=":material/description:",
    )
    downloads.download_button(
        "Excel tables",
        lambda: ab.to_workbook(report()),
        "report.xlsx",
        _EXCEL,
        on_click="ignore",
        icon=":material/table:",
    )
