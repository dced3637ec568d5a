"""A map of where a word belongs: Italy shaded by each dialect area's probability."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from parlata.locating.gazetteer import italy
from parlata.locating.guess import Place
from parlata.markup import table
from parlata.plots import outline
from parlata.plots.figures import (
    LAND,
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

Distribution = Sequence[tuple[Place, float]]  # likeliest first
_COLOURS = LinearSegmentedColormap.from_list("heat", [LAND, "#f5c98a", "#e88450", RED, "#6e1423"])
_CORNERS = [(25, 0), (25, 25), (55, 0), (55, 25)]  # far out, so that the shading reaches every coast


def write_word_map(word: str, places: Distribution, path: Path) -> None:
    """Draw a word's distribution over places as HTML, PNG or SVG."""
    title = f"Where “{label(word)}” belongs"
    if output_format(path, ("html", "png", "svg")) != "html":
        save_figure(word_figure(places, title), path)
        return
    svg = render(word_figure(places), "svg").decode()
    rows = [(label(p.name), label(p.region or ""), p.variety or "", f"{share:.1%}") for p, share in places[:15]]
    ranking = table(["Area", "Region", "Variety", "Probability"], rows, numeric=(3,))
    write_page(title, f"<div class=map><figure>{svg[svg.index('<svg') :]}</figure>{ranking}</div>", path)


@styled()
def word_figure(places: Distribution, title: str = "") -> Figure:
    figure = Figure((7, 9))
    axes = figure.subplots()
    draw_italy(axes)
    _shade(axes, places)
    # Numbers, because the names of neighbouring areas would overlap.
    leaders = [(place, share) for place, share in places[:5] if share >= places[0][1] / 10]
    for rank, (place, _) in enumerate(leaders, 1):
        if place.latitude is not None and place.longitude is not None:
            number = axes.annotate(str(rank), (place.longitude, place.latitude), ha="center", va="center", size=7)
            number.set_path_effects([withStroke(linewidth=1.5, foreground="white")])
    key = "\n".join(f"{rank}  {label(place.name, 24)}, {share:.0%}" for rank, (place, share) in enumerate(leaders, 1))
    axes.text(0.7, 0.82, key, transform=axes.transAxes, va="top", linespacing=1.6)
    axes.set_title(title)
    credit(figure)
    return figure


def _shade(axes: Axes, places: Distribution) -> None:
    """Give each town its area's probability, and fill the land between the towns."""
    gazetteer, shares = italy(), dict(places)
    values = np.array([shares.get(place, 0.0) for place in gazetteer.places])[gazetteer.town_places]
    latitudes, longitudes = np.vstack([gazetteer.town_points, _CORNERS]).T
    levels = MaxNLocator(10).tick_values(0, places[0][1] * 1.001)
    shading = axes.tricontourf(longitudes, latitudes, np.append(values, [0] * len(_CORNERS)), levels, cmap=_COLOURS)
    shading.set_clip_path(shape(outline.regions().values()), axes.transData)
    bar = axes.figure.colorbar(shading, axes.inset_axes((0.04, 0.08, 0.36, 0.014)), orientation="horizontal")
    bar.set_ticks(levels[::2])
    bar.ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    bar.set_label("Probability of each dialect area")
    bar.outline.set_visible(False)
