"""Sentences whose tokens, and perhaps words, the caller has already decided."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from parlata.errors import InputError
from parlata.tagging.choice import Choice, flattened
from parlata.tagging.engine import Decisions, Demand, Engine
from parlata.text.sentences import BOUNDARY, JOINED, SPACE
from parlata.text.tokens import Tokens


class GivenToken(NamedTuple):
    form: str
    words: Sequence[str] = ()  # empty to let the tagger split it
    space_after: bool | None = None  # None to follow Italian typography


def spell_out(sentences: list[list[GivenToken]], separator: str) -> tuple[list[str], Tokens, np.ndarray]:
    """Return each sentence's text, the tokens of the joined texts, and the gap after each token."""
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
    tokens = Tokens(separator.join(texts), forms, begins, begins + np.array(list(map(len, forms)), np.int64))
    return texts, tokens, np.array(gaps, np.int8)


def _gap(token: GivenToken, following: GivenToken | None) -> int:
    if following is None:
        return BOUNDARY
    if token.space_after is not None:
        return SPACE if token.space_after else JOINED
    elided = len(token.form) > 1 and token.form[-1] in "'’" and token.form[-2].lower() not in "aeiou"
    return JOINED if elided or token.form in "([«“" or following.form[:1] in ",.;:!?)]»”" else SPACE


@cache
def _having(size: int) -> Demand:
    return lambda reading: len(reading.words) == size


def given_demands(tokens: list[GivenToken]) -> dict[int, Demand]:
    return {index: _having(len(token.words)) for index, token in enumerate(tokens) if token.words}


def fit_words(decisions: Decisions, tokens: list[GivenToken], engine: Engine) -> None:
    """Make each choice have exactly the given words."""
    for index, (token, choice) in enumerate(zip(tokens, decisions.choices, strict=True)):
        entries = choice.reading.words
        if not token.words or [entry.form for entry in entries] == list(token.words):
            continue
        if len(token.words) == 1:  # della or farlo kept whole takes its first word's tags
            entries = entries[:1]
        elif len(token.words) != len(entries):  # a split that the lexicon does not know
            gaps = np.array([SPACE] * (len(token.words) - 1) + [BOUNDARY], np.int8)
            apart = engine.decide(list(token.words), gaps, False, False, dict.fromkeys(range(len(gaps)), _having(1)))
            entries = tuple(part.reading.words[0] for part in apart.choices)
        forms = (unicodedata.normalize("NFC", form) for form in token.words)
        words = tuple(entry._replace(form=form) for entry, form in zip(entries, forms, strict=True))
        decisions.choices[index] = Choice(choice.form, flattened(choice.reading._replace(words=words)))
