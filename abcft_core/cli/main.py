"""The `abcft` command. Each module beside this one adds the subcommands of one family."""

import atexit
import gc
import io
import sys

import click

from abcft_core.cli import (  # noqa: F401
    briefing,
    extract,
    insights,
    inspection,
    library,
    library_files,
    pins,
    recommend,
    report,
    serve,
    themes,
    tools,
)
from abcft_core.cli.base import cli
from abcft_core.errors import AbcftError


def main(args: list[str] | None = None) -> None:
    """Run the command line. Bad input ends in one line and a non-zero exit."""
    if args is None and sys.argv[1:2] != ["serve"]:
        # The collector walks the libraries' modules as they load and at exit: 0.3 s of a command.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected on Windows, it would refuse most scripts and double the CSV's line ends.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        cli.main(args, prog_name="abcft", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except AbcftError as error:
        _fail(str(error), 1)
    except OSError as error:  # Such as a full disk behind `>`.
        _fail(str(error), 1)
    except click.Abort:
        sys.exit(130)


def _fail(message: str, status: int) -> None:
    click.echo(f"abcft: {' '.join(message.split())}", err=True)
    sys.exit(status)


if __name__ == "__main__":
    main()
