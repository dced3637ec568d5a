"""What every figure shares: its style, Italy's outline, and saving it. Nothing here needs a screen."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Shape

from parlata.errors import InputError
from parlata.formats.files import atomic_output
from parlata.plots import outline

INK, GREY, LAND, BORDER, RED, BLUE = "#1f2328", "#656d76", "#f3f0e8", "#b9b3a4", "#c8372d", "#2f6690"
ITALY = np.array([(35.3, 6.4), (47.3, 18.8)])  # the south-west and north-east corners
MAP_FORMATS = ("html", "pdf", "png", "svg")
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # users' $ signs are not formulas
    "pdf.fonttype": 42,  # TrueType, since journals refuse the default
    "svg.hashsalt": "parlata",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.1,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "legend.frameon": False,
    "text.color": INK,
    "font.size": 9.5,
    "savefig.dpi": 150,
}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@contextmanager
def styled() -> Iterator[None]:
    """Draw in Parlata's style, whatever the user's matplotlibrc says. It is also a decorator."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def label(text: str, limit: int = 40) -> str:
    """A user's text on one short line, without the characters that XML cannot hold."""
    text = " ".join(_UNPRINTABLE.sub(" ", text[: 4 * limit]).split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def shape(areas: Iterable[list[outline.Ring]]) -> Shape:
    return Shape.make_compound_path(*(Shape(ring, closed=True) for rings in areas for ring in rings))


def draw_italy(axes: Axes, points: np.ndarray = ITALY) -> None:
    """Italy's regions, in a frame that also holds the points (latitude, longitude)."""
    land = shape(outline.regions().values())
    axes.add_artist(PathPatch(land, facecolor=LAND, edgecolor="none", zorder=0))
    axes.add_artist(PathPatch(land, fill=False, edgecolor=BORDER, linewidth=0.5, joinstyle="round", zorder=1.5))
    corners = np.vstack([ITALY, points])
    low, high = corners.min(axis=0), corners.max(axis=0)
    (south, west), (north, east) = low - (high - low) / 50, high + (high - low) / 50
    axes.set(xlim=(west, east), ylim=(south, north), aspect=1 / np.cos(np.radians(42)))
    axes.set_axis_off()


def credit(figure: Figure) -> None:
    figure.supxlabel(outline.CREDIT, x=0.99, ha="right", fontsize=6, color=GREY)


def output_format(path: Path, formats: tuple[str, ...]) -> str:
    """The format that a file's extension picks."""
    extension = path.suffix.lower().removeprefix(".")
    if extension not in formats:
        raise InputError(f"Cannot tell a format from the name {path}: end it in .{' or .'.join(formats)}")
    return extension


@styled()
def render(figure: Figure, format: str) -> bytes:
    """A figure as the content of a PDF, PNG or SVG file."""
    content = BytesIO()
    figure.savefig(content, format=format, metadata=_UNDATED.get(format))
    return content.getvalue()


def save_figure(figure: Figure, path: Path) -> None:
    content = render(figure, output_format(path, ("pdf", "png", "svg")))
    with atomic_output(path) as file:
        file.write(content)
