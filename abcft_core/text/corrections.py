"""The analyst's corrections. They hold at once, and teach the classifiers at the next reading."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from abcft_core.data.dataset import Dataset
from abcft_core.data.mentions import MENTION, Correction
from abcft_core.data.sides import Sentiment, sign_of
from abcft_core.errors import AbcftError, UnknownIdError, check_switch
from abcft_core.text.aspects import Aspects
from abcft_core.text.clauses import clause_spans
from abcft_core.text.text_view import need_mentions, quotes, text_view


def correct_mention(
    said: Dataset,
    mention: str,
    *,
    aspect: str | None = None,
    sentiment: Sentiment | None = None,
    remove: bool = False,
) -> Dataset:
    """The set with one mention moved to another `aspect`, given another `sentiment`, or removed.

    `mention` is from the column of that name in `mentions`.
    """
    known = need_mentions(said, "correct a mention")
    check_switch("remove", remove)
    sign = None if sentiment is None else sign_of(sentiment)
    if remove == (aspect is not None or sentiment is not None):
        raise AbcftError("Give the right aspect or sentiment, or else remove the mention.")
    at = find_mention(said, mention)
    record, row = known.records[at], known.rows[at]
    was = Correction(
        _ids(said)[row].as_py(),
        quotes(said, known.rows[[at]], known.records[[at]])[0],
        said.aspects[record["aspect"]],
        None,
    )
    now = replace(
        was,
        aspect=was.aspect if aspect is None else said.aspects[said.aspect_code(aspect)],
        sentiment=int(record["sentiment"]) if sign is None else sign,
    )
    return corrected(said, [*known.corrections, was, *([] if remove else [now])])


def mention_id(review_id: str, record: np.void) -> str:
    """The same under any filter."""
    return f"{review_id}/{record['column']}/{record['start']}/{record['aspect']}"


def latest_corrections(
    corrections: Iterable[Correction], aspects: Aspects
) -> tuple[Correction, ...]:
    """The last word on each quote and aspect, under the aspects' present names."""
    last: dict[tuple[str, str, str], Correction] = {}
    for each in corrections:
        renamed = replace(each, aspect=aspects.former.get(each.aspect, each.aspect))
        last[each.review_id, each.quote, renamed.aspect] = renamed
    return tuple(last.values())


def corrected(said: Dataset, corrections: Sequence[Correction]) -> Dataset:
    """With these corrections made. Those on aspects or words that are gone are kept for later."""
    known = need_mentions(said, "correct a mention")
    known = replace(known, corrections=latest_corrections(corrections, Aspects(known.words)))
    keep, added = np.ones(len(known), bool), {}
    for each in known.corrections:
        if each.aspect not in said.aspects:
            continue
        code = said.aspects.index(each.aspect)
        for row, column, start, end in _places(said, each):
            theme = (-1, 0)
            for at in range(*known.offsets[row : row + 2]):
                old = known.records[at]
                if (old["column"], old["start"], old["aspect"]) == (column, start, code):
                    keep[at] = False
                    if old["sentiment"] == each.sentiment:
                        theme = old["theme"], old["typical"]
            if each.sentiment is not None:
                record = column, start, end, code, each.sentiment, True, *theme
                added[row, column, start, code] = record
    rows = np.r_[known.rows[keep], np.array([place[0] for place in added], np.int32)]
    records = np.r_[known.records[keep], np.array(list(added.values()), MENTION)]
    return text_view(said, known.holding(rows, records))


def _places(said: Dataset, correction: Correction) -> Iterator[tuple[int, int, int, int]]:
    """Where the quote is in its review. A re-map can change ids: then the words alone decide."""
    row = pc.index(_ids(said), correction.review_id).as_py()
    for column, text in enumerate(said.text_columns):
        rows = [row]
        if row < 0:
            rows = pc.indices_nonzero(pc.match_substring(text.values, correction.quote)).to_pylist()
        if len(rows) != 1:
            continue
        whole = text.values[rows[0]].as_py() or ""
        for start, end in clause_spans(whole):
            if whole[start:end] == correction.quote:
                yield rows[0], column, start, end


def find_mention(said: Dataset, mention: str) -> int:
    known, review = need_mentions(said, "correct a mention"), str(mention).rsplit("/", 3)[0]
    for row in pc.indices_nonzero(pc.equal(_ids(said), review)).to_pylist():
        for at in range(*known.offsets[row : row + 2]):
            if mention_id(review, known.records[at]) == mention:
                return at
    raise UnknownIdError(f"There is no mention {mention!r:.60}. List the mentions again.")


def _ids(said: Dataset) -> pa.Array:
    assert said.given_ids is not None
    return said.given_ids
