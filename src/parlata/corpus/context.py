"""The words around a query's matches."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parlata.corpus.words import Words
from parlata.progress import note
from parlata.ranges import flatten, ranges


def lines_in_context(words: Words, starts: np.ndarray, stops: np.ndarray, width: int) -> dict[str, pa.Array]:
    """The tokens as written, `width` on each side. A match takes in the whole of a split token."""
    offsets, ends = words.numbers("start"), words.numbers("end")
    tokens = np.flatnonzero(np.diff(words.tokens, prepend=0))
    firsts, lasts = tokens.searchsorted(starts, "right") - 1, tokens.searchsorted(stops - 1, "right")
    texts = np.append(tokens.searchsorted(np.flatnonzero(words.opens_text)), len(tokens))
    own = texts.searchsorted(firsts, "right")
    lefts, rights = np.maximum(firsts - width, texts[own - 1]), np.minimum(lasts + width, texts[own])
    forms, codes = words.coded("token")
    spaced = pa.concat_arrays([forms, pc.binary_join_element_wise("", forms, " ")])

    def spelt(firsts: np.ndarray, stops: np.ndarray) -> pa.Array:
        bounds, members = flatten(firsts, stops - firsts)
        shown = tokens[members]
        pieces = spaced.take(codes[shown] + len(forms) * (offsets[shown] > ends[shown - 1]))
        lists = pa.ListArray.from_arrays(np.append(bounds, len(shown)).astype(np.int32), pieces)
        return pc.ascii_ltrim_whitespace(pc.binary_join(lists, ""))

    return {"left": spelt(lefts, firsts), "match": spelt(firsts, lasts), "right": spelt(lasts, rights)}


def sorted_lines(parts: Iterable[pa.Table], side: str) -> pa.Table:
    """By the words of one column, in any case, the nearest to the match first."""
    table = pa.concat_tables(parts, promote_options="default")
    keys = pc.utf8_lower(table[side])
    if side == "left":
        keys = pa.array([" ".join(reversed(text.split())) for text in keys.to_pylist()], pa.string())
    return table.take(pc.sort_indices(keys))


def first_lines(parts: Iterable[pa.Table], most: int | None) -> Iterator[pa.Table]:
    """Reading stops once there are enough."""
    count = 0
    for part in parts:
        yield part if most is None else part[: most - count]
        count += len(part)
        if most is not None and count >= most:
            return
    if not count:
        note("Nothing matches. A plain word is a lemma: for a word as written, put token= before it")


def near_matches(words: Words, starts: np.ndarray, stops: np.ndarray, window: int) -> np.ndarray:
    """Which words are within `window` of a match, in its sentence, and in no match themselves."""
    sentences, is_near = words.sentences, np.zeros(len(words), bool)
    lefts = np.maximum(starts - window, sentences.searchsorted(sentences[starts]))
    rights = np.minimum(stops + window, sentences.searchsorted(sentences[starts], "right"))
    is_near[ranges(lefts, rights - lefts)] = True
    is_near[ranges(starts, stops - starts)] = False
    return is_near
