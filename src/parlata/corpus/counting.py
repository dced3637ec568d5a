"""Frequency lists, and how far a word's frequency in one part of a corpus departs from that in another."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parlata.corpus.words import Words

_LOWERED = ("form", "norm", "token")
_MOST_PENDING = 1_000_000  # rows, before their counts are added up


class FrequencyList:
    """Counts of the distinct values of some columns. Forms count in lower case."""

    def __init__(self, names: Sequence[str], counts: Sequence[str] = ("count",)) -> None:
        self._names, self._counts = list(names), list(counts)
        empty = {name: pa.array([], pa.string()) for name in names} | {
            name: pa.array([], pa.int64()) for name in counts
        }
        self._tables, self._pending = [pa.table(empty)], 0

    def add(self, words: Words, *counted: np.ndarray) -> None:
        """Each of `counted` says which words go into one of the counts. The first has those of all the others."""
        chosen = np.flatnonzero(counted[0])
        keys, size = np.zeros(len(chosen), np.int64), 1
        for values, codes in map(words.coded, self._names):
            if size * len(values) > 2**62:
                keys, size = np.unique(keys, return_inverse=True)[1], len(keys)
            keys, size = keys * len(values) + codes[chosen], size * len(values)
        groups = pa.array(keys).dictionary_encode()  # hashing is quicker than sorting
        numbers, examples = groups.indices.to_numpy(), np.zeros(len(groups.dictionary), np.intp)
        examples[numbers] = chosen
        columns = {name: _folded(name, words.texts(name, examples)) for name in self._names}
        for name, own in zip(self._counts, counted, strict=True):
            columns[name] = np.bincount(numbers if own is counted[0] else numbers[own[chosen]], minlength=len(examples))
        self._tables.append(pa.table(columns))
        self._pending += len(examples)
        if self._pending > max(_MOST_PENDING, len(self._tables[0])):
            self._tables, self._pending = [self.table()], 0

    def table(self) -> pa.Table:
        sums = [(name, "sum", pc.ScalarAggregateOptions(min_count=0)) for name in self._counts]
        summed = pa.concat_tables(self._tables).group_by(self._names, use_threads=False).aggregate(sums)
        return pa.table(
            [summed[n] for n in self._names] + [summed[f"{n}_sum"] for n in self._counts], self._names + self._counts
        )


def _folded(name: str, values: pa.Array) -> pa.Array:
    if name in _LOWERED:
        return pc.replace_substring(pc.utf8_lower(values), "’", "'")
    return pc.if_else(pc.equal(values, ""), "_", values) if name == "feats" else values


def looked_up(table: pa.Table, other: pa.Table, names: Sequence[str]) -> np.ndarray:
    """For each row, the count of the other table's row that has the same values, or 0."""
    if not names:
        return np.full(len(table), other["count"][0].as_py())
    keys = (pc.binary_join_element_wise(*(own[name] for name in names), "\0") for own in (table, other))
    return other["count"].take(pc.index_in(*keys)).fill_null(0).to_numpy()


def log_likelihood(count: np.ndarray, total: np.ndarray, other: np.ndarray, other_total: np.ndarray) -> np.ndarray:
    """Dunning's G², over all four cells of the contingency table."""
    observed = np.array([[count, total - count], [other, other_total - other]], float).clip(0)
    with np.errstate(divide="ignore", invalid="ignore"):
        expected = observed.sum(1, keepdims=True) * observed.sum(0, keepdims=True) / observed.sum((0, 1))
        return 2 * np.where(observed > 0, observed * np.log(observed / expected), 0).sum((0, 1))


def per_million(count: np.ndarray, total: np.ndarray) -> np.ndarray:
    return (1e6 * count / np.maximum(total, 1)).round(2)


def ranked(table: pa.Table, by: Sequence[str], score: str, names: Sequence[str], top: int | None) -> pa.Table:
    """The best first within each group, and at most `top` of each."""
    order = [*((name, "ascending") for name in by), (score, "descending"), *((name, "ascending") for name in names)]
    table = table.sort_by(order)
    if top is None or not len(table):
        return table
    places, opens = np.arange(len(table)), np.zeros(len(table), bool)
    for name in by:
        opens[1:] |= pc.not_equal(table[name][1:], table[name][:-1]).to_numpy()
    return table.filter(places - np.maximum.accumulate(places * opens) < top)
