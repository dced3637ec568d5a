"""From a dialect word to the Italian words that it may be, by its region's sound correspondences.

A correspondence rewrites up to four letters at a cost: in Sicily, -annu is -ando. A beam search applies them from left
to right and follows the result down a trie of Italian words. A batch's words advance together, in arrays.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from parlata.ranges import flatten
from parlata.storage import Model

START, END = "^", "$"
ITALIAN_LETTERS = END + "abcdefghijklmnopqrstuvwxyzàèéìòù"
LONGEST_SOURCE, LONGEST_TARGET, LONGEST_WORD = 4, 6, 24
LETTER_BITS = 6
COST_STEPS = 8  # to a unit of natural log probability
_BEAM, _BEAM_COST, _MOST_COST = 5, 5 * COST_STEPS, 18 * COST_STEPS
_NODE_BITS, _COST_BITS = 24, 12
_INNER_MARKS = re.compile("[\u0300-\u0302\u0304\u0323](?=.)")


class Matches(NamedTuple):
    words: np.ndarray  # places in the list that was searched
    glosses: np.ndarray  # numbers in the glossary
    costs: np.ndarray  # of the correspondences and of the Italian word's rarity


def unstressed(keys: Iterable[str]) -> list[str]:
    """Drop the marks that writers put on some words and not on others. A last letter's accent tells its tense."""
    text = unicodedata.normalize("NFD", "".join([key + "\n" for key in keys]))
    return unicodedata.normalize("NFC", _INNER_MARKS.sub("", text)).replace("ł", "l").replace("ƚ", "l").split("\n")[:-1]


def source_codes(keys: list[str], letters: str) -> np.ndarray:
    """Number the letters of marked words, in rows padded with 0. A letter that is not listed is 0 too."""
    width = max(map(len, keys)) + 1 + LONGEST_SOURCE
    points = np.array([START + key + END for key in keys], f"U{width}").view(np.uint32).reshape(len(keys), width)
    table = np.zeros(ord(max(letters)) + 2, np.int64)
    table[list(map(ord, letters))] = np.arange(1, len(letters) + 1)
    return table.take(points, mode="clip")


class Sounds:
    """The trie's nodes are numbered level by level, so a node's mask of letters is enough to find its children."""

    def __init__(self, model: Model) -> None:
        self._letters: str = model.tables["letters"]
        arrays = {
            name.removeprefix("sounds."): array for name, array in model.arrays.items() if name.startswith("sounds.")
        }
        self._sources, self._sizes = arrays["sources"].astype(np.int64), arrays["sizes"].astype(np.intp)
        self._starts = self._sizes.cumsum() - self._sizes
        self._targets, self._costs, self._spellings = arrays["targets"], arrays["costs"], arrays["spellings"]
        self._masks, self._rarities = arrays["masks"], arrays["rarities"]  # of the commonest word below each node
        firsts = self._spellings[:, 0].astype(np.uint64)
        self._first_bits = np.where(firsts > 0, np.uint64(1) << firsts, ~np.uint64(0))[self._targets]
        children = np.bitwise_count(self._masks)
        self._first_children = children.cumsum(dtype=np.int32) - children + 1
        self._leaves, self._glosses = np.flatnonzero(children == 0), arrays["glosses"]

    def matches(self, keys: list[str], regions: np.ndarray, most: int) -> Matches:
        """Return the cheapest Italian words for each folded form, given the number of its region."""
        keys = unstressed(keys)
        codes, lengths = source_codes(keys, self._letters), np.array(list(map(len, keys))) + 2
        # A hypothesis packs its word, its node and its cost so far into one number, and waits at the letter it reached.
        waiting: list[list[np.ndarray]] = [[] for _ in range(codes.shape[1] + 1)]
        waiting[0].append(np.arange(len(keys)) << _NODE_BITS + _COST_BITS)
        finished = []
        shifts = LETTER_BITS * np.arange(LONGEST_SOURCE)
        for place in range(lengths.max()):
            if not waiting[place]:
                continue
            words, nodes, costs = self._best(np.concatenate(waiting[place]), _BEAM)
            ahead = codes[words, place : place + LONGEST_SOURCE]
            sources = ((ahead << shifts).cumsum(1) + (regions[words, None] << LETTER_BITS * LONGEST_SOURCE)).ravel()
            rows = self._sources.searchsorted(sources).clip(max=len(self._sources) - 1)
            sizes = self._sizes[rows] * ((self._sources[rows] == sources) & (ahead.ravel() > 0))
            pairs, rules = np.arange(len(sources)).repeat(sizes), flatten(self._starts[rows], sizes)[1]
            # Most rules fail at once, on their cost or their first letter.
            totals = costs + self._rarities[nodes]
            budgets = (totals[words.searchsorted(words)] + _BEAM_COST - totals).astype(np.uint8)
            fits = self._masks[nodes].repeat(LONGEST_SOURCE).repeat(sizes) & self._first_bits.take(rules) > 0
            fits &= self._costs.take(rules) <= budgets.repeat(LONGEST_SOURCE).repeat(sizes)
            (parents, steps), rules = np.divmod(pairs[fits], LONGEST_SOURCE), rules[fits]
            alive, reached = self._followed(nodes[parents], self._spellings.take(self._targets[rules], 0))
            parents, steps, rules = parents[alive], steps[alive] + 1, rules[alive]
            packed = (words[parents] << _NODE_BITS | reached) << _COST_BITS | costs[parents] + self._costs[rules]
            is_whole = place + steps == lengths[words[parents]]
            finished.append(packed[is_whole])
            for step in range(1, LONGEST_SOURCE + 1):
                waiting[place + step].append(packed[(steps == step) & ~is_whole])
        words, nodes, costs = self._best(np.concatenate(finished), most)
        return Matches(words, self._glosses[self._leaves.searchsorted(nodes)], costs + self._rarities[nodes])

    def _followed(self, nodes: np.ndarray, spellings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Walk down the trie along each row of letters. Return which walks stay inside it, and where they end."""
        alive, walking = np.ones(len(nodes), bool), np.arange(len(nodes))
        for column in spellings.T:
            walking = walking[column[walking] > 0]
            bits, masks = np.uint64(1) << column[walking].astype(np.uint64), self._masks[nodes[walking]]
            nodes[walking] = self._first_children[nodes[walking]] + np.bitwise_count(masks & bits - np.uint64(1))
            alive[walking] = inside = masks & bits > 0
            if not len(walking := walking[inside]):
                break
        return alive, nodes[alive]

    def _best(self, packed: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Keep the cheapest way to each node, and then each word's most promising nodes."""
        packed.sort()
        packed = packed[np.diff(packed >> _COST_BITS, prepend=-1) > 0]
        words, costs = packed >> _NODE_BITS + _COST_BITS, packed & (1 << _COST_BITS) - 1
        nodes = packed >> _COST_BITS & (1 << _NODE_BITS) - 1
        totals = costs + self._rarities[nodes]
        order = np.argsort(words << _COST_BITS | totals, kind="stable")
        totals, firsts = totals[order], words.searchsorted(words)
        is_kept = (np.arange(len(order)) - firsts < most) & (
            totals <= np.minimum(totals[firsts] + _BEAM_COST, _MOST_COST)
        )
        kept = order[is_kept]
        return words[kept], nodes[kept], costs[kept]
