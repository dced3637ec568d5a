"""Reading data/locating/atlas.txt, whose README has its notation."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from parlata.locating.gazetteer import Gazetteer
from parlata.locating.regions import REGIONS
from parlata.locating.words.scanning import Scan
from parlata.locating.words.usage import SMALL_SHARE

_CODES = "ABR BAS CAL CAM EMR FVG LAZ LIG LOM MAR MOL PIE PUG SAR SIC TOS TAA UMB VDA VEN"
_SHARE = re.compile(r"([A-Z]{2,3})(\d+)")
_MOSTLY = 80  # percent of a word's uses, from which it is one area's although all Italy knows it
_ANYWHERE, _LEVELS = "*", 30


class Atlas:
    def __init__(self, path: Path) -> None:
        lines = [line.partition(" ") for line in path.read_text(encoding="utf-8").splitlines()]
        self._shares = {word: _shares(rest) for word, _, rest in lines if _SHARE.search(rest)}
        local = {word for word, shares in self._shares.items() if _top(shares) >= _MOSTLY}
        self.nationwide = [word for word, _, rest in lines if _ANYWHERE in rest and word not in local]

    def arrays(self, gazetteer: Gazetteer, provinces: Sequence[str], writers: np.ndarray) -> dict[str, np.ndarray]:
        """A level of use in each place for each word. `provinces` has each town's code."""
        regions = np.array([place.region for place in gazetteer.places])
        areas = {code: (regions == name).astype(float) for code, name in zip(_CODES.split(), REGIONS, strict=True)}
        areas[_ANYWHERE] = np.ones(len(regions))
        for code in set(provinces):
            shares = gazetteer.town_shares * (np.array(provinces) == code)
            areas[code] = np.bincount(gazetteer.town_places, shares, len(regions))
        writers, scan = writers / writers.sum(), Scan(list(self._shares))
        levels = np.array([_levels(shares, areas, writers) for shares in self._shares.values()], np.uint8)
        alone = scan.sizes[scan.owners] == 1
        keys, firsts = np.unique(scan.word_keys()[1][alone], return_index=True)
        return {"atlas_keys": keys, "atlas_levels": levels[scan.owners[alone][firsts]]}


def _shares(line: str) -> dict[str, int]:
    """The rest of a nationwide word's uses are spread over Italy."""
    shares = {code: int(share) for code, share in _SHARE.findall(line)}
    return shares | {_ANYWHERE: (100 - sum(shares.values())) * (_ANYWHERE in line)}


def _top(shares: dict[str, int]) -> int:
    return max(share for code, share in shares.items() if code != _ANYWHERE)


def _levels(shares: dict[str, int], areas: dict[str, np.ndarray], writers: np.ndarray) -> np.ndarray:
    """An area's share of a word's uses, over its share of the writers. A region's is that of its unlisted provinces."""
    listed = sum(areas[code] for code in shares if len(code) == 2)
    masks = [areas[code] if len(code) == 2 else (areas[code] - listed).clip(0) for code in shares]
    rates = [mask * share / (mask @ writers + SMALL_SHARE) for mask, share in zip(masks, shares.values(), strict=True)]
    return np.rint(np.max(rates, axis=0) * _LEVELS / np.max(rates))
