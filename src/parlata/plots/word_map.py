"""A map of where words are used: Italy shaded by each dialect area's share of the uses."""

from collections.abc import Mapping, Sequence
from math import ceil
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from parlata.locating.gazetteer import italy
from parlata.locating.guess import Place
from parlata.markup import table
from parlata.plots import outline
from parlata.plots.figures import (
    LAND,
    MAP_FORMATS,
    RED,
    credit,
    draw_italy,
    label,
    output_format,
    render,
    save_figure,
    shape,
    styled,
)
from parlata.plots.page import write_page

Distribution = Sequence[tuple[Place, float]]  # the largest share first
MOST_WORDS = 12
_COLUMNS, _LISTED = 3, 15
_COLOURS = LinearSegmentedColormap.from_list("heat", [LAND, "#f5c98a", "#e88450", RED, "#6e1423"])
_CORNERS = [(25, 0), (25, 25), (55, 0), (55, 25)]  # far out, so that the shading reaches every coast


def write_word_map(word: str, places: Distribution, path: Path, title: str | None = None) -> None:
    """Draw a word's distribution over places as HTML, PDF, PNG or SVG."""
    write_word_maps({word: places}, path, title)


def write_word_maps(words: Mapping[str, Distribution], path: Path, title: str | None = None) -> None:
    """Draw several words side by side."""
    quoted = ", ".join(f"“{label(word)}”" for word in words)
    title = label(f"Where {quoted} {'is' if len(words) == 1 else 'are'} used" if title is None else title, 120)
    if output_format(path, MAP_FORMATS) != "html":
        save_figure(words_figure(words, title), path)
        return
    sections = []
    for word, places in words.items():
        svg = render(word_figure(places, label(word) * (len(words) > 1)), "svg").decode()
        rows = [
            (label(p.name), label(p.region or ""), p.variety or "", f"{share:.1%}") for p, share in places[:_LISTED]
        ]
        ranking = table(["Area", "Region", "Variety", "Share"], rows, numeric=(3,))
        sections.append(f"<div class=map><figure>{svg[svg.index('<svg') :]}</figure>{ranking}</div>")
    write_page(title, "".join(sections), path)


def word_figure(places: Distribution, title: str = "") -> Figure:
    return words_figure({"": places}, title)


@styled()
def words_figure(words: Mapping[str, Distribution], title: str = "") -> Figure:
    rows, is_alone = ceil(len(words) / _COLUMNS), len(words) == 1
    columns = ceil(len(words) / rows)
    figure = Figure((7, 9) if is_alone else (5 * columns, 6.3 * rows))
    for number, (word, places) in enumerate(words.items(), 1):
        axes = figure.add_subplot(rows, columns, number)
        _draw(axes, places)
        axes.set_title(title if is_alone else label(word))
    if not is_alone:
        figure.suptitle(title, x=0.01, ha="left", weight="bold")
    credit(figure)
    return figure


def _draw(axes: Axes, places: Distribution) -> None:
    draw_italy(axes)
    _shade(axes, places)
    # Numbers, because the names of neighbouring areas would overlap.
    leaders = [place for place, share in places[:5] if share >= places[0][1] / 4]
    for rank, place in enumerate(leaders, 1):
        if place.latitude is not None and place.longitude is not None:
            number = axes.annotate(str(rank), (place.longitude, place.latitude), ha="center", va="center", size=7)
            number.set_path_effects([withStroke(linewidth=1.5, foreground="white")])
    key = "\n".join(f"{rank}  {label(place.name, 24)}" for rank, place in enumerate(leaders, 1))
    axes.text(0.7, 0.82, key, transform=axes.transAxes, va="top", linespacing=1.6)


def _shade(axes: Axes, places: Distribution) -> None:
    """Give each town its area's use, and fill the land between the towns."""
    gazetteer, shares = italy(), {place: share / places[0][1] for place, share in places}
    values = np.array([shares.get(place, 0.0) for place in gazetteer.places])[gazetteer.town_places]
    latitudes, longitudes = np.vstack([gazetteer.town_points, _CORNERS]).T
    levels = np.linspace(0, 1.0001, 11)
    shading = axes.tricontourf(longitudes, latitudes, np.append(values, [0] * len(_CORNERS)), levels, cmap=_COLOURS)
    shading.set_clip_path(shape(outline.regions().values()), axes.transData)
    bar = axes.figure.colorbar(shading, axes.inset_axes((0.04, 0.08, 0.36, 0.014)), orientation="horizontal")
    bar.set_ticks([0, 0.5, 1], labels=["none", "half", "most"])
    bar.set_label("Use, beside the area that uses it most")
    bar.outline.set_visible(False)
