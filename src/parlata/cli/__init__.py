"""The parlata command."""

import gc
import io
import os
import signal
import sys
from typing import Annotated

import typer

from parlata.cli import (
    analyze,
    concordance,
    count,
    evaluate_locator,
    evaluate_tagger,
    locate,
    map,
    normalize,
    refresh,
    serve,
    sweep,
    tag,
    train_lexicon,
    train_locator,
    train_parser,
    train_tagger,
    words,
)
from parlata.collector import collect_rarely
from parlata.errors import ParlataError
from parlata.running.workers import ending_signals


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("parlata", version("parlata"))
        raise typer.Exit


def _parlata(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Tag and locate Italian as people really write it."""


train = typer.Typer(help="Train a model on your own data.", no_args_is_help=True)
train.command("tagger")(train_tagger.command)
train.command("parser")(train_parser.command)
train.command("locator")(train_locator.command)
train.command("lexicon")(train_lexicon.command)

evaluate = typer.Typer(help="Score a model against gold data.", no_args_is_help=True)
evaluate.command("tagger")(evaluate_tagger.command)
evaluate.command("locator")(evaluate_locator.command)

app = typer.Typer(
    callback=_parlata,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("tag")(tag.command)
app.command("locate")(locate.command)
app.command("normalize")(normalize.command)
app.command("count")(count.command)
app.command("concordance")(concordance.command)
app.command("analyze")(analyze.command)
app.command("words")(words.command)
app.command("map")(map.command)
app.command("refresh")(refresh.command)
app.command("serve")(serve.command)
app.command("sweep")(sweep.command)
app.add_typer(train, name="train")
app.add_typer(evaluate, name="evaluate")


def main() -> None:
    """Run the command. What the user can put right becomes one line and exit status 1."""
    collect_rarely()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Typer would read every installed package's metadata
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # Exiting through an exception lets half-written files be removed.
    for ending in ending_signals():
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="parlata")
    except ParlataError as error:
        sys.exit(f"parlata: {error}")
    except OSError as error:
        sys.exit(": ".join(str(part) for part in ("parlata", error.filename, error.strerror or error) if part))
    finally:
        gc.freeze()  # or the last collection would free a model and its cache, object by object
        # Libraries that were stopped in mid-write complain again as they are collected, which adds nothing.
        sys.unraisablehook = lambda _: None
