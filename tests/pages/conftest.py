import html
import json
import re

import pytest
from streamlit.testing.v1 import AppTest

from abcft_core.paths import DASHBOARD


@pytest.fixture
def open_page(monkeypatch):
    """`open_page("controversy", file, item="x")` runs a page on a file, or on the demo."""

    def run(name, file=None, **query):
        monkeypatch.setenv("ABCFT_FILES", json.dumps([str(file)] if file else []))
        app = AppTest.from_file(str(DASHBOARD), default_timeout=120)
        app.query_params.update(query)
        app.switch_page(f"pages/{name}.py").run()
        assert not app.exception, app.exception[0].message
        return app

    return run


@pytest.fixture
def said():
    """`said(app)` is all the literal text on a page."""
    return lambda app: html.unescape(
        " ".join(re.sub("<[^>]*>", "", element.proto.body) for element in app.get("html"))
    )
