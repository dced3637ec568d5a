from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata import InputError, Tagger
from parlata.tagging.vest import exceptions
from parlata.tagging.vest.trigrams import LOG_STEPS, Trigrams, bigram_rows

TAGGER = Tagger("vest", explain=True)


@pytest.mark.parametrize(
    ("text", "form", "upos", "rule"),
    [
        ("Il ponte è stato chiuso.", "stato", "AUX", "stato-auxiliary"),
        ("Lo stato paga.", "stato", "NOUN", ""),
        ("Gli stati membri votano.", "stati", "NOUN", ""),
        ("L'idea che tu parta mi pesa.", "che", "SCONJ", "che-after-noun-of-thought"),
        ("Prendi quella che serve.", "che", "PRON", "che-after-demonstrative"),
        ("Ha subito un furto.", "subito", "VERB", "subito-participle"),
    ],
)
def test_rules_decide_and_say_so(text, form, upos, rule):
    (token,) = [token for token in TAGGER(text).tokens if token.text == form]
    assert token.words[0].upos == upos
    assert rule in token.reason


def test_trigrams_say_which_decided():
    assert TAGGER("Lei la porta via.").tokens[2].reason.startswith("trigram ")


def test_an_unknown_word_is_a_name_if_capitalised_and_a_noun_if_not():
    words = Tagger("vest", "vest")("Vedo il zxqwy di Zxqwy.").words
    assert [(word.upos, word.xpos) for word in words[2:5:2]] == [("NOUN", "nw"), ("PROPN", "npro")]


def test_a_malformed_rule_is_named():
    with pytest.raises(InputError, match="line 2"):
        exceptions.parse(["# fine", "name: che -> PRON if before is ciò"])


@given(st.lists(st.integers(1, 3), max_size=6), st.integers(0, 99))
def test_settling_early_gives_the_whole_sentence_s_probabilities(sizes, seed):
    random = np.random.default_rng(seed)
    rows, table = np.arange(16).reshape(4, 4), random.integers(-30, 0, (16, 4)).astype(np.int8)
    sizes = [1, 1, *sizes, 1, 1]
    states = random.integers(0, 4, (len(sizes), 4))
    weights = (random.uniform(0.1, 1, states.shape) * (np.arange(4) < np.array(sizes)[:, None])).astype(np.float32)
    expected = np.zeros(states.shape)
    places = np.arange(len(sizes))
    for path in product(*map(range, sizes)):
        own = states[places, path]
        moves = np.exp(table[rows[own[:-2], own[1:-1]], own[2:]] / LOG_STEPS)
        expected[places, path] += weights[places, path].prod() * moves.prod()
    found = Trigrams(rows, table - bigram_rows(rows, table)).posteriors(states, weights)
    assert found == pytest.approx(expected / expected[0].sum(), abs=1e-4)
