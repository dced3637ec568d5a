import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
import srsly
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Token
from spacy.training import Example
from spacy.util import ignore_error

from parlata import InputError, Tagger
from parlata.integrations.spacy import token_words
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


def by_disk(nlp, folder):
    nlp.to_disk(folder)
    return lambda: spacy.load(folder)


def by_bytes(nlp, _):
    content = nlp.to_bytes()
    return lambda: spacy.blank("it").from_config(nlp.config).from_bytes(content)


def by_component(nlp, folder):
    """The folder is a string, and the pipeline that reads it has run, and was not told of any file."""
    nlp.get_pipe("parlata").to_disk(str(folder))
    other = spacy.blank("it")
    component = other.add_pipe("parlata", config={"tagset": "eagles"})
    other("Parla")
    return lambda: component.from_disk(str(folder)) and other


@pytest.mark.parametrize("save", [by_disk, by_bytes, by_component])
def test_a_saved_pipeline_carries_the_users_own_files(save, tmp_path):
    own = tmp_path / "own"
    shutil.copytree(BUNDLED / "tagger-vest", own / "model")
    shutil.copytree(BUNDLED / "parser", own / "parser")
    (own / "lexicon").write_text("sbrodolo\tADV\n")
    nlp = spacy.blank("it")
    nlp.add_pipe("parlata", config={"tagset": "eagles", **{path.name: str(path) for path in own.iterdir()}})
    load = save(nlp, tmp_path / "saved")
    shutil.rmtree(own)
    loaded = load()
    for pipeline in (loaded, by_disk(loaded, tmp_path / "again")()):
        doc = pipeline("Parla sbrodolo")
        assert ([token.tag_ for token in doc], doc.has_annotation("DEP")) == (["V_GVRB", "ADV"], True)


def test_a_part_can_be_left_out_and_a_missing_one_is_named(tmp_path):
    (words := tmp_path / "words.tsv").write_text("sbrodolo\tADV\n")
    component = spacy.blank("it").add_pipe("parlata", config={"lexicon": str(words)})
    assert b"sbrodolo" in component.to_bytes()
    assert b"sbrodolo" not in component.to_bytes(exclude=["lexicon"])
    words.unlink()
    with pytest.raises(InputError, match=r"words\.tsv"):
        component.to_bytes()


def test_bytes_write_nothing_but_the_component_s_own_files(tmp_path):
    spacy.blank("it").add_pipe("parlata").from_bytes(srsly.msgpack_dumps({str(tmp_path / "stray"): b""}))
    assert list(tmp_path.iterdir()) == []


def test_a_pickled_pipeline_runs_in_a_new_process(nlp):
    script = "import pickle, sys; print(len(pickle.load(sys.stdin.buffer)('Portamelo')[0]._.words))"
    assert subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(nlp)).strip() == b"3"


def test_only_the_doc_that_fails_goes_to_the_error_handler(monkeypatch):
    def tag_texts(self, texts, lines, tag=Tagger.tag_texts):
        if "guasto" in texts:
            raise InputError("guasto")
        return tag(self, texts, lines)

    monkeypatch.setattr(Tagger, "tag_texts", tag_texts)
    nlp, texts, failures = spacy.blank("it"), ["Le case", "guasto", "I gatti"], []
    nlp.add_pipe("parlata")
    with pytest.raises(InputError, match="guasto"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(lambda name, _, docs, error: failures.append((name, [doc.text for doc in docs], str(error))))
    assert [doc[1].lemma_ for doc in nlp.pipe(texts)] == ["casa", "gatto"]
    assert failures == [("parlata", ["guasto"], "guasto")]

    earlier = spacy.blank("it")
    earlier.set_error_handler(ignore_error)
    earlier.add_pipe("parlata")
    assert len(list(earlier.pipe(texts))) == 2


def test_another_package_s_words_stay_and_ours_can_be_had(nlp):
    Token.set_extension("words", default="theirs", force=True)
    try:
        other = spacy.blank("it")
        with pytest.warns(UserWarning, match="token_words"):
            other.add_pipe("parlata")
        [token] = other("Portamelo")
        assert (token._.words, len(token_words(token))) == ("theirs", 3)
    finally:
        Token.set_extension("words", getter=token_words, force=True)


def test_spacy_scores_what_the_component_fills(nlp, parsing):
    gold = {
        "words": ["Il", "gatto", "dorme", "."],
        "pos": ["DET", "NOUN", "VERB", "PUNCT"],
        "tags": ["RD", "S", "V", "FS"],
        "lemmas": ["il", "gatto", "dormire", "wrong"],
        "morphs": [str(token.morph) for token in nlp("Il gatto dorme.")],
        "heads": [1, 2, 2, 2],
        "deps": ["det", "nsubj", "ROOT", "punct"],
    }
    plain, parsed = (own.evaluate([Example.from_dict(own.make_doc("Il gatto dorme."), gold)]) for own in (nlp, parsing))
    assert [plain[name] for name in ("pos_acc", "tag_acc", "morph_acc", "lemma_acc", "sents_f")] == [1, 1, 1, 0.75, 1]
    assert ("dep_las" in plain, parsed["dep_las"]) == (False, 1)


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
