"""Reading aspects from the text of reviews."""

from contextlib import nullcontext
from typing import Any

import click
lazy import pandas as pd

import abcft_core as ab
from abcft_core.cli.base import cli
from abcft_core.cli.file_argument import NamedSet
from abcft_core.cli.load_options import load_options
from abcft_core.cli.output import note, prints_table
from abcft_core.cli.text_reading import confirm_download, steps
lazy from abcft_core.text.dask_cluster import dask_executor
lazy from abcft_core.text.text_view import READ_BY_A_MODEL, need_mentions


@cli.command()
@click.argument("file")
@click.option("--aspect", "named", multiple=True, metavar="NAME[=WORDS]", help="Read only these.")
@click.option("--starter", metavar="DOMAIN", help="Start from a set, such as hotels or apps.")
@click.option("--add", multiple=True, metavar="NAME[=WORDS]", help="Add an aspect, or words.")
@click.option("--rename", multiple=True, metavar="OLD=NEW", help="Give an aspect another name.")
@click.option("--merge", multiple=True, metavar="A,B=NEW", help="Make several aspects one.")
@click.option("--drop", multiple=True, metavar="NAME", help="Leave out an aspect.")
@click.option("--suggest", is_flag=True, help="Only count and quote the aspects, in a sample.")
@click.option(
    "--model",
    metavar="FOLDER",
    help="Your own copy of the encoder, or `default`.  [default: that of the last reading]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Send the text to this Dask cluster to embed.")
@load_options
@prints_table
def extract(
    file: str,
    loading: dict[str, Any],
    suggest: bool,
    model: str | None,
    scheduler: str | None,
    **edits: Any,
) -> pd.DataFrame:
    """Read aspects, opinions and themes from the text, and keep them for --opinions text.

    It starts from the aspects of the last reading, or else suggests some. WORDS have commas between
    them, and options are repeatable. After Ctrl-C, the same command goes on from where it was.
    """
    reviews = NamedSet(file, loading)
    data, reader = reviews.open(), reviews.text()
    for warning in data.report.warnings:
        note(warning)
    named, starter = edits.pop("named"), edits.pop("starter")
    if named and starter:
        raise click.UsageError("Give --aspect or --starter. To extend a starting set, use --add.")
    aspects = None if suggest else reader.chosen()
    if starter:
        aspects = ab.Aspects.starter(starter)
    elif named:
        aspects = _edited(ab.Aspects(), add=named)
    confirm_download(reader.model(model))
    with dask_executor(scheduler) if scheduler else nullcontext() as executor:
        options: dict[str, Any] = {"model": model, "executor": executor, "progress": steps()}
        if any(edits.values()):
            start = (
                aspects or reader.chosen() or reader.suggest(data, None, **options).attrs["aspects"]
            )
            aspects = _edited(start, **edits)
        if suggest:
            table = reader.suggest(data, aspects, **options)
            note(f"Counted in a sample of {table.attrs['sampled']:,} reviews, and scaled up.")
            return table
        said = reader.read(data, aspects, **options)
    note(READ_BY_A_MODEL)
    if not reviews.keeps_text:
        note("This reading is not kept: the demo and a saved set under other options keep theirs.")
    return _summary(said)


def _edited(aspects: ab.Aspects, **edits: tuple[str, ...]) -> ab.Aspects:
    for name, _, words in (each.partition("=") for each in edits.get("add", ())):
        aspects = aspects.add(name, words)
    for old, new in map(_sides, edits.get("rename", ())):
        aspects = aspects.rename(old, new)
    for names, new in map(_sides, edits.get("merge", ())):
        aspects = aspects.merge([name.strip() for name in names.split(",")], new)
    return aspects.drop(*edits.get("drop", ()))


def _sides(text: str) -> tuple[str, str]:
    old, equals, new = text.partition("=")
    if not equals:
        raise click.UsageError(f"Write {text!r} with an equals sign before the new name.")
    return old.strip(), new


def _summary(said: ab.Dataset) -> pd.DataFrame:
    words = need_mentions(said, "sum it up").words
    return pd.DataFrame(
        {
            "aspect": said.aspects,
            "reviews": (said.rating_codes > 0).sum(axis=0),
            "positive": (said.sentiments > 0).sum(axis=0),
            "negative": (said.sentiments < 0).sum(axis=0),
            "words": [", ".join(each) for each in words.values()],
        }
    )
