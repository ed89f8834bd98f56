import io
from pathlib import Path

import pytest

import abcft_core as ab


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).with_name("samples")


@pytest.fixture(scope="session")
def clean(samples):
    return ab.load(samples / "clean.csv")


@pytest.fixture(scope="session")
def read():
    """`read(text or bytes, **options)` loads a file with that content."""

    def load(content, **options):
        return ab.load(
            io.BytesIO(content.encode() if isinstance(content, str) else content), **options
        )

    return load
