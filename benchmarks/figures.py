"""Print the manual's tables of figures as Markdown."""

import os
import sys
import time
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import matrix
import server
import tagging
import typer
from harness import HERE, Inputs, run

# Scoring is hungry, and would raise the peak memory of every later child, so it comes last.
Section = StrEnum(
    "Section",
    "tag normalize locate formats searches commands shapes cores layers load uploads peers parsing locating accuracy",
)
NEEDS = {"peers": "--treebanks", "accuracy": "--treebanks", "locating": "--gold"}
DIALECTS = HERE.parent / "data" / "dialects"


def main(
    prose: Annotated[list[Path], typer.Argument(exists=True, help="Unseen Italian.")],
    posts: Annotated[list[Path], typer.Option(exists=True, help="Dialect texts.")] = [DIALECTS],  # noqa: B006
    size: Annotated[float, typer.Option(min=0.01, help="MB of text in the large inputs.")] = 100,
    only: Annotated[list[Section] | None, typer.Option(help="A section to print; repeat it for several.")] = None,
    treebanks: Annotated[Path | None, typer.Option(exists=True, help="Holds train/ and the split.")] = None,
    split: Annotated[str, typer.Option(help="The folder of treebanks to score on.")] = "test",
    released: Annotated[str, typer.Option(help="spaCy's released pipeline, or its folder.")] = "it_core_news_md",
    gold: Annotated[Path | None, typer.Option(exists=True, help="Posts with regions and coordinates.")] = None,
) -> None:
    """Print the manual's tables of figures: by default, all that the given data allows.

    peers and accuracy set both taggers beside spaCy, and need --treebanks. parsing does so for the parser.

    locating sets the locator beside fastText and an SVM, and needs --gold.

    tag, normalize and locate time each option and format; commands times analyze, map, evaluate and train.

    formats sets tag's readers and writers beside CoNLL-U's, and searches times count and concordance.

    shapes times awkward inputs, cores one job against two, and layers dataframes, spaCy and scikit-learn.

    load and uploads time the server, with many clients and with files.
    """
    given = {None: True, "--treebanks": treebanks, "--gold": gold}
    if lacking := [section for section in only or () if not given[NEEDS.get(section)]]:
        raise typer.BadParameter(f"{lacking[0]} needs {NEEDS[lacking[0]]}")
    for folder in (treebanks / "train", treebanks / split) if treebanks else ():
        if not any(folder.glob("*.conllu")):
            raise typer.BadParameter(f"{folder} has no .conllu file")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

    with TemporaryDirectory() as scratch:
        inputs = Inputs(Path(scratch), prose, posts, size)
        sections: dict[str, Callable[[], None]] = {
            "tag": lambda: matrix.print_options("tag", inputs),
            "normalize": lambda: matrix.print_options("normalize", inputs),
            "locate": lambda: matrix.print_options("locate", inputs),
            "formats": lambda: matrix.print_formats(inputs),
            "searches": lambda: matrix.print_searches(inputs),
            "commands": lambda: matrix.print_commands(inputs),
            "shapes": lambda: matrix.print_shapes(inputs),
            "cores": lambda: matrix.print_cores(inputs),
            "layers": lambda: matrix.print_layers(inputs),
            "load": lambda: server.print_load(inputs),
            "uploads": lambda: matrix.print_uploads(inputs),
            "peers": lambda: tagging.print_speed(prose, treebanks),
            "parsing": lambda: tagging.print_parsing(prose[0], released),
            "locating": lambda: print_locating(gold, posts),
            "accuracy": lambda: tagging.print_accuracy(treebanks / split, released),
        }
        for section in Section:
            if section in (only or Section) and given[NEEDS.get(section)]:
                print(f"## {section}\n", flush=True)
                started = time.perf_counter()
                sections[section]()
                print(f"{section} took {time.perf_counter() - started:.0f} s", file=sys.stderr)


def print_locating(gold: Path, posts: list[Path]) -> None:
    command = [sys.executable, HERE / "locating.py", gold, "--speed", *posts, gold]
    print(run(command, lambda pipe: pipe.read().decode()).output)


if __name__ == "__main__":
    typer.run(main)
