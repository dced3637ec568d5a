"""A locator's errors as one HTML page."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from parlata.evaluation.locator import errors_km
from parlata.evaluation.truth import points_of, regions_of
from parlata.formats.posts import Post
from parlata.locating.gazetteer import italy
from parlata.locating.guess import Guess
from parlata.markup import table
from parlata.plots import errors
from parlata.plots.figures import label, render, save_figure
from parlata.plots.page import write_page

WORST = 25
NO_ANSWER = "(no answer)"
_MEDIA = {"png": "image/png", "svg": "image/svg+xml"}


class Report:
    """Guesses set against their posts. A figure that the labels cannot support is left out."""

    def __init__(self, posts: Sequence[Post], guesses: Sequence[Guess]) -> None:
        self.posts, self.guesses = posts, guesses
        self.regions, self.kilometres = regions_of(posts, italy()), errors_km(posts, guesses)
        self.measured = np.flatnonzero(~np.isnan(self.kilometres)).tolist()
        self.figures = dict(self._distance_figures()) | dict(self._region_figures())

    def write(self, path: Path, scores: Mapping[str, object]) -> None:
        """Write the page, with the scores at its head."""
        tiles = "".join(f"<div><dt>{escape(name)}<dd>{escape(str(value))}</div>" for name, value in scores.items())
        figures = "\n".join(_embedded(name, figure) for name, figure in self.figures.items())
        write_page("Locator report", f"<dl class=scores>{tiles}</dl>\n{figures}\n{self._worst()}", path)

    def save_figures(self, folder: Path) -> None:
        """Write each figure as PNG and as SVG."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, figure in self.figures.items():
            for format in _MEDIA:
                save_figure(figure, folder / f"{name}.{format}")

    def _distance_figures(self) -> Iterator[tuple[str, Figure]]:
        if self.measured:
            outputs = np.array([(self.guesses[row].latitude, self.guesses[row].longitude) for row in self.measured])
            targets = points_of(self.posts, italy())[self.measured]
            yield "error-histogram", errors.histogram(self.kilometres[self.measured])
            yield "targets-and-outputs", errors.targets_and_outputs(targets, outputs)

    def _region_figures(self) -> Iterator[tuple[str, Figure]]:
        labelled = {row: region for row, region in enumerate(self.regions) if region}
        if not labelled:
            return
        truth, answers = list(labelled.values()), [self.guesses[row].region or NO_ANSWER for row in labelled]
        if rows := [row for row in self.measured if row in labelled]:
            by_region = errors.error_by_region([labelled[row] for row in rows], self.kilometres[rows], "Mean km")
        else:
            by_region = errors.error_by_region(truth, 100 * (np.array(truth) != answers), "% in the wrong region")
        yield "error-by-region", by_region
        yield "confusion-matrix", errors.confusion_matrix(truth, answers)

    def _worst(self) -> str:
        """The farthest answers or, with no coordinates, the surest of the wrong ones."""
        if self.measured:
            rows = sorted(self.measured, key=lambda row: -self.kilometres[row])
        else:
            wrong = [row for row, region in enumerate(self.regions) if region not in (None, self.guesses[row].region)]
            rows = sorted(wrong, key=lambda row: -(self.guesses[row].confidence or 0))
        header = ["Post", "True region", "Answer", "Evidence", "Confidence", "km"]
        return "<h2>The worst answers</h2>" + table(header, map(self._cells, rows[:WORST]), numeric=(4, 5))

    def _cells(self, row: int) -> list[str]:
        guess, km = self.guesses[row], self.kilometres[row]
        return [
            label(self.posts[row].text, 400),
            label(self.regions[row] or ""),
            label(", ".join(dict.fromkeys(filter(None, (guess.place, guess.region)))), 80) or NO_ANSWER,
            ", ".join(label(item.word) for item in guess.evidence[:3]),
            "" if guess.confidence is None else f"{guess.confidence:.2f}",
            "" if np.isnan(km) else f"{km:,.0f}",
        ]


def _embedded(name: str, figure: Figure) -> str:
    """A figure, with links that save it."""
    data = {
        format: f"data:{kind};base64,{b64encode(render(figure, format)).decode()}" for format, kind in _MEDIA.items()
    }
    links = " or ".join(f'<a download="{name}.{format}" href="{data[format]}">{format.upper()}</a>' for format in data)
    image = f'<img alt="{escape(figure.axes[0].get_title("left"))}" src="{data["svg"]}">'
    return f"<figure>{image}<figcaption>Save as {links}</figcaption></figure>"
