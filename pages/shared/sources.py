"""Which data set this visitor is looking at."""

import abcft_core as ab


def choose() -> ab.Dataset:
    """Draw the sidebar's data set switch, and return the chosen set."""
    return ab.load_demo()
