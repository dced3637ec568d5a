"""parlata evaluate locator"""

import json
from pathlib import Path
from typing import Annotated

import typer

from parlata.cli.options import Column, Encoding, HeaderRow, ModelFolder, Sheets, read_options
from parlata.errors import InputError

LABELS = {
    "posts": "Posts",
    "mean_km": "Mean error, km",
    "median_km": "Median error, km",
    "macro_f1": "Macro F1",
    "accuracy": "Region accuracy",
    "balanced_accuracy": "Region accuracy, regions weighted equally",
    "calibration_error": "Expected calibration error",
    "within_radius": "Within the radius",
    "answered": "Answered without --always",
}


def command(
    gold: Annotated[list[Path], typer.Argument(help="Tables of texts with regions, coordinates or both.")],
    model: ModelFolder = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    always: Annotated[
        bool, typer.Option("--always/--abstain", help="Score an answer for every post, or let the locator abstain.")
    ] = True,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Also write a page with plots and the worst answers.")
    ] = None,
    plots: Annotated[Path | None, typer.Option(metavar="DIR", help="Also save each plot as PNG and SVG.")] = None,
    column: Column = None,
    sheets: Sheets = None,
    header_row: HeaderRow = None,
    encoding: Encoding = None,
) -> None:
    """Score a locator on posts whose places are known."""
    from parlata.evaluation.locator import scorable, score_guesses
    from parlata.evaluation.truth import note_regions_abroad
    from parlata.formats.files import check_output, expand
    from parlata.formats.posts import read_posts
    from parlata.locating.locator import Locator
    from parlata.progress import track

    if report and report.suffix.lower() != ".html":
        raise InputError(f"The report is a web page: end {report} in .html, or save PNG and SVG files with --plots")
    check_output(report, expand(gold))
    locator = Locator.load(model) if model else Locator()
    posts = scorable(read_posts(gold, read_options(gold, column, encoding, sheets, header_row)))
    note_regions_abroad(posts)
    texts = [post.text for post in posts]
    guesses = list(track(locator.pipe(texts), "Locating", len(texts)))
    doubted = [row for row, guess in enumerate(guesses) if guess.reason]
    if always:
        for row, guess in zip(doubted, locator.pipe([texts[row] for row in doubted], always=True), strict=True):
            guesses[row] = guess
    scores = score_guesses(posts, guesses) | {"answered": round(1 - len(doubted) / len(posts), 3)}
    print(
        json.dumps(scores) if as_json else "\n".join(f"{LABELS[name]:<43}{value:>7}" for name, value in scores.items())
    )
    if report or plots:
        from parlata.plots.report import Report

        drawn = Report(posts, guesses)
        if report:
            drawn.write(report, {LABELS[name]: value for name, value in scores.items()})
        if plots:
            drawn.save_figures(plots)
