"""A theme's label: the few words from its own quotes that best stand for them all."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from abcft_core.text.corpus import Corpus
from abcft_core.text.examples import subjects, word_kinds
from abcft_core.text.masking import masked
from abcft_core.text.polarity import SignClassifier
from abcft_core.text.terms import WordFinder, english_counts, tokens
from abcft_core.text.vectors import Vectors

_PIECE = re.compile(
    r"\[\S+\]|[,;:()!?\"\uff0c、。\uff01]|\.(?!\d)|\s[-–]\s"
    r"|\b(?:but|however|although|though|which|because|with|so that)\b",
    re.I,
)
_OPENING = re.compile(
    r"^(?:(?:the|an?|our|my|and|also|as well|otherwise|unfortunately"
    r"|(?:there|it) (?:is|are|was|were)(?! not))\s+)+",
    re.I,
)
_GOOD_OPENINGS = ("very", "too", "only", "few", "plenty", "lots")
_NEGATIONS = ("no", "not")
_LOOSE_ENDS = ("ve", "except", "whatsoever", "presumably", "itself")
_OPTIONS, _QUOTES, _MOST_WORDS, _MOST_CHARACTERS = 8, 60, 7, 60


@dataclass(frozen=True, eq=False)
class UnnamedTheme:
    """A cluster of quotes, the most typical first, that may become a theme."""

    aspect: int
    sign: int
    centre: Vectors
    quotes: list[str]


def choose_labels(
    unnamed: Sequence[UnnamedTheme],
    words: Mapping[str, Sequence[str]],
    corpus: Corpus,
    signs: SignClassifier,
) -> list[str]:
    """A label for each, or "" where nothing short says it.

    The best is near the centre, brief, in English, on the theme's side, and names its subject.
    """
    options = [_options(theme.quotes, corpus) for theme in unnamed]
    corpus.store.of([option for each in options for option in each])  # All in one go.
    names_aspect = WordFinder([[name, *each] for name, each in words.items()])
    labels = []
    for theme, own in zip(unnamed, options, strict=True):
        closeness = corpus.gist(own) @ theme.centre
        side = theme.sign * signs.meaning(corpus.store.of(own))
        score = closeness + 0.1 * side.clip(-1, 0.5) + np.array([_style(each) for each in own])
        score[names_aspect(own)[:, theme.aspect]] += 0.03
        score[(closeness < 0.6) | (side < 0.2)] = -np.inf
        labels.append(own[score.argmax()] if np.isfinite(score).any() else "")
    return labels


def _options(quotes: list[str], corpus: Corpus) -> list[str]:
    """Whole short pieces of the quotes, and runs of words that several share."""
    pieces = [
        piece
        for quote in quotes[:_QUOTES]
        for part in _PIECE.split(masked(quote))
        if (piece := _OPENING.sub("", " ".join(part.split())).strip(" -–'"))
    ]
    shared = Counter(run for piece in pieces for run in dict.fromkeys(_runs(piece, corpus)))
    runs = [run for run, count in shared.most_common(_OPTIONS // 2) if count > 1]
    whole = [piece for piece in pieces if len(piece) <= _MOST_CHARACTERS]
    # The sort is stable, so among pieces of a good length the most typical stay first.
    whole.sort(key=lambda piece: _style(piece) < -0.05)
    distinct = {each.lower(): each[0].upper() + each[1:] for each in [*runs, *whole]}
    return list(distinct.values())[:_OPTIONS]


def _runs(piece: str, corpus: Corpus) -> Iterator[str]:
    """Two to five words that neither start nor end on a filler, and name and judge something."""
    words = piece.lower().split()
    kinds = ["judgements" if w in _NEGATIONS else corpus.kinds.get(w, "things") for w in words]
    for start in range(len(words)):
        for end in range(start + 2, min(start + 5, len(words)) + 1):
            inside = kinds[start:end]
            complete = "fillers" not in (inside[0], inside[-1]) and words[end - 1] not in _NEGATIONS
            if complete and {"things", "judgements"} <= set(inside):
                yield " ".join(words[start:end])


def _style(label: str) -> float:
    """0 for two to five English words, and less for anything else."""
    known, count = english_counts(label)
    if not count:
        return -1
    count = min(count, max(len(label.split()), count // 2))  # Two characters make a Chinese word.
    words = tokens(label)
    ends = [words[-1], *([] if words[0] in _GOOD_OPENINGS else words[:1])]
    dangling = sum(word_kinds().get(word) == "fillers" or word in _LOOSE_ENDS for word in ends)
    penalty = 0.025 * max(count - 4, 0)
    if count > _MOST_WORDS:
        penalty += 0.1
    if count == 1:
        penalty += 0.06
    if any(word in subjects() or word in ("i", "we") for word in words):
        penalty += 0.03
    penalty += 0.06 * dangling
    if known < count / 2:
        penalty += 0.15
    return -penalty
