"""Reviews cut into clauses, each of which holds about one opinion."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from abcft_core.data.dataset import Dataset
from abcft_core.text.masking import contacts
from abcft_core.text.terms import english_counts

BATCH = 4096
"""Clauses handled at a time. With the sample that is learned from, it bounds the memory."""

_LONG, _LONGEST, _SHORTEST = 130, 400, 28
"""In Latin letters: a clause is cut at a comma beyond the first, and anywhere at the second."""

_CONTRAST_WORDS = """but however although though whereas except unfortunately whilst
    aber jedoch allerdings obwohl leider maar echter hoewel helaas mais cependant pourtant
    malheureusement pero aunque però tuttavia purtroppo porém embora jednak ancak fakat
    tetapi tapi namun nhưng mutta но однако хотя але αλλά όμως אבל لكن ولكن लेकिन 하지만 그러나"""
_CONTRASTS = _CONTRAST_WORDS.split()
_TITLES = "dr|prof|mrs?|ms|st|vs|approx|incl|ca|bzw|sra?|dra|nr"
_ABBREVIATION = re.compile(rf"(?:\b(?:{_TITLES})|\b\w\.\w|\b(?-i:[A-HJ-Z])) ?$", re.I)
_BREAK = re.compile(
    r"(?P<stop>\.(?=\s|$))"
    r"|[.!?…;]+[\"')”]*(?=\s|$)|[!?]+|\.{2,}|(?<=[a-zà-ÿ]{2})\.(?=[A-ZÀ-Þ])"
    r"|[\n\r•|。\uff01\uff1f\uff1b؟।]+|(?P<markup><br ?/?>|\\n)"
    r"|(?<=[a-z)] )(?=(?:The|This|We|Our|My|It|They|There) [a-z])|\+{2,}"  # A full stop left out.
    rf"|(?<=[\s,(])(?<!even )(?=(?i:even though|{'|'.join(_CONTRASTS)})[\s,]+\w)"
    r"|(?<=, )(?=(?:ma|mas|men|ale|ama|dar|yet|doch) )"  # Other words too, but not after a comma.
    r"|(?=但是|不过|不過|可是|然而|しかし)|(?<=ですが)|(?<=けど)|(?<=지만 )"
)
_PAUSE = re.compile(r",\s|[\uff0c、،]|\s[-–—]+\s|:\s|\s(?=and\s(?:the|there|it|we|i|they)\s)", re.I)
_WIDE = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_CORE = re.compile(r"[^\s,;:*+•|–—.\uff0c、-](?:.*[^\s,;:•|–—\uff0c、-])?", re.S)
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True)
class Clauses:
    """Clauses in reading order. Each is `start:end` of text column `column` of review `row`."""

    texts: list[str]
    row: NDArray[np.int64]
    column: NDArray[np.int64]
    start: NDArray[np.int64]
    end: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def in_english(self) -> NDArray[np.bool_]:
        """Whether each clause is of a review in English."""
        review = np.unique(self.row, return_inverse=True)[1]
        known, words = np.array([english_counts(text) for text in self.texts]).reshape(-1, 2).T
        return (np.bincount(review, known) >= 0.5 * np.bincount(review, words))[review]

    @classmethod
    def of(cls, found: list[tuple[str, int, int, int, int]]) -> Clauses:
        places = np.array([each[1:] for each in found], np.int64).reshape(-1, 4)
        return cls([each[0] for each in found], *places.T)


def batches(data: Dataset, rows: NDArray[np.integer], size: int = BATCH) -> Iterator[Clauses]:
    """The clauses of some reviews. A batch ends with a review, unless that is a batch long."""
    found: list[tuple[str, int, int, int, int]] = []
    for row in rows.tolist():
        for column, text in enumerate(data.text_columns):
            whole = text.values[row].as_py() or ""
            for start, end in clause_spans(whole):
                found.append((whole[start:end], row, column, start, end))
                if len(found) >= 2 * size:
                    yield Clauses.of(found)
                    found = []
        if len(found) >= size:
            yield Clauses.of(found)
            found = []
    if found:
        yield Clauses.of(found)


def sample(data: Dataset, size: int) -> Clauses:
    """About `size` clauses, of whole reviews drawn at random: the same ones every time."""
    rows = np.random.default_rng(0).permutation(len(data))
    return next(batches(data, rows, size), Clauses.of([]))


def clause_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the clauses of a text start and end: at sentences, contrasts and long pauses."""
    in_contact = bytearray(len(text) + 1)
    for start, end in contacts(text):
        in_contact[start + 1 : end] = b"\1" * (end - start - 1)
    for sentence in _sentences(text, in_contact):
        for part in _parts(text, *sentence, in_contact):
            core = _CORE.search(text, *part)
            if core and _LETTER.search(core[0]) and core[0].lower() not in _CONTRASTS:
                yield core.span()


def _sentences(text: str, in_contact: bytearray) -> Iterator[tuple[int, int]]:
    start = 0
    for mark in _BREAK.finditer(text):
        at = mark.start()
        if in_contact[mark.end()] or (
            mark["stop"] and _ABBREVIATION.search(text, max(at - 8, 0), at)
        ):
            continue
        yield start, at if mark["markup"] else mark.end()
        start = mark.end()
    yield start, len(text)


def _parts(text: str, start: int, end: int, in_contact: bytearray) -> Iterator[tuple[int, int]]:
    # A Chinese, Japanese or Korean character says about as much as four letters.
    width = 4 if _WIDE.search(text, start, end) else 1
    shortest, longest = _SHORTEST // width, _LONGEST // width
    while end - start > _LONG // width:
        limit = min(start + longest, end - shortest)
        pauses = [each.end() for each in _PAUSE.finditer(text, start + shortest, limit)]
        if pauses := [at for at in pauses if not in_contact[at]]:
            aim = start + min(end - start, _LONG // width) * 0.6
            cut = min(pauses, key=lambda at: abs(at - aim))
        elif end - start > longest:
            cut = max(text.rfind(" ", start + shortest, limit), 0) or limit
            if (outside := in_contact.find(0, cut, cut + _LONGEST)) >= 0:
                cut = outside
        else:
            break
        yield start, cut
        start = cut
    yield start, end
