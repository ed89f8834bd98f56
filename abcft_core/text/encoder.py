"""Texts as vectors, in which the same thing said in two languages lies close together."""

import os
from functools import lru_cache
from itertools import batched, groupby
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import ctranslate2
lazy from tokenizers import Tokenizer, Truncation

from abcft_core.text.language_model import LanguageModel, ModelUnavailableError

_MOST_TOKENS = 128
_TOKENS_AT_ONCE = 512
_LOADING = Lock()


def cores() -> int:
    """How many batches to embed at once: ABCFT_THREADS, or else one for each core."""
    given = os.environ.get("ABCFT_THREADS", "")
    return max(int(given), 1) if given.isdecimal() else os.process_cpu_count() or 1


def embed(model: LanguageModel, texts: list[str]) -> NDArray[np.int8]:
    """The mean of each text's token vectors, in 8 bits. This is the task that an executor gets."""
    with _LOADING:
        tokenizer, network = _load(model.prepare())
    tokens = [list(tokenizer.encode(text).ids) for text in texts]
    order = sorted(range(len(texts)), key=lambda at: len(tokens[at]))
    means = []
    # Only texts of one length share a pass: no work goes into padding.
    for length, alike in groupby((tokens[at] for at in order), len):
        for batch in batched(alike, max(_TOKENS_AT_ONCE // length, 1), strict=False):
            states = network.forward_batch(list(batch)).last_hidden_state
            means.append(np.asarray(states).mean(axis=1))
    vectors = np.concatenate(means)[np.argsort(order)]
    return np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)


def unit(vectors: np.ndarray) -> NDArray[np.float32]:
    """Of length 1, so that a product is a cosine."""
    floats = vectors.astype(np.float32)
    return floats / np.maximum(np.linalg.norm(floats, axis=-1, keepdims=True), 1e-9)


@lru_cache(1)
def _load(folder: Path) -> tuple[Any, Any]:
    try:
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
        network = ctranslate2.Encoder(
            str(folder), compute_type="int8", inter_threads=cores(), intra_threads=1
        )
        return tokenizer.compile(), network
    except (OSError, ValueError, RuntimeError) as error:
        raise ModelUnavailableError(
            f"The prepared language model is damaged. Delete the folder {folder} and try again."
        ) from error
