import shutil
import subprocess
import sys

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from parlata import Tagger
from parlata.storage import BUNDLED

TEXT = "Portamelo  domani alla stazione.\n\nLa citta' e' bella 😂 #evviva"


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("it")
    nlp.add_pipe("parlata")
    return nlp


def values(doc):
    return [(t.text, t.lemma_, t.pos_, t.tag_, str(t.morph), t.is_sent_start, t._.words) for t in doc]


def test_norms_are_standard_italian(nlp):
    assert [token.norm_ for token in nlp("Er gatto nun magna xké dorme")] == [
        "il",
        "gatto",
        "non",
        "mangia",
        "perché",
        "dorme",
    ]


def test_it_is_found_with_no_import():
    script = (
        "import spacy, sys; nlp = spacy.blank('it'); assert 'parlata.tagging.tagger' not in sys.modules;"
        "nlp.add_pipe('parlata'); print(nlp('Le case')[1].lemma_)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "casa"


def test_tokens_take_their_heads_values(nlp):
    doc = nlp(TEXT)
    verb, space, _, preposition = doc[:4]
    assert (verb.lemma_, verb.pos_, verb.tag_, verb.morph.get("Mood")) == ("portare", "VERB", "V", ["Imp"])
    assert [word.upos for word in verb._.words] == ["VERB", "PRON", "PRON"]
    assert (preposition.lemma_, preposition.pos_, str(preposition.morph)) == ("a", "ADP", "")
    assert (space.pos_, space._.words) == ("SPACE", [])
    assert [sentence[0].text for sentence in doc.sents] == ["Portamelo", "La"]


def test_a_word_that_spacy_cuts_up_is_counted_once(nlp):
    lemmas = [(token.text, token.lemma_) for token in nlp(TEXT)[8:12]]
    assert lemmas == [("citta", "città"), ("'", "'"), ("e", "essere"), ("'", "'")]


@given(st.lists(st.sampled_from([*"'’.-#@ \n\t\xa0\u200b😂", "della", "po", "gliel", "Ho", "e\u0300", "3", "S.p.A"])))
def test_the_text_is_kept_and_every_word_lands_once(nlp, pieces):
    doc = nlp(text := "".join(pieces))
    assert doc.text == text
    assert [w.lemma for token in doc for w in token._.words] == [w.lemma for w in Tagger()(text).words]
    assert all(token.pos_ and token.lemma_ for token in doc)


def test_a_parse_keeps_its_sentences(nlp):
    doc = nlp(Doc(nlp.vocab, ["Vieni", ".", "Corri", "."], heads=[0, 0, 0, 0], deps=["ROOT", "punct", "conj", "punct"]))
    assert (len(list(doc.sents)), doc[0].lemma_) == (1, "venire")


def test_sentence_starts_that_are_set_stay(nlp):
    doc = nlp(Doc(nlp.vocab, ["Vieni", ".", "Corri", "qui", ".", "Ora"], sent_starts=[1, 0, -1, 1, 0, 0]))
    assert [sentence.text for sentence in doc.sents] == ["Vieni . Corri", "qui .", "Ora"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_processes_and_doc_bins_change_nothing(nlp):
    texts = [TEXT, "", "Dimmelo tu."] * 3
    expected = [values(nlp(text)) for text in texts]
    docs = list(nlp.pipe(texts, n_process=2, batch_size=2))
    assert list(map(values, docs)) == expected
    stored = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    assert list(map(values, stored.get_docs(nlp.vocab))) == expected


def test_a_saved_pipeline_loads(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert values(spacy.load(tmp_path)(TEXT)) == values(nlp(TEXT))


def test_a_saved_pipeline_carries_the_users_own_files(tmp_path):
    own = tmp_path / "own"
    shutil.copytree(BUNDLED / "tagger-vest", own / "model")
    (own / "words.tsv").write_text("sbrodolo\tADV\n")
    nlp = spacy.blank("it")
    nlp.add_pipe("parlata", config={"model": f"{own}/model", "lexicon": f"{own}/words.tsv", "tagset": "eagles"})
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(own)
    assert [token.tag_ for token in spacy.load(tmp_path / "saved")("Parla sbrodolo")] == ["V_GVRB", "ADV"]


@pytest.fixture(scope="module")
def parsing():
    nlp = spacy.blank("it")
    nlp.add_pipe("parlata", config={"parse": True})
    return nlp


def test_trees_serve_spacy_s_own_tools(parsing):
    doc = parsing("Il gatto della vicina mangia il pesce. Portamelo domani.")
    assert [(doc[n].dep_, doc[n].head.text) for n in (1, 2, 8)] == [
        ("nsubj", "mangia"),
        ("case", "vicina"),
        ("ROOT", "Portamelo"),
    ]
    assert [chunk.text for chunk in doc.noun_chunks] == ["Il gatto", "vicina", "il pesce"]
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"LEMMA": "mangiare"}}
    matcher = spacy.matcher.DependencyMatcher(parsing.vocab)
    matcher.add("eats", [[verb, {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "food", "RIGHT_ATTRS": {"DEP": "obj"}}]])
    assert [doc[found[1]].text for _, found in matcher(doc)] == ["pesce"]
    assert "nsubj" in spacy.displacy.render(doc, jupyter=False)
    assert len(list(doc.sents)) == 2


@given(
    st.lists(st.sampled_from([*TEXT.split(" "), "  ", "\n", "dell'e-mail", "sig.ra", ":-)", "fine.Poi"]), max_size=12)
)
def test_every_token_reaches_a_root(parsing, pieces):
    doc = parsing(" ".join(pieces))
    assert all([token, *token.ancestors][-1].dep_ == "ROOT" for token in doc)
    assert all(token.head == token for token in doc if token.dep_ == "ROOT")
