"""A saved model knows features by their names and values, so these must not drift."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata import Tagger
from parlata.lexicon.dictionary import Dictionary
from parlata.storage import BUNDLED, load_model
from parlata.tagging import network
from parlata.tagging.context import LAYOUTS, Context, typing_style
from parlata.tagging.features import share_levels, token_features
from parlata.text.tokens import BOUNDARY
from parlata.training.tagger.profiles import is_current

NETWORK = load_model(BUNDLED / "tagger-network", "tagger")


def features(token):
    readings, dictionary = Tagger().readings(token), Dictionary.bundled()
    return token_features(token, readings, share_levels(token, readings, dictionary), dictionary)


def test_a_word_s_features():
    found = features("Dormirò")
    assert found.pop("frequency").startswith("Xx ")
    assert found == {
        "word": "dormirò",
        "lemma": "dormire",
        "shape": "Xx",
        "start": "dor",
        "end1": "ò",
        "end2": "rò",
        "end3": "iro",
        "end5": "rmiro",
        "classes": "Xx VERB",
        "tags": Tagger().readings("dormirò")[0].tag,
        "agreement": "VMood=Ind|Number=Sing|Person=1|Tense=Fut|VerbForm=Fin",
        "likely": "",
    }


def test_a_homograph_names_its_everyday_reading_first():
    assert features("dissi")["likely"] == "VMood=Ind|Number=Sing|Person=1|Tense=Past|VerbForm=Fin"


@pytest.mark.parametrize("engine", ["network", "vest"])
def test_stored_profiles_are_what_the_lexicon_and_the_features_give_today(engine):
    """When this fails, run `parlata refresh` on the bundled taggers or, if a feature has changed, rebuild them."""
    assert is_current(load_model(BUNDLED / f"tagger-{engine}", "tagger"))


@pytest.mark.parametrize("kind", NETWORK.tables["features"])
def test_a_scrambled_feature_is_noticed(kind, monkeypatch):
    monkeypatch.setattr(network, "token_features", lambda *token: token_features(*token) | {kind: "?"})
    assert not is_current(NETWORK)


@given(
    st.lists(st.lists(st.sampled_from(["è", "Roma", "casa", "Città"]), min_size=1, max_size=80), min_size=1, max_size=4)
)
def test_no_context_crosses_a_boundary(paragraphs):
    def seen(paragraphs):
        tokens = np.array([token for own in paragraphs for token in own] + [""])
        context = Context(np.array([gap for own in paragraphs for gap in [1] * (len(own) - 1) + [BOUNDARY]]))
        layouts = context.layouts(np.array(list(map(typing_style, tokens[:-1])), np.uint8))
        assert layouts.max() < LAYOUTS
        return list(zip(layouts.tolist(), tokens[context.neighbours([-4, 1])].tolist(), strict=True))

    assert seen(paragraphs) == [token for own in paragraphs for token in seen([own])]
