"""Invented words for the demo's reviews. They follow its ratings, and have planted themes."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from abcft_core.data.dataset import Dataset
from abcft_core.data.periods import Period

ASPECTS = {
    "Value": "price, money, expensive, overpriced, fee, charge, costs, pay",
    "Location": "centre, area, neighbourhood, station, walk, building site",
    "Service": "staff, reception, receptionist, concierge, check-in",
    "Cleanliness": "clean, dirty, stains, dust",
    "Rooms": "room, shower, balcony, furniture",
    "Sleep Quality": "sleep, slept, noise, noisy, quiet, mattress, thin walls",
    "Breakfast": "buffet, coffee",
    "Pool": "swimming",
}
"""What the text is read for. Nobody rates the last two."""

_LANGUAGE_SHARES = (0.8, 0.08, 0.05, 0.04, 0.02, 0.01)
_OPENINGS = ("We stayed for two nights", "This was our second visit", "I booked online")


@dataclass(frozen=True)
class PlantedTheme:
    """What most guests of a hotel write, in a period, when they take one side on an aspect."""

    item: str
    aspect: str
    sign: int
    phrases: str
    period: Period = Period()  # noqa: RUF009  It is immutable.


OPENING = "Copper Brook Lodge"
"""The hotel that the pages open on."""

PLANTED = (
    # The opening story: the desk has been short of staff since the autumn of 2023.
    PlantedTheme(OPENING, "Service", -1, "queue", Period("2023-10-01")),
    PlantedTheme(OPENING, "Service", 1, "swift", Period(end="2023-09-30")),
    PlantedTheme(OPENING, "Sleep Quality", -1, "cooling"),
    PlantedTheme("Linden Brook Suites", "Value", -1, "wifi"),
    PlantedTheme("Misty Compass Suites", "Value", -1, "fee", Period("2023-07-01")),
    PlantedTheme("Ivory Quay Inn", "Location", -1, "works", Period("2023-02-23")),
    PlantedTheme("Coral Orchard Suites", "Rooms", -1, "worn", Period(end="2023-04-11")),
    PlantedTheme("Coral Orchard Suites", "Rooms", 1, "renovated", Period("2023-04-12")),
    PlantedTheme("Hazel Quay Inn", "Sleep Quality", -1, "walls"),
)


def write_reviews(data: Dataset) -> list[str | None]:
    """A text or None for each review. People write more readily of what went wrong."""
    assert data.dates is not None and data.overall is not None
    bank = tomllib.loads(Path(__file__).with_name("demo_phrases.toml").read_text("utf-8"))
    rng, texts = np.random.default_rng(0), list[str | None]()

    for row, code in enumerate(data.item_codes):
        here = [theme for theme in PLANTED if theme.item == data.items[code]]
        if not here and rng.random() > 0.4:
            texts.append(None)
            continue
        signs = dict(zip(data.aspects, data.sentiments[row].tolist(), strict=True))
        for unrated in ("Breakfast", "Pool"):
            liked = rng.random() < data.overall[row] / 5.5
            sign = 1 if liked else -1
            signs[unrated] = sign if rng.random() < 0.4 else 0
        now, said = [each for each in here if each.period.holds(data.dates[[row]])[0]], []
        for aspect, sign in signs.items():
            # In the opening story, some who gave no stars for it write of it too.
            planted = [each for each in now if each.aspect == aspect and each.sign != -sign]
            without_stars = 0.4 if data.items[code] == OPENING else 0
            if planted and rng.random() < (0.85 if sign else without_stars):
                said.append(bank["planted"][planted[0].phrases])
            elif sign and rng.random() < (0.85 if sign < 0 or here else 0.5):
                themes = list(bank["praise" if sign > 0 else "blame"][aspect].values())
                said.append(themes[int(len(themes) * rng.random() ** 1.5)])
        language = rng.choice(["", "de", "fr", "es", "nl", "ja"], p=_LANGUAGE_SHARES)
        options = [_in_language(said[at], language) for at in rng.permutation(len(said))]
        sentences = [each[rng.integers(len(each))] for each in options if each]
        if sentences and not language and rng.random() < 0.15:
            sentences.insert(0, _OPENINGS[rng.integers(len(_OPENINGS))])
        texts.append(" ".join(f"{each}." for each in sentences) or None)
    return texts


def _in_language(phrases: str, language: str) -> list[str]:
    parts = (phrase.rpartition(":") for phrase in phrases.split("|"))
    return [text for code, _, text in parts if code == language]
