import json
import multiprocessing
import pickle
import random
import threading
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata import InputError, Tagger
from parlata.tagging import cache
from parlata.tagging.given import GivenToken
from parlata.text.cleaning import clean
from parlata.text.sentences import LONGEST_GIVEN_SENTENCE, LONGEST_SENTENCE

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases.jsonl").read_text("utf-8").splitlines()]
REAL = [json.loads(line) for line in (Path(__file__).parent / "real_text.jsonl").read_text("utf-8").splitlines()]
PROSE = [case["text"] for case in CASES]
PIECES = [*sorted({word for text in PROSE for word in text.split()}), *"'’.:-\n\r\u0301\x00", "\n\n", "xyz", "12"]
TEXTS = st.one_of(st.text(max_size=40), st.lists(st.sampled_from(PIECES), max_size=20).map(" ".join))


def passes(tagger, case):
    """The expected words come in order, and None stands for any value."""
    document = tagger(case["text"])
    words = ((word.form, word.lemma, word.upos) for word in document.words)
    return len(document.sentences) == case.get("sentences", len(document.sentences)) and all(
        any(all(want in (None, got) for want, got in zip(expected, word, strict=True)) for word in words)
        for expected in case.get("expect", ())
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_cases(tagger, case):
    assert passes(tagger, case), tagger(case["text"]).words


def test_the_faults_that_real_text_shows_are_rare(engine, tagger):
    failed = [case["text"] for case in REAL if not passes(tagger, case)]
    assert len(failed) <= {"network": 0.05, "vest": 0.15}[engine] * len(REAL), failed


@pytest.mark.parametrize(
    "sentences",
    [
        ["«Vieni con me?»", "«Non posso.»", "Poi uscì."],
        ["— Vieni? — chiese lui.", "— No, resto qui."],
        ["Lo prevede il D.Lgs. n. 81/2008.", "Il resto non conta."],
        ["1. Lavare le mele.", "\n2. Tagliarle a fette."],
        ["La guerra finì nel 1945.[3]", "Poi venne la pace."],
    ],
)
def test_typography_settles_sentences(tagger, sentences):
    assert [sentence.text for sentence in tagger(" ".join(sentences)).sentences] == list(map(str.strip, sentences))


def test_only_stops_end_sentences_if_asked(engine):
    text = "Il piano ha tre parti: La prima è chiusa; La seconda è aperta. Va bene?"
    assert [len(sentence.tokens) for sentence in Tagger(engine, stops_only=True)(text).sentences] == [16, 3]


def test_a_user_s_abbreviation_keeps_its_dot(engine):
    document = Tagger(engine, lexicon={"vesc.": ("vescovo", "NOUN")})("Parla il vesc. Bruni di Todi.")
    assert (len(document.sentences), document.words[2].form, document.words[2].lemma) == (1, "vesc.", "vescovo")


def test_an_unsplit_articulated_preposition_is_a_preposition(tagger):
    sentence = "Nei giorni della festa dai balconi dei vicini cadono fiori sulle strade"
    words = next(tagger.pipe_tokens([sentence.split()], split=False)).words
    assert [word.lemma for word in words if word.upos == "ADP"] == ["in", "di", "da", "di", "su"]


def test_given_words_are_tagged_as_they_are_in_raw_text(tagger):
    given = [GivenToken(form, [form]) for form in ("Ieri", "Zavarotti", "Bellavista", "parlava")]
    given += [GivenToken("del", ["di", "il"]), GivenToken("Gran", ["Gran"]), GivenToken("Sasso", ["Sasso"])]
    raw = tagger(" ".join(token.form for token in given))
    assert [word.upos for word in next(tagger.pipe_tokens([given])).words] == [word.upos for word in raw.words]


def test_the_words_of_a_split_token_share_its_span(tagger):
    words = tagger(" Portamelo domani.").words
    assert [(word.form, word.start, word.end) for word in words[:3]] == [("Porta", 1, 10), ("me", 1, 10), ("lo", 1, 10)]
    assert words[0].features["Mood"] == "Imp"


def test_a_treebank_s_gaps_teach_no_wrong_lemma(tagger):
    assert [word.lemma for word in tagger("Dammi un po' d'acqua.").words[:4]] == ["dare", "mi", "uno", "poco"]


def test_sentences(tagger):
    text = "Il dott. Neri è arrivato. Che ore sono? Le tre.\n\nsenza punto\nUn'altra riga"
    expected = ["Il dott. Neri è arrivato.", "Che ore sono?", "Le tre.", "senza punto", "Un'altra riga"]
    assert [sentence.text for sentence in tagger(text).sentences] == expected
    assert [s.text for s in tagger("Piove. Esco\nda solo", lines=True).sentences] == ["Piove. Esco", "da solo"]


def test_words_that_are_not_standard_are_flagged(tagger):
    words = tagger("Oggi nn vengo xké sto a Roma col guaglioncello").words
    assert [word.form for word in words if not word.standard] == ["nn", "xké", "guaglioncello"]


@given(TEXTS)
def test_offsets_slice_the_text_and_only_white_space_is_dropped(tagger, text):
    document = tagger(text)
    assert (
        "".join(text[token.start : token.end] for token in document.tokens) == "".join(text.split())
        or clean(text).edits is not None
    )
    assert [word for sentence in document.sentences for word in sentence.words] == document.words
    for word in document.words:
        assert unicodedata.is_normalized("NFC", word.form)
        assert word.lemma
        assert 0 < word.confidence <= 1


@given(st.lists(TEXTS, max_size=6), st.booleans())
def test_batching_changes_nothing(tagger, texts, lines):
    assert list(tagger.pipe(texts, lines)) == [tagger(text, lines) for text in texts]


@given(st.lists(TEXTS, max_size=6))
def test_each_line_is_tagged_as_if_alone(tagger, texts):
    texts = ["un 'apice", "la meta' di B.", "tutto", *texts]
    alone = [(word.form, word.upos) for document in tagger.pipe(texts, lines=True) for word in document.words]
    assert [(word.form, word.upos) for word in tagger("\n".join(texts), lines=True).words] == alone


def test_a_long_paragraph_does_not_depend_on_what_came_before(tagger):
    text = " ".join(random.Random(0).choices(PROSE, k=900))
    assert list(tagger.pipe(["Una frase prima.", text]))[1] == tagger(text)


def test_a_full_cache_changes_nothing(engine, tagger, monkeypatch):
    expected = list(tagger.pipe(PROSE))
    monkeypatch.setattr(cache, "_MOST_CHARACTERS", -1)
    assert [tagger(text) for text in PROSE] == expected


def test_stored_readings_come_back_as_the_cascade_gives_them(engine):
    explaining = Tagger(engine, explain=True, dialect=False)
    for token in random.Random(0).sample(explaining._engine.stored.tokens.keys(), 500):
        (stored,) = next(explaining.pipe_tokens([[token]])).tokens
        assert {reading for reading, _ in stored.readings} == set(explaining.readings(token))


def test_explaining_changes_no_choice(engine, tagger):
    for plain, explained in zip(tagger.pipe(PROSE), Tagger(engine, explain=True).pipe(PROSE), strict=True):
        assert plain.words == explained.words
        for token in explained.tokens:
            assert token.reason
            assert [word.lemma for word in token.readings[0][0].words] == [word.lemma for word in token.words]
            assert sum(share for _, share in token.readings) == pytest.approx(1, abs=0.02)


def test_threads_and_copies_agree(tagger):
    expected = list(tagger.pipe(PROSE * 4))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagger, PROSE * 4)) == expected
    assert list(pickle.loads(pickle.dumps(tagger)).pipe(PROSE * 4)) == pickle.loads(pickle.dumps(expected))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_no_call_waits_for_another_thread_s_even_in_a_forked_child(tagger, monkeypatch):
    inside, release, weigh = threading.Event(), threading.Event(), tagger._engine.weigh

    def held(lattice, find_ends):
        if lattice.forms == ["Aspetta"]:
            inside.set()
            release.wait()
        return weigh(lattice, find_ends)

    monkeypatch.setattr(tagger._engine, "weigh", held)
    with ThreadPoolExecutor(2) as pool:
        try:
            pool.submit(tagger, "Aspetta")
            inside.wait()
            assert pool.submit(tagger, "Io no").result(30).words
            child = multiprocessing.get_context("fork").Process(target=tagger, args=["Nemmeno io"], daemon=True)
            child.start()
            child.join(30)
        finally:
            release.set()
    assert child.exitcode == 0


def test_an_interruption_leaves_no_half_filled_cache(tagger, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(tagger._engine, "profile", None)
        tagger("Un zuzzurellonissimo gatto")
    assert [word.form for word in tagger("Un zuzzurellonissimo gatto").words] == ["Un", "zuzzurellonissimo", "gatto"]


def test_a_pickled_document_leaves_its_batch_behind(tagger):
    first, *_ = tagger.pipe(["Vado al mare.", *PROSE * 20])
    assert len(pickle.dumps(first)) == pytest.approx(len(pickle.dumps(tagger("Vado al mare."))), rel=0.1)


def test_pipe_is_lazy(tagger):
    assert next(tagger.pipe(iter(lambda: "Senza fine.", None))).text == "Senza fine."


def test_given_tokens_keep_their_words(tagger):
    whole, split = tagger.pipe_tokens([["Vado", "al", "mare"], [GivenToken("accasa", ["a", "casa"])]], split=False)
    assert [(word.form, word.upos) for word in whole.words] == [("Vado", "VERB"), ("al", "ADP"), ("mare", "NOUN")]
    assert [(word.form, word.upos) for word in split.words] == [("a", "ADP"), ("casa", "NOUN")]
    assert len(next(tagger.pipe_tokens([["Vado", "al", "mare"]])).words) == 4


@pytest.mark.parametrize(
    ("tagset", "tags"),
    [("ud", "V E RD S"), ("eagles", "V_GVRB PREP_A PREP_A NN"), ("distrib", "V ARG_PREP ARG_PREP N")],
)
def test_tagsets(engine, tagset, tags):
    assert " ".join(word.xpos for word in Tagger(engine, tagset)("Dipende dal tempo").words) == tags


def test_sentence_limits(tagger):
    lengths = [len(sentence.tokens) for sentence in tagger("e la " * LONGEST_SENTENCE).sentences]
    assert lengths == [LONGEST_SENTENCE] * 2
    with pytest.raises(InputError, match="over the limit"):
        tagger("e " * (LONGEST_GIVEN_SENTENCE + 1), lines=True)


@pytest.mark.parametrize(
    "misuse",
    [lambda: Tagger("hmm"), lambda: Tagger(tagset="penn"), lambda: Tagger()(None), lambda: list(Tagger().pipe("uno"))],
)
def test_misuse_is_named(misuse):
    with pytest.raises(InputError):
        misuse()
