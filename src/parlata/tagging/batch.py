"""Texts that were tagged together, as a table with a row for each token. Each stage of tagging adds columns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from parlata.caching import lazy
from parlata.lexicon.norms import nonstandard_kind
from parlata.lexicon.reading import Entry, Reading, describe
from parlata.ranges import flatten

Columns = dict[str, np.ndarray]


@dataclass(slots=True)
class Note:
    """What a tagger can say of a token besides its words."""

    readings: list[tuple[Reading, float]] = field(default_factory=list)  # likeliest first, with probabilities
    reason: str = ""
    multiword: str = ""  # on the first token of a fixed expression, its text and part of speech
    multiword_upos: str = ""

    def listed(self) -> list[str]:
        """A line for each reading."""
        return [f"{share:.3f} {describe(own)} [{own.tag}, {own.step}]" for own, share in self.readings]


@dataclass(eq=False)
class TokenTable:
    """`tokens` has these columns:

    text         the number of its text
    form         its spelling in NFC, with no markup or invisible characters
    start, end   its span in its text
    gap          what follows it: JOINED, SPACE or BOUNDARY
    last         whether it ends a sentence
    reading      the place of its reading in `readings`, which tokens of one form share
    confidence   the probability of that reading
    note         a Note or None, if the tagger explains or has a user's lexicon
    region       whose dialect a token was read as, or None, if any token was
    origin       the same, if the output is to show it
    continues    whether it is in one unit with the token before, in a tagset that has such units

    If the texts were parsed, `trees` has the columns `head` and `deprel`, with a row for each word.
    What derives from them is computed when first asked for, so a stage that changes readings makes a new batch.
    """

    texts: list[str]
    readings: list[Reading]
    tokens: Columns
    trees: Columns = field(default_factory=dict)

    @lazy
    def text_bounds(self) -> list[int]:
        """Where each text's tokens start, and then their number."""
        return self.tokens["text"].searchsorted(np.arange(len(self.texts) + 1)).tolist()

    @lazy
    def sentence_bounds(self) -> np.ndarray:
        return np.append(0, np.flatnonzero(self.tokens["last"]) + 1)

    @lazy
    def word_bounds(self) -> np.ndarray:
        """Where each token's words start, and then their number."""
        return np.append(0, self._sizes[self.tokens["reading"]].cumsum())

    @lazy
    def kinds(self) -> list[str]:
        """How each reading is not standard Italian."""
        return list(map(nonstandard_kind, self.readings))

    @lazy
    def standard(self) -> np.ndarray:
        return (objects(self.kinds) == "")[self.tokens["reading"]]

    @lazy
    def norms(self) -> list[str]:
        """The standard form of each of `entries`."""
        norms = [entry.form for entry in self.entries]
        for reading, stop in zip(self.readings, self._sizes.cumsum().tolist(), strict=True):
            if reading.norms:
                norms[stop - len(reading.norms) : stop] = reading.norms
        return norms

    @lazy
    def entries(self) -> list[Entry]:
        """The words of all the readings."""
        return [entry for reading in self.readings for entry in reading.words]

    @lazy
    def words(self) -> Columns:
        """A row for each word: the numbers of its token, sentence and entry, and its `id` in its sentence, from 1."""
        codes, lasts = self.tokens["reading"], self.tokens["last"]
        sizes = self._sizes[codes]
        tokens = np.arange(len(codes)).repeat(sizes)
        sentences = (lasts.cumsum() - lasts)[tokens]
        return {
            "token": tokens,
            "sentence": sentences,
            "entry": flatten((self._sizes.cumsum() - self._sizes)[codes], sizes)[1],
            "id": np.arange(1, len(tokens) + 1) - self.word_bounds[self.sentence_bounds][sentences],
        }

    @lazy
    def word_fields(self) -> Columns:
        """A column for each field of a Word, in order."""
        tokens, entries = self.words["token"], self.words["entry"]
        cells = objects([cell for entry in self.entries for cell in entry]).reshape(-1, len(Entry._fields))
        return {
            **{name: cells[:, number][entries] for number, name in enumerate(Entry._fields)},
            **{name: self.tokens[name][tokens] for name in ("start", "end", "confidence")},
            "standard": self.standard[tokens],
            "nonstandard": objects(self.kinds)[self.tokens["reading"][tokens]],
            "norm": objects(self.norms)[entries],
            "id": self.words["id"],
            **self.trees,
        }

    @lazy
    def _sizes(self) -> np.ndarray:
        return np.array([len(reading.words) for reading in self.readings], np.intp)

    def marked(self, column: str) -> dict[int, Any]:
        """The tokens that have a value in an optional column, with their values."""
        if column not in self.tokens:
            return {}
        return {token: value for token, value in enumerate(self.tokens[column].tolist()) if value is not None}

    def chosen(self, tokens: slice = slice(None)) -> list[Reading]:
        """Each token's reading."""
        return list(map(self.readings.__getitem__, self.tokens["reading"][tokens].tolist()))

    def reread(self, changes: dict[int, Reading]) -> "TokenTable":
        """A batch in which some tokens have other readings."""
        added: dict[tuple[str, Reading], int] = {}
        codes = self.tokens["reading"].copy()
        pairs = zip(self.tokens["form"][list(changes)].tolist(), changes.values(), strict=True)
        codes[list(changes)] = [added.setdefault(pair, len(self.readings) + len(added)) for pair in pairs]
        return TokenTable(
            self.texts, [*self.readings, *(reading for _, reading in added)], self.tokens | {"reading": codes}
        )

    def only(self, text: int) -> "TokenTable":
        """A batch of one of the texts."""
        tokens = {name: column[slice(*self.text_bounds[text : text + 2])] for name, column in self.tokens.items()}
        used, codes = np.unique(tokens["reading"], return_inverse=True)
        tokens |= {"reading": codes, "text": np.zeros_like(codes)}
        words = slice(*self.word_bounds[self.text_bounds[text : text + 2]])
        trees = {name: column[words] for name, column in self.trees.items()}
        return TokenTable([self.texts[text]], [self.readings[code] for code in used.tolist()], tokens, trees)


def objects(values: Iterable[Any]) -> np.ndarray:
    """A column of Python objects, in which a tuple stays one cell."""
    return np.fromiter(values, object)
