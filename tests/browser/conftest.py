import os
from contextlib import ExitStack

import pytest

from benchmarks.driving import ABCFT, chromium, chromium_path, serving, settle


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def serve(tmp_path):
    """`serve(*arguments)` starts `abcft serve` on this test's own library."""
    with ExitStack() as servers:
        yield lambda *arguments, env=None: servers.enter_context(
            serving([*ABCFT, "serve", *arguments], tmp_path, env)
        )


@pytest.fixture
def visit(browser):
    """`visit(url)` opens a page as a new visitor, who shares no cookies with the others."""
    with ExitStack() as visitors:

        def open_page(url, **options):
            context = browser.new_context(**{"viewport": {"width": 1280, "height": 1600}} | options)
            page = visitors.enter_context(context).new_page()
            page.goto(url)
            settle(page)
            return page

        yield open_page
