"""What every page does first."""

from html import escape
from pathlib import Path

import streamlit as st

import abcft_core as ab
from pages.shared import evidence, filtering, navigation, sources, text

_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"
# Our own, since the browser would fetch a Material icon from a third party.
_ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
_ABOUT = "**ABCFT**: analytics for reviews that are rated by aspect."
# Streamlit opens a page as far down as the last was scrolled, and on a phone under the sidebar.
_ARRIVAL = """<script>
if (window.shownPage !== location.pathname) document.querySelector(".stMain")?.scrollTo(0, 0);
window.shownPage = location.pathname;
document.body.onclick = ({target}) => {
  if (matchMedia("(max-width: 767px)").matches && target.closest(".stSidebar .stPageLink a"))
    document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
};
</script>"""


def start(question: str, subtitle: str) -> ab.Dataset:
    """Draw the sidebar and the title, and return the reviews that pass the analyst's filters.

    Each page calls this itself: a deep link into a fresh server runs without `dashboard.py`.
    """
    return narrow(frame(question, subtitle))


def frame(question: str, subtitle: str, shows_data: bool = True) -> ab.Dataset:
    """The first half of `start`, for a page that needs the whole data set."""
    navigation.register()
    # Without an entry of ours Streamlit hides its menu, and with it the choice of theme.
    st.set_page_config(f"{question} · ABCFT", _ICON, "wide", menu_items={"About": _ABOUT})
    st.html(_STYLE)
    menu = st.sidebar.container()
    with text.explained(stop=True):
        data = sources.choose()
    with menu:
        st.html('<p class="brand">ABCFT <span>reviews by aspect</span></p>')
        navigation.menu()
    st.title(question, anchor=False)
    badge = '<span class="badge">Synthetic data: hotels and guests are invented</span>'
    line = f'<span class="caption">{escape(subtitle)}</span> '
    # Scripts run here, so this line must never hold users' text.
    st.html(line + badge * (data.synthetic and shows_data) + _ARRIVAL, unsafe_allow_javascript=True)
    return data


def narrow(whole: ab.Dataset) -> ab.Dataset:
    """The second half of `start`."""
    data = filtering.apply(whole)
    evidence.open_if_asked(data)
    return data
