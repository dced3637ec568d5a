"""Colouring a map's circles by a column: a pie of its values, or a shade for the mean of its numbers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from matplotlib.legend import Legend
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from parlata.formats.cells import to_text
from parlata.formats.columns import cell_at, leaves, require_column
from parlata.formats.posts import Post
from parlata.plots.figures import BORDER, label

_SHADES = (0, 2, 4, 6, 8, 10, 12, 16, 18, 1, 3, 5, 7, 9, 11, 13, 17, 19)  # the dark ones first, and no greys
_PALETTE = [to_hex(colormaps["tab20"](shade)) for shade in _SHADES]
_LOOK = {"edgecolor": "white", "linewidth": 0.4, "alpha": 0.85, "zorder": 1.9, "clip_on": False}
_OTHER, _BLANK = "(other)", "(blank)"
_FEW_NUMBERS = 6  # so many whole numbers are taken as categories


class Colouring:
    def __init__(self, posts: Sequence[Post], column: str) -> None:
        names = list(dict.fromkeys(name for post in posts for name, _ in leaves(post.row)))
        self._column = require_column(names, "", "The table", column, "--colour")
        self._counts = Counter(map(self._value, posts))
        numbers = [_number(value) for value in self._counts if value != _BLANK]
        are_codes = len(numbers) <= _FEW_NUMBERS and all(number.is_integer() for number in numbers)
        self._is_scale = bool(np.isfinite(numbers).all()) and not are_codes

    def draw(self, axes: Axes, points: np.ndarray, areas: np.ndarray, groups: Sequence[Sequence[Post]]) -> None:
        """A circle for each group of posts, and a key."""
        (self._shades if self._is_scale else self._pies)(axes, points[:, ::-1], areas, groups)

    def _value(self, post: Post) -> str:
        return to_text(cell_at(post.row, self._column)).strip() or _BLANK

    def _shades(self, axes: Axes, points: np.ndarray, areas: np.ndarray, groups: Sequence[Sequence[Post]]) -> None:
        numbers = ([_number(value) for value in map(self._value, group) if value != _BLANK] for group in groups)
        means = [np.mean(own) if own else np.nan for own in numbers]
        shades = colormaps["viridis"].with_extremes(bad=BORDER)
        circles = axes.scatter(points[:, 0], points[:, 1], areas, np.array(means), cmap=shades, plotnonfinite=True)
        circles.set(**_LOOK)
        bar = axes.figure.colorbar(circles, axes.inset_axes((0.62, 0.8, 0.33, 0.014)), orientation="horizontal")
        bar.set_label(f"Mean {label(self._column)}")

    def _pies(self, axes: Axes, points: np.ndarray, areas: np.ndarray, groups: Sequence[Sequence[Post]]) -> None:
        named = [value for value, _ in self._counts.most_common() if value != _BLANK]
        colours = defaultdict(lambda: BORDER, zip(named, _PALETTE, strict=False))
        keys = [Patch(color=colour, label=label(value, 24)) for value, colour in colours.items()]
        if len(self._counts) > len(keys):
            keys.append(Patch(color=BORDER, label=_OTHER if len(named) > len(keys) else _BLANK))
        wedges = []
        for spot, group in enumerate(groups):
            shares = Counter(colours[self._value(post)] for post in group)
            angles = [360 * part / len(group) for part in accumulate(shares.values(), initial=0)]
            shapes = [Path.wedge(*own) for own in pairwise(angles)] if len(shares) > 1 else [Path.unit_circle()]
            wedges += [(shape, colour, spot) for shape, colour in zip(shapes, shares, strict=True)]
        paths, fills, spots = map(list, zip(*wedges, strict=True))
        pies = PathCollection(paths, areas[spots] / 4, offsets=points[spots], offset_transform=axes.transData)
        pies.set(facecolor=fills, **_LOOK)
        pies.set_transform(IdentityTransform())
        axes.add_collection(pies, autolim=False)
        labels = [str(key.get_label()) for key in keys]
        axes.add_artist(Legend(axes, keys, labels, loc="upper right", title=label(self._column), fontsize=8))


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return np.nan
