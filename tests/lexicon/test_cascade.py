import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.multiwords import Multiword

LEXICON = Lexicon.bundled()


def readings(token):
    return {
        (reading.step, " ".join(f"{word.form}/{word.lemma}/{word.upos}" for word in reading.words))
        for reading in LEXICON.readings(token)
    }


@pytest.mark.parametrize(
    ("token", "step", "words"),
    [
        ("1984", "integer", "1984/1984/NUM"),
        ("Nell’", "one-tag", "In/in/ADP l’/il/DET"),
        ("DELLA", "lemma", "DI/di/ADP LA/il/DET"),
        (";", "punctuation", ";/;/PUNCT"),
        ("#estate", "punctuation", "#estate/#estate/SYM"),
        ("anche_se", "multiword", "anche_se/anche se/SCONJ"),
        ("MILANO", "place", "MILANO/Milano/PROPN"),
        ("Marzo", "time", "Marzo/marzo/NOUN"),
        ("vogliam", "analyser:apocope", "vogliam/volere/VERB"),
        ("bicchier", "analyser:apocope", "bicchier/bicchiere/NOUN"),
        ("avea", "analyser:old", "avea/avere/AUX"),
        ("sanza", "analyser:old", "sanza/senza/ADP"),
        ("vedevasi", "analyser:old", "vedeva/vedere/VERB si/si/PRON"),
        ("uova", "lemma", "uova/uovo/NOUN"),
        ("tacque", "verb", "tacque/tacere/VERB"),
        ("pag.", "abbreviation", "pag./pagina/NOUN"),
        ("3/4/1958", "formula", "3/4/1958/3/4/1958/NUM"),
        ("12:30", "formula", "12:30/12:30/NUM"),
        ("50%", "formula", "50%/50%/NUM"),
        ("XIV", "formula", "XIV/XIV/ADJ"),
        ("2°", "formula", "2°/2°/ADJ"),
        ("dimmelo", "analyser:clitics", "dim/dire/VERB me/me/PRON lo/lo/PRON"),
        ("Digli", "analyser:clitics", "Di/dire/VERB gli/gli/PRON"),
        ("andarsene", "analyser:clitics", "andar/andare/VERB se/se/PRON ne/ne/PRON"),
        ("portarmicelo", "analyser:clitics", "portar/portare/VERB mi/mi/PRON ce/ce/PRON lo/lo/PRON"),
        ("gliel'", "analyser:clitics", "glie/gli/PRON l'/lo/PRON"),
        ("vendesi", "analyser:clitics", "vende/vendere/VERB si/si/PRON"),
        ("porci", "analyser:clitics", "por/porre/VERB ci/ci/PRON"),
        ("porci", "lemma", "porci/porco/NOUN"),
        ("citta'", "analyser:spelling", "citta'/città/NOUN"),
        ("e", "analyser:spelling", "e/essere/AUX"),
        ("E'", "analyser:spelling", "E'/essere/AUX"),
        ("perchè", "analyser:spelling", "perchè/perché/SCONJ"),
        ("pò", "analyser:spelling", "pò/poco/ADV"),
        ("xké", "analyser:spelling", "xké/perché/SCONJ"),
        ("cmq", "analyser:spelling", "cmq/comunque/ADV"),
        ("kiamare", "analyser:spelling", "kiamare/chiamare/VERB"),
        ("bellissssimooo", "analyser:spelling", "bellissssimooo/bello/ADJ"),
        ("superstanche", "analyser:derivation", "superstanche/superstanco/ADJ"),
        ("computerini", "guesser", "computerini/computerino/NOUN"),
        ("divanucci", "analyser:derivation", "divanucci/divanuccio/NOUN"),
        ("odorino", "analyser:derivation", "odorino/odorino/NOUN"),
        ("gommosamente", "analyser:derivation", "gommosamente/gommosamente/ADV"),
        ("cuocitore", "guesser", "cuocitore/cuocitore/NOUN"),
        ("scadere", "analyser:conversion", "scadere/scadere/NOUN"),
        ("sblurfavano", "guesser", "sblurfavano/sblurfare/VERB"),
        ("sblurfarlo", "guesser", "sblurfar/sblurfare/VERB lo/lo/PRON"),
        ("Zxqwy", "nw", "Zxqwy/Zxqwy/PROPN"),
        ("zxqwy", "nw", "zxqwy/zxqwy/NOUN"),
    ],
)
def test_a_step_finds_the_reading(token, step, words):
    assert (step, words) in readings(token)


@pytest.mark.parametrize("token", ["nulla", "profumi", "intensi", "farelo", "dilo", "portalomi", "cavallo"])
def test_only_a_form_that_takes_clitics_is_split(token):
    assert all(len(reading.words) == 1 for reading in LEXICON.readings(token) if reading.step != "guesser")


def test_multiwords_take_the_longest_match_and_an_articulated_preposition():
    keys = ["resto", "a", "causa", "della", "neve", "anche", "se", "piove"]
    assert LEXICON.multiwords.find(keys) == [Multiword(1, 4, "ADP"), Multiword(5, 7, "SCONJ")]
    assert len(LEXICON.multiwords.upos) >= 2_000


@given(st.one_of(st.text(min_size=1, max_size=20), st.from_regex(r"[a-zàè'.-]{1,9}(lo|ne|si|')?", fullmatch=True)))
def test_every_token_has_a_complete_reading(token):
    token = "".join(token.split()) or "a"
    found = LEXICON.readings(token)
    assert found
    assert all(all(word[:4]) for reading in found for word in reading.words)
