"""How people type a word that a treebank has clean."""

import random
from collections.abc import Callable

from parlata.text.spelling import unaccented


def with_apostrophe(token: str) -> str:
    return unaccented(token) + "'" if unaccented(token)[-1] != token[-1] else token


def with_typo(token: str) -> str:
    """Drop, double, swap or stretch a letter, the same way each time."""
    if len(token) < 5 or not token.isalpha():
        return token
    chance = random.Random(token)
    at = chance.randrange(1, len(token) - 2)
    head, letter, following, tail = token[:at], token[at], token[at + 1], token[at + 2 :]
    slips = [following, letter * 2 + following, following + letter, chance.choice("aeioulmnrstc") + following]
    return chance.choice([*(head + slip + tail for slip in slips), token + token[-1] * 2])


# Each habit, with the share of sentences that get it. The others stay as they are.
HABITS: list[tuple[Callable[[str], str], float]] = [
    (lambda token: unaccented(token).upper(), 0.015),
    (str.upper, 0.05),
    (str.lower, 0.04),
    (lambda token: unaccented(token).lower(), 0.025),
    (unaccented, 0.04),
    (with_apostrophe, 0.03),
]
HABIT_SHARES = [1 - sum(share for _, share in HABITS), *(share for _, share in HABITS)]  # the first is no habit
TYPO_SHARE = 0.015  # of tokens
