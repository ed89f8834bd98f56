"""Sentences that may hold users' text, which Streamlit's own elements would render as Markdown."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

import abcft_core as ab
from abcft_core.errors import MissingColumnError
from pages.shared import navigation


def answer(sentence: str) -> None:
    """The sentence that a view opens on."""
    _show("answer", sentence)


def heading(words: str) -> None:
    _show("heading", words, ' role="heading" aria-level="2"')


def plain(sentence: str) -> None:
    _show("", sentence)


def label(words: str) -> None:
    """Stands in for the label of a widget that is named by users' text."""
    _show("label", words)


def caption(sentence: str) -> None:
    _show("caption", sentence)


def notice(sentence: str) -> None:
    """Why there is nothing to show."""
    _show("notice", sentence, ' role="status"')


def method(markdown: str) -> None:
    """The formula behind a view. Unlike the rest, this is Markdown: no users' text."""
    st.expander("How this is computed", icon=":material/function:").markdown(markdown)


@contextmanager
def explained(stop: bool = False) -> Iterator[None]:
    """Show the core's refusal of a question as a notice, and go on after the block or stop."""
    try:
        yield
    except ab.AbcftError as error:
        notice(str(error))
        if isinstance(error, MissingColumnError):
            navigation.link(
                "data", "Choose the columns", view="saved", detail=navigation.chosen("data")
            )
        if stop:
            st.stop()


def _show(kind: str, words: str, attributes: str = "") -> None:
    if words:
        st.html(f'<p class="literal {kind}"{attributes}>{escape(words)}</p>')
