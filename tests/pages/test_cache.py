from threading import Event

import pytest

import abcft_core as ab
from pages.shared import cache


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(cache, "_QUIET_SECONDS", 0.01)


class Slow:
    """Work that reports progress until it is let go."""

    def __init__(self):
        self.starts, self.release, self.ended = 0, Event(), Event()

    def __call__(self, data, progress):
        self.starts += 1
        try:
            while not self.release.wait(0.005):
                progress(0.5, "Halfway")
        finally:
            self.ended.set()
        return len(data)


def click_away(monkeypatch, remember, work, data):
    """Streamlit stops a page's run by raising in the next element that it draws."""

    def stop(*_):
        raise InterruptedError

    with monkeypatch.context() as patch, pytest.raises(InterruptedError):
        patch.setattr(cache.st, "spinner", stop)
        remember(work, data)


def test_a_click_does_not_restart_long_work(monkeypatch, demo):
    monkeypatch.setattr(cache, "_ABANDONED_SECONDS", 600)
    remember, work = cache.Cache(2), Slow()
    click_away(monkeypatch, remember, work, demo)
    click_away(monkeypatch, remember, work, demo)
    work.release.set()
    assert (remember(work, demo), remember(work, demo), work.starts) == (len(demo), len(demo), 1)


def test_work_that_nobody_waits_for_stops_and_can_be_asked_for_again(monkeypatch, demo):
    remember, work = cache.Cache(2), Slow()
    click_away(monkeypatch, remember, work, demo)
    monkeypatch.setattr(cache, "_ABANDONED_SECONDS", 0)
    assert work.ended.wait(60)
    work.release.set()
    assert (remember.unseen(work, demo), work.starts) == (len(demo), 2)


def test_a_refusal_reaches_everyone_who_asks(demo):
    remember = cache.Cache(2)
    for _ in range(2):
        with pytest.raises(ab.AbcftError, match="no item"):
            remember(ab.controversial_aspects, demo, "nowhere")


def test_the_least_used_result_is_forgotten(demo):
    remember, calls = cache.Cache(2), []

    def work(data, key):
        calls.append(key)

    for key in "abacab":
        remember.unseen(work, demo, key)
    assert calls == list("abcb")
