"""Reading a set's text: clauses, their vectors, then aspects, signs and themes."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from abcft_core.data.dataset import Dataset
from abcft_core.data.mentions import MENTION, Correction, Mentions
from abcft_core.data.needs import need
from abcft_core.errors import AbcftError, NotEnoughDataError
from abcft_core.progress import Progress, part_of, silent
from abcft_core.text.aspects import Aspects, WordList
from abcft_core.text.clauses import Clauses, batches, sample
from abcft_core.text.corpus import Corpus
from abcft_core.text.corrections import corrected, latest_corrections
from abcft_core.text.detection import AspectClassifier
from abcft_core.text.language_model import Folder, LanguageModel
from abcft_core.text.polarity import SignClassifier
from abcft_core.text.suggestions import preview, suggested
from abcft_core.text.text_view import text_view, written
from abcft_core.text.themes import with_themes
from abcft_core.text.vectors import VectorStore
from abcft_core.words import counted

_LEARN_FROM, _SUGGEST_FROM = 16_000, 6_000
"""Clauses in the samples."""


def extract_aspects(
    data: Dataset,
    aspects: Mapping[str, WordList] | WordList | None = None,
    *,
    corrections: Sequence[Correction] | None = None,
    model: Folder | None = None,
    cache: Folder | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Dataset:
    """The same reviews, with these aspects as read from their text. None has some suggested.

    A set that was read before keeps its aspects, corrections and model, unless others are given.
    `model` is a folder with the encoder. `cache` is one that keeps the vectors beyond this process,
    and `executor` makes them. To cancel, raise from `progress`: the next call goes on from there.
    """
    need(data, "text", "read aspects from it")
    before = data.mentions
    if aspects is None and before is not None:
        aspects = before.words
    if corrections is None:
        corrections = () if before is None else before.corrections
    chosen = None if aspects is None else _checked(aspects)
    with _corpus_of(data, _LEARN_FROM, model, cache, executor, progress) as corpus:
        embedding = part_of(progress, 0, 0.9)
        _embed(lambda: (each.texts for each in _all_clauses(corpus)), corpus.store, embedding)
        if chosen is None:
            progress(0.9, "Looking for aspects")
            chosen = suggested(replace(corpus, clauses=sample(data, _SUGGEST_FROM)))
        progress(0.91, "Learning the aspects")
        taught = latest_corrections(corrections, chosen)
        about, signs = AspectClassifier(corpus, chosen, taught), SignClassifier(corpus, taught)
        found = _classify(corpus, about, signs, part_of(progress, 0.93, 0.96))
        none = np.zeros(len(data) + 1, np.int64), np.zeros(0, MENTION)
        mentions = Mentions(*none, dict(chosen), model=corpus.store.model.name).holding(*found)
        said = corrected(text_view(data, mentions), taught)
        said = with_themes(said, corpus, signs, part_of(progress, 0.96, 1))
    progress(1, "Done")
    return said


def suggest_aspects(
    data: Dataset,
    aspects: Mapping[str, WordList] | WordList | None = None,
    *,
    model: Folder | None = None,
    cache: Folder | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """aspect, words, reviews, share and three quotes, for what the text is about or for `aspects`.

    It reads `attrs["sampled"]` reviews, and scales the counts up. `attrs["aspects"]` can be edited
    and passed to `extract_aspects`.
    """
    need(data, "text", "read aspects from it")
    chosen = None if aspects is None else _checked(aspects)
    with _corpus_of(data, _SUGGEST_FROM, model, cache, executor, progress) as corpus:
        _embed(lambda: [corpus.clauses.texts], corpus.store, part_of(progress, 0, 0.9))
        progress(0.9, "Looking for aspects")
        chosen = chosen or suggested(corpus)
        table = preview(corpus, chosen, int(written(data).sum()))
    table.attrs["aspects"] = chosen
    return table


def time_left(seconds: float) -> str:
    if seconds < 55:
        return f"about {max(round(seconds / 5), 1) * 5} seconds left"
    unit, size = ("minute", 60) if seconds < 5400 else ("hour", 3600)
    return f"about {counted(round(seconds / size), unit)} left"


def _checked(aspects: Mapping[str, WordList] | WordList) -> Aspects:
    if not (chosen := Aspects(aspects)):
        raise AbcftError("Choose at least one aspect, or pass none to have some suggested.")
    return chosen


@contextmanager
def _corpus_of(
    data: Dataset,
    size: int,
    folder: Folder | None,
    cache: Folder | None,
    executor: Executor | None,
    progress: Progress,
) -> Iterator[Corpus]:
    if not len(clauses := sample(data, size)):
        raise NotEnoughDataError("No review has any words. Choose another text column.")
    model = LanguageModel.named(folder, "" if data.mentions is None else data.mentions.model)
    prepared = model.prepare(progress)
    try:
        store = VectorStore(Path(cache or _scratch().name).expanduser(), model, executor)
        # The products are small, and with one thread their sums do not depend on the machine.
        with threadpool_limits(1, "blas"):
            yield Corpus(data, clauses, store, VectorStore(prepared, model))
    except (OSError, BrokenExecutor) as error:
        raise AbcftError(
            f"The reading stopped ({getattr(error, 'strerror', None) or error}). Mend that and "
            "start it again: it goes on from where it was."
        ) from error


def _all_clauses(corpus: Corpus) -> Iterable[Clauses]:
    """Every clause of the set. A sample that is not full already has them all."""
    if len(corpus.clauses) < _LEARN_FROM:
        return [corpus.clauses]
    return batches(corpus.data, np.flatnonzero(written(corpus.data)))


def _classify(
    corpus: Corpus, about: AspectClassifier, signs: SignClassifier, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The review of each mention, and its record."""
    rows, found = [], []
    for clauses in _all_clauses(corpus):
        progress(clauses.row.min() / len(corpus.data), "Finding the opinions")
        vectors = corpus.store.of(clauses.texts)
        at, aspect = np.nonzero(about.scores(clauses, vectors) > 0)
        records = np.zeros(len(at), MENTION)
        for name in ("column", "start", "end"):
            records[name] = getattr(clauses, name)[at]
        records["aspect"], records["theme"] = aspect, -1
        records["sentiment"] = signs(clauses, vectors)[at]
        rows.append(clauses.row[at])
        found.append(records)
    return np.concatenate(rows), np.concatenate(found)


def _embed(
    texts: Callable[[], Iterable[Sequence[str]]], store: VectorStore, progress: Progress
) -> None:
    """Embed what is new. Time goes with the number of characters."""
    total = done = 0
    for number, text in enumerate(store.missing(texts())):
        total += len(text)
        if number % 20_000 == 0:
            progress(0, "Looking for new text")
    started = time.monotonic()

    def report(batch: list[str]) -> None:
        nonlocal done
        done += sum(map(len, batch))
        share = min(done / total, 1)
        left = (time.monotonic() - started) * (1 - share) / share
        progress(share, f"Reading the text, {time_left(left)}")

    if total:
        store.add(store.missing(texts()), report)


@cache
def _scratch() -> TemporaryDirectory[str]:
    """Where vectors stay until the process ends."""
    return TemporaryDirectory(prefix="abcft-vectors-")
