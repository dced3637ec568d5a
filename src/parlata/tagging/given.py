"""Sentences whose tokens, and perhaps words, the caller has already decided."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from parlata.errors import InputError
from parlata.lexicon.norms import written
from parlata.lexicon.reading import Entry, Reading
from parlata.tagging.batch import TokenTable
from parlata.tagging.engine import Constraint
from parlata.text.tokens import BOUNDARY, JOINED, SPACE, Tokens

_LEAST_UNSPLIT = 0.02  # the probability of a one-word reading, below which della is still a preposition and an article


class GivenToken(NamedTuple):
    form: str
    words: Sequence[str] = ()  # empty to let the tagger split it
    space_after: bool | None = None  # None to follow Italian typography


def spell_out(sentences: list[list[GivenToken]], separator: str) -> tuple[list[str], Tokens]:
    """Return each sentence's text, and the tokens of the joined texts."""
    texts, forms, starts, gaps, position = [], [], [], [], 0
    for sentence in sentences:
        pieces = []
        for token, following in zip(sentence, [*sentence[1:], None], strict=False):
            if not token.form.strip() or "\t" in token.form or "\n" in token.form:
                raise InputError(f"The token {token.form[:20]!r} is empty, or holds a tab or line break: remove it")
            gaps.append(_gap(token, following))
            pieces.append(token.form + " " * (gaps[-1] == SPACE))
            forms.append(token.form)
            starts.append(position)
            position += len(pieces[-1])
        texts.append("".join(pieces))
        position += len(separator)
    begins = np.array(starts, np.int64)
    tokens = Tokens.at(separator.join(texts), forms, begins, begins + np.array(list(map(len, forms)), np.int64))
    tokens.gaps[:] = gaps
    return texts, tokens


def _gap(token: GivenToken, following: GivenToken | None) -> int:
    if following is None:
        return BOUNDARY
    if token.space_after is not None:
        return SPACE if token.space_after else JOINED
    elided = len(token.form) > 1 and token.form[-1] in "'’" and token.form[-2].lower() not in "aeiou"
    return JOINED if elided or token.form in "([«“" or following.form[:1] in ",.;:!?)]»”" else SPACE


def given_constraints(sentences: list[list[GivenToken]]) -> dict[int, Constraint]:
    """That a token is one word tells something only where others are split."""
    constraints: dict[int, Constraint] = {}
    first = 0
    for sentence in sentences:
        if any(len(token.words) > 1 for token in sentence):
            constraints |= {index: _having(len(t.words)) for index, t in enumerate(sentence, first) if t.words}
        first += len(sentence)
    return constraints


@cache
def _having(size: int) -> Constraint:
    return Constraint(lambda reading: len(reading.words) == size, _LEAST_UNSPLIT if size == 1 else 0)


def fit_words(
    batch: TokenTable, sentences: list[list[GivenToken]], tag: Callable[[list[str]], list[Reading]]
) -> TokenTable:
    """Make each token have exactly the given words. `tag` reads some words as tokens of their own."""
    changes: dict[int, Reading] = {}
    tokens = (token for sentence in sentences for token in sentence)
    for index, (token, reading) in enumerate(zip(tokens, batch.chosen(), strict=True)):
        entries = reading.words
        if not token.words or [entry.form for entry in entries] == list(token.words):
            continue
        norms = reading.norms
        if len(token.words) == 1:  # della or farlo kept whole takes its first word's tags
            entries, norms = entries[:1], (written(entries, norms),) if norms else ()
        elif len(token.words) != len(entries):  # a split that the lexicon does not know
            apart = tag(list(token.words))
            entries, norms = (
                tuple(own.words[0] for own in apart),
                tuple((own.norms or [word])[0] for own, word in zip(apart, token.words, strict=True)),
            )
        forms = (unicodedata.normalize("NFC", form) for form in token.words)
        words = tuple(Entry(form, *entry[1:]) for entry, form in zip(entries, forms, strict=True))
        changes[index] = reading._replace(words=words, norms=norms)
    return batch.reread(changes)
