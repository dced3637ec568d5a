from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata.lexicon.glossary import Glossary, loose_keys
from parlata.lexicon.sounds import Sounds
from parlata.tagging.dialect.step import DialectStep
from parlata.text.tokens import Tokens
from parlata.training.dialect import tables
from parlata.training.dialect.alignment import aligned
from parlata.training.dialect.glossed import read_glossed, tokenized
from parlata.training.dialect.train import dialect_model, standard_texts

DATA = Path(__file__).parents[2] / "data"
THINGS = {"gattu": "gatto", "lupu": "lupo", "libbru": "libro", "lettu": "letto", "saccu": "sacco", "muru": "muro"}
VERBS = {"talìa": "guarda", "accatta": "compra", "pigghia": "prende", "voli": "vuole", "porta": "porta"}


def table(folder, *rows):
    path = folder / "sicilia.tsv"
    path.write_text("".join("\t".join(row) + "\n" for row in [("place", "kind", "text", "gloss"), *rows]), "utf-8")
    return path


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    rows = [
        ("Palermo", "sentence", f"Iddu {verb} u {thing}.", f"Lui {VERBS[verb]} il {THINGS[thing]}.")
        for verb in VERBS
        for thing in THINGS
    ]
    texts = [*read_glossed(table(tmp_path_factory.mktemp("glosses"), *rows)), *standard_texts(["Lui porta il cane."])]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "sought_words", partial(dict.fromkeys, [*THINGS.values(), "tetto", "tetti"], 4.0))
        return dialect_model(texts, epochs=25, made_up_share=1)


def test_a_gloss_is_shared_among_a_chunk_s_tokens(tmp_path):
    row = "Palermo", "sentence", "Ch'avi to frati, frateme zzz?", "Che_ha tuo fratello, fratello_mio ??"
    (text,) = read_glossed(table(tmp_path, row))
    glosses = ["ch'", "ha", "tuo", "fratello", ",", "fratello mio", None, "?"]
    assert (text.region, text.glosses) == ("Sicilia", glosses)


@pytest.mark.parametrize("folder", ["dialects", "glossary"])
def test_the_project_s_glosses_have_a_chunk_for_each_of_the_text_s(folder):
    lines = (line for path in (DATA / folder).glob("*.tsv") for line in path.read_text("utf-8").splitlines()[1:])
    rows = [line.split("\t") for line in lines]
    assert [row for row in rows if row[3] and row[1] != "word" and len(row[2].split()) != len(row[3].split())] == []


def test_a_free_translation_glosses_only_what_it_can():
    known = {"u": {"il": 9.0}, "però": {"però": 2.0}}
    pair = "Però u prufissuri parra assai.", "Tuttavia il professore parla moltissimo."
    (text,) = aligned("Sicilia", [pair], known, lambda keys: {})
    assert text.glosses[:4] == [None, "il", "professore", "parla"]


def test_a_trained_model_glosses_listed_words(model):
    ((forms, gaps),) = tokenized(["Iddu accatta u muru."])
    step = DialectStep(model)
    glosses = step.weigh(Tokens.bare(forms, np.array(gaps, np.int8))).glosses.tolist()
    assert list(map(step.glossary.glosses.restore_key, glosses[:4])) == ["lui", "compra", "il", "muro"]


def test_correspondences_carry_over_to_new_words(model):
    matches = Sounds(model).matches(["tettu"], np.zeros(1, np.intp), 1)
    assert list(map(Glossary(model).glosses.restore_key, matches.glosses.tolist())) == ["tetto"]


@given(st.lists(st.text("aetuclm'à", min_size=1, max_size=9), min_size=1, max_size=6))
def test_a_search_by_sound_does_not_depend_on_its_batch(model, keys):
    search = partial(Sounds(model).matches, most=2)
    together = search(keys, np.zeros(len(keys), np.intp))
    alone = [search([key], np.zeros(1, np.intp)).glosses.tolist() for key in keys]
    assert [together.glosses[together.words == number].tolist() for number in range(len(keys))] == alone


@given(st.lists(st.text(max_size=8), max_size=5))
def test_each_form_has_its_own_loose_key(keys):
    assert loose_keys(keys) == [loose_keys([key])[0] for key in keys]
