"""Finding words in clauses, in scripts with spaces and without."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from abcft_core.text.examples import english

_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0981-\u0dff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}_]|[{_MARKS}])+")
_ONE_CHARACTER = re.compile(f"[{_UNSPACED}]")


@lru_cache(1 << 15)
def tokens(text: str) -> tuple[str, ...]:
    """Words in lower case. Where a script has no spaces, each character is one."""
    return tuple(_TOKEN.findall(text.lower()))


def english_counts(text: str) -> tuple[int, int]:
    """How many of a text's words are common English ones, and how many it has."""
    found, known = tokens(text), english()
    return sum(word in known for word in found), len(found)


def terms(text: str) -> set[str]:
    """What may be a word. Without spaces, that is each two characters in a row."""
    found = tokens(text)
    unspaced = pairwise(found) if _ONE_CHARACTER.search(text) else ()
    pairs = (a + b for a, b in unspaced if _unspaced(a) and _unspaced(b))
    return {word for word in found if len(word) > 1 and word.isalpha()}.union(pairs)


@lru_cache(50_000)
def stem(token: str) -> str:
    """The same for an English singular and its plural."""
    if len(token) < 4 or not token.endswith("s") or token.endswith("ss"):
        return token
    if token.endswith(("shes", "ches", "sses")):
        return token[:-2]
    return f"{token[:-3]}y" if token.endswith("ies") else token[:-1]


class WordFinder:
    """Which of several lists of words and phrases each text has a word of."""

    def __init__(self, lists: Sequence[Iterable[str]]) -> None:
        self._count = len(lists)
        self._by_first: dict[str, list[tuple[tuple[str, ...], int]]] = defaultdict(list)
        for number, words in enumerate(lists):
            for phrase in filter(None, map(_stems, words)):
                self._by_first[phrase[0]].append((phrase, number))

    def __call__(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        found = np.zeros((len(texts), self._count), bool)
        for row, stems in enumerate(map(_stems, texts)):
            if self._by_first.keys().isdisjoint(stems):
                continue
            for at, first in enumerate(stems):
                for phrase, number in self._by_first.get(first, ()):
                    if stems[at : at + len(phrase)] == phrase:
                        found[row, number] = True
        return found


@lru_cache(1 << 15)
def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, tokens(text)))


def _unspaced(token: str) -> bool:
    return len(token) == 1 and bool(_ONE_CHARACTER.match(token))
