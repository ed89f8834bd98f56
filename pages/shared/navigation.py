"""The pages, and the ways from one to another.

The analyst's choices live in the URL and nowhere else. Every link carries them along, so they
follow from page to page, survive a refresh and can be sent to a colleague.
"""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

# File name, which is also the URL path: title and icon.
PAGES = {
    "overview": ("Overview", "dashboard"),
    "controversy": ("Controversy", "call_split"),
    "scorecard": ("Item scorecard", "fact_check"),
    "positive_users": ("Most positive users", "favorite"),
    "neighbors": ("Neighbours and opponents", "group"),
    "clusters": ("Clusters", "bubble_chart"),
    "user": ("User", "person"),
    "recommend": ("Recommend", "recommend"),
    "compare_models": ("Compare models", "balance"),
    "data": ("Data", "upload_file"),
}
_FOLDER = Path(__file__).resolve().parent.parent
_PAGE_ONLY = ("view", "detail", "cause", "split")

Choice = str | Sequence[str] | None


def register() -> st.Page:
    """Tell Streamlit the pages, and return the one that is asked for."""
    return st.navigation([_page(name) for name in PAGES], position="hidden")


def menu() -> None:
    with st.container(gap="xsmall"):
        for name, (title, icon) in PAGES.items():
            st.page_link(
                _page(name),
                label=title,
                icon=f":material/{icon}:",
                query_params=_url({}),
                width="stretch",
            )


def link(name: str, label: str, **choices: Choice) -> None:
    """A link to a page. `label` is Markdown, so it must not hold users' text."""
    st.page_link(
        _page(name),
        label=label,
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params=_url(choices),
    )


def go(name: str, **choices: Choice) -> None:
    # Streamlit first writes the choices to this page's URL, where Back returns: keep its view.
    st.switch_page(_page(name), query_params=_url(choices, leaving=False))


def chosen(name: str) -> str | None:
    return st.query_params.get(name)


def choose(**choices: Choice) -> None:
    """Put choices in the URL, as one step of the browser's history. None removes one."""
    if choices.keys() & {"item", "aspect"}:
        choices["cause"] = None  # Another split opens on its own best explanation.
    st.query_params.from_dict(_url(choices, leaving=False))


def _url(choices: dict[str, Choice], leaving: bool = True) -> dict[str, list[str]]:
    names = [name for name in st.query_params if not (leaving and name in _PAGE_ONLY)]
    url: dict[str, Choice] = {name: st.query_params.get_all(name) for name in names}
    return {
        name: [value] if isinstance(value, str) else list(value)
        for name, value in (url | choices).items()
        if value
    }


def _page(name: str) -> st.Page:
    return st.Page(_FOLDER / f"{name}.py", title=PAGES[name][0], default=name == "overview")
