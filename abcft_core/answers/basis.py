"""What an answer rests on, for a chart or a slide that is passed on without its page."""

from abcft_core.answers.answer import Answer
from abcft_core.answers.periods import span_of
from abcft_core.answers.work import Work
from abcft_core.data.dataset import Dataset
from abcft_core.data.periods import Span
from abcft_core.text.text_view import READ_BY_A_MODEL
from abcft_core.words import counted, isolated


def basis(answer: Answer, filters: str, work: Work | None = None) -> str:
    """The source, the number of reviews, and the sentence on the `filters` that they passed."""
    data, values = answer.asked.data, answer.asked.values
    item = values.get("item") if len(data.items) > 1 else None
    period = answer.period or values.get("period")
    size = (work or Work(data))(_own_reviews, item, period) if item or period else ""
    return basis_of(data, size, filters)


def basis_of(data: Dataset, size: str = "", filters: str = "") -> str:
    source = isolated(data.name) + (", invented data" if data.synthetic else "")
    size = size or counted(len(data), "review")
    read = "" if data.mentions is None else READ_BY_A_MODEL
    return f"Source: {source}. {size}. {filters or 'No filters.'} {read}".strip()


def _own_reviews(data: Dataset, item: str | None, period: Span | str | None) -> str:
    rows = data.rows_of(item)
    count, which = len(data.item_codes[rows]), f" of {data.words.item(item)}" if item else ""
    if period and data.dates is not None:
        span = span_of(data, period)
        count, which = int(span.holds(data.dates[rows]).sum()), f"{which} in {span.name}"
    return f"{counted(count, 'review')}{which}, among {len(data):,} in all"
