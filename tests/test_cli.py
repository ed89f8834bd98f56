import csv
import io
import json
import subprocess
import sys

import click
import pandas as pd
import pytest

import abcft_core as ab
from abcft_core.cli.main import cli, main
from abcft_core.export import to_csv

TOOLS = [c for c in cli.commands.values() if c.callback.__module__.endswith("tools")]


@pytest.fixture
def run(capsys):
    def run(*arguments):
        main([str(argument) for argument in arguments])
        return capsys.readouterr()

    return run


@pytest.mark.parametrize("command", TOOLS, ids=lambda command: command.name)
def test_every_tool_prints_the_same_rows_in_each_format(run, demo, command):
    values = {"item": demo.items[0], "user": "guest3067", "other": "guest5227", "aspect": "Value"}
    required = [
        f"--{p.name}={values[p.name]}"
        for p in command.get_params(click.Context(command))
        if p.name in values and p.required
    ]
    table, as_csv, as_json = (
        run(command.name, "demo", *required, "--format", form) for form in ("table", "csv", "json")
    )
    rows, records = list(csv.DictReader(io.StringIO(as_csv.out))), json.loads(as_json.out)
    assert len(table.out.splitlines()) - 1 == len(rows) == len(records) > 0
    assert list(rows[0]) == list(records[0])
    assert "Synthetic" in table.err


def test_a_tool_prints_what_the_api_returns(run, demo):
    printed = run("controversial-items", "demo", "--aspect=Rooms", "-n3", "--format=csv").out
    expected = ab.controversial_items(demo, "Rooms", 3)
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed)), expected, check_dtype=False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["aspect-scores", "no-such-file.csv"], "no-such-file.csv"),
        (["serve", "no-such-file.csv"], "no-such-file.csv"),
        (["aspect-emphasis", "demo"], "--user"),
        (["aspect-emphasis", "demo", "--user=guest1"], "Nearest"),
        (["controversial-items", "demo", "--aspect=Value", "-n0"], "at least 1"),
        (["frobnicate"], "No such command"),
    ],
)
def test_bad_input_is_one_line_and_a_failure(run, capsys, arguments, cause):
    with pytest.raises(SystemExit) as stop:
        run(*arguments)
    out, err = capsys.readouterr()
    assert (bool(stop.value.code), out) == (True, "")
    (line,) = err.splitlines()
    assert cause in line


def test_a_table_has_text_on_the_left_and_numbers_on_the_right(run):
    header, *rows = run("aspect-emphasis", "demo", "--user=guest3067").out.splitlines()
    assert header.startswith("aspect ") and not any(row.startswith(" ") for row in rows)
    assert {len(row) for row in rows} == {len(header)}


def test_help_lists_every_command_and_a_commands_own_options_first(run):
    listed = [line.split()[0] for line in run("--help").out.splitlines() if line.startswith("  ")]
    assert set(cli.commands) <= set(listed)
    page = run("scorecard", "--help").out
    places = [page.index(each) for each in ("--rival", "Filters:", "--since", "How to read")]
    assert places == sorted(places) and page.index("--user-column") > places[-1]


def test_text_cannot_become_a_formula_but_numbers_stay_numbers():
    texts = ["=1+1", " @x", "-2", "+a", "\tb", "a\r=b", "plain"]
    frame = pd.DataFrame({"=head": texts, "kind": pd.Categorical(texts), "n": -1})
    header, *rows = csv.reader(io.StringIO(to_csv(frame), newline=""))
    safe = ["'=1+1", "' @x", "'-2", "'+a", "'\tb", "a\r=b", "plain"]
    assert (header[0], rows) == ("'=head", [[text, text, "-1"] for text in safe])


def test_help_and_the_core_load_no_heavy_library():
    code = """
import sys, abcft_core.cli.main as cli, abcft_core as ab
cli.main(["--help"])
assert not {"pandas", "numpy"} & set(sys.modules)
ab.controversial_items(ab.load_demo(), "Value")
cli.main(["scorecard", "demo", "--item", "Ivory Quay Inn"])
cli.main(["briefing", "demo"])
assert not {"streamlit", "sklearn", "polars", "scipy.stats", "plotly"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
