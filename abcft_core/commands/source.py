"""The FILE argument and the options that say how to read it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

import abcft_core as ab


def reads_data(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command a FILE argument, and call it with the loaded data set first."""

    @click.argument("file")
    @wraps(command)
    def run(file: str, **options: Any) -> Any:
        data = ab.load_demo() if file == "demo" else ab.load(file)
        if data.synthetic:
            click.echo("Synthetic data: the hotels and guests are invented.", err=True)
        return command(data, **options)

    return run
