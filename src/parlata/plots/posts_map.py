"""A map of located posts: one circle for each spot, its area in proportion to the posts there."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from itertools import count
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from parlata.errors import InputError
from parlata.formats.posts import Post
from parlata.markup import table
from parlata.plots.colouring import Colouring
from parlata.plots.figures import (
    GREY,
    MAP_FORMATS,
    RED,
    credit,
    draw_italy,
    label,
    output_format,
    render,
    save_figure,
    styled,
)
from parlata.plots.page import write_page

MAX_SPOTS = 1500
TEXTS_A_SPOT = 10
_LARGEST, _SINGLE, _SMALLEST = 1100, 45, 10  # areas of circles, in square points


@dataclass
class Spot:
    point: np.ndarray
    posts: list[Post]

    @property
    def name(self) -> str:
        """Its commonest place, or else its coordinates."""
        places = Counter(post.place for post in self.posts if post.place)
        if not places:
            return f"{self.point[0]:.2f}, {self.point[1]:.2f}"
        return label(places.most_common(1)[0][0]) + (" and nearby" if len(places) > 1 else "")


def write_posts_map(
    posts: Sequence[Post], points: np.ndarray, path: Path, title: str | None = None, colour_by: str | None = None
) -> None:
    """Draw posts as HTML, PDF, PNG or SVG. `points` has each one's latitude and longitude, or NaN."""
    format, spots = output_format(path, MAP_FORMATS), find_spots(posts, points)
    if not spots:
        raise InputError("No row has coordinates or a known town: map a file that 'parlata locate' wrote")
    mapped = sum(len(spot.posts) for spot in spots)
    counted = _posts(mapped) + (f" on the map, {len(posts) - mapped:,} with no place" if mapped < len(posts) else "")
    colouring = None if colour_by is None else Colouring([post for spot in spots for post in spot.posts], colour_by)
    heading = [counted] if title is None else [label(title, 120), counted]
    if format == "html":
        lead = "".join(f"<p>{line}</p>" for line in heading[1:])
        write_page(heading[0], lead + _body(spots, colouring), path)
    else:
        save_figure(posts_figure(spots, "\n".join(heading), colouring=colouring), path)


def find_spots(posts: Sequence[Post], points: np.ndarray) -> list[Spot]:
    """Posts grouped on the finest grid that gives no more than MAX_SPOTS, busiest spot first."""
    rows = np.flatnonzero(~np.isnan(points[:, 0]))
    for doubling in count():
        cells = np.round(points[rows] / (0.01 * 2**doubling)) @ [100_000, 1]
        distinct, inverse = np.unique(cells, return_inverse=True)
        if len(distinct) <= MAX_SPOTS:
            break
    groups = np.split(rows[np.argsort(inverse, kind="stable")], np.bincount(inverse).cumsum())[:-1]
    groups.sort(key=len, reverse=True)
    return [Spot(points[group].mean(axis=0), [posts[row] for row in group]) for group in groups]


@styled()
def posts_figure(
    spots: Sequence[Spot], title: str = "", linked: bool = False, colouring: Colouring | None = None
) -> Figure:
    figure = Figure((7, 9))
    axes = figure.subplots()
    points = np.array([spot.point for spot in spots])
    counts = np.array([len(spot.posts) for spot in spots])
    unit = min(_SINGLE, _LARGEST / counts.max(), _LARGEST * 16 / counts.sum())
    draw_italy(axes, points)
    scatter = partial(axes.scatter, color=RED, alpha=0.6, edgecolors="white", linewidths=0.5, zorder=2, clip_on=False)
    areas = np.maximum(counts * unit, _SMALLEST)
    circles = scatter(points[:, 1], points[:, 0], areas)
    if colouring:
        circles.set_alpha(0)  # they stay, to be selected
        colouring.draw(axes, points, areas, [spot.posts for spot in spots])
        scatter = partial(scatter, color=GREY)
    if linked:
        circles.set_urls([f"#spot{number}" for number in range(len(spots))])
    steps = [step * 10**power for power in range(9) for step in (1, 2, 5) if step * 10**power <= counts.max()]
    keys = [scatter([], [], max(n * unit, _SMALLEST), label=_posts(n)) for n in steps[::-2][:3]]
    axes.legend(handles=keys, loc="lower left", labelspacing=1.6, borderpad=1.2, handletextpad=1.4)
    axes.set_title(title)
    credit(figure)
    return figure


def _body(spots: Sequence[Spot], colouring: Colouring | None) -> str:
    def link(match: re.Match[str]) -> str:
        spot = spots[int(match[1])]
        return f'<a href="#spot{match[1]}"><title>{escape(spot.name)}: {_posts(len(spot.posts))}</title>'

    svg = render(posts_figure(spots, linked=True, colouring=colouring), "svg").decode()
    svg = re.sub(r'<a xlink:href="#spot(\d+)"[^>]*>', link, svg[svg.index("<svg") :])
    regions = Counter(post.region for spot in spots for post in spot.posts if post.region)
    total = sum(len(spot.posts) for spot in spots)
    counts = regions.most_common(25) or [(spot.name, len(spot.posts)) for spot in spots[:20]]
    rows = [(label(name), f"{number:,}", f"{number / total:.1%}") for name, number in counts]
    summary = table(["Region" if regions else "Spot", "Posts", "Share"], rows, numeric=(1, 2))
    cards = "\n".join(_card(number, spot) for number, spot in enumerate(spots))
    return f"<p>Select a circle to read its posts.</p><div class=map><figure>{svg}</figure>{summary}</div>{cards}"


def _card(number: int, spot: Spot) -> str:
    texts = "".join(f"<li>{escape(label(post.text, 300))}" for post in spot.posts[:TEXTS_A_SPOT] if post.text)
    shown = f", the first {TEXTS_A_SPOT} shown" if texts and len(spot.posts) > TEXTS_A_SPOT else ""
    return (
        f'<section class=spot id="spot{number}"><a href="#closed">Close</a><h3>{escape(spot.name)}</h3>'
        f"<p>{_posts(len(spot.posts))}{shown}</p><ul>{texts}</ul></section>"
    )


def _posts(number: int) -> str:
    return f"{number:,} post" + ("" if number == 1 else "s")
