"""Many guesses in a notebook, as a table and a map."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from parlata.formats.posts import Post
from parlata.locating.guess import Guess
from parlata.markup import notebook_box, table
from parlata.plots.figures import label, render
from parlata.plots.posts_map import find_spots, posts_figure


@dataclass
class Summary:
    """Many guesses, which a notebook shows as a map with a table of regions."""

    guesses: Iterable[Guess]

    def __post_init__(self) -> None:
        self.guesses = list(self.guesses)

    def _repr_html_(self) -> str:
        posts = [Post("", guess.region, guess.latitude, guess.longitude, guess.place) for guess in self.guesses]
        counts = Counter(post.region or post.place or "No answer" for post in posts)
        rows = [(label(name), f"{count:,}", f"{count / len(posts):.1%}") for name, count in counts.most_common()]
        points = np.array([(post.latitude, post.longitude) for post in posts], np.float64).reshape(-1, 2)
        spots = find_spots(posts, points)
        picture = render(posts_figure(spots), "png") if spots else b""
        return notebook_box(table(["Region", "Posts", "Share"], rows, numeric=(1, 2)), picture)
