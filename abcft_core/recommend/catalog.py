"""The models by name."""

import inspect
from typing import Any

from abcft_core.data.dataset import Dataset
from abcft_core.data.needs import need
from abcft_core.errors import AbcftError, check_choice, check_count
from abcft_core.progress import Progress, silent
from abcft_core.recommend.model import Model, Popular
from abcft_core.recommend.models.auto import Auto
from abcft_core.recommend.models.classifier import Classifier
from abcft_core.recommend.models.low_rank import Baseline, Factorization, Svd
from abcft_core.recommend.models.neighbors import AspectNeighbors, Neighbors, WeightedMajority

MODELS: dict[str, type[Model]] = {
    "auto": Auto,
    "baseline": Baseline,
    "popular": Popular,
    "neighbors": Neighbors,
    "aspect_neighbors": AspectNeighbors,
    "weighted_majority": WeightedMajority,
    "classifier": Classifier,
    "svd": Svd,
    "factorization": Factorization,
}


def fit(
    data: Dataset,
    model: str = "auto",
    seed: int = 0,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Model:
    """Fit one of `MODELS` to each user's latest reviews. The same input gives the same model."""
    need(data, "rating", "recommend")
    check_count("seed", seed, minimum=0)
    check_options(model, options)
    fitted = MODELS[model](data.latest, seed, progress, **options)
    progress(1, "Fitted")
    return fitted


def default_options(model: str) -> dict[str, Any]:
    """A model's options: the keyword-only arguments of its class."""
    check_choice("model", model, MODELS)
    arguments = inspect.signature(MODELS[model]).parameters.values()
    return {each.name: each.default for each in arguments if each.kind is each.KEYWORD_ONLY}


def check_options(model: str, options: dict[str, Any]) -> None:
    known = default_options(model)
    for name in options:
        if name not in known:
            cure = f"Its options are {', '.join(known)}." if known else "It takes none."
            raise AbcftError(f"The model {model!r} has no option {name!r}. {cure}")
