import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata import Locator, Tagger
from parlata.text.cleaning import clean

PIECES = [
    "&amp;",
    "&agrave;",
    "&",
    "<b>",
    "</p>",
    "<a",
    ' href="x',
    '">',
    "-",
    "\n",
    " ",
    "\u200b",
    "\u00ad",
    "ca",
    "SA",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        ("la citt&agrave; &amp; l&#39;isola", "la città & l'isola"),
        ("sale &amp;amp; pepe", "sale & pepe"),
        ("R&S; 3 < 4 > 2 <3", "R&S; 3 < 4 > 2 <3"),
        ('<p>Un <b>bel</b> <a href="/x">giorno</a></p>', "\n\nUn bel giorno\n\n"),
        ("la sta-\nzione di Emilia-\nRomagna", "la stazione di Emilia-Romagna"),
        ("ca\u200bsa\u00adle\ufeff", "casale"),
        ("👨\u200d👩\u200d👧", "👨\u200d👩\u200d👧"),
    ],
)
def test_pasted_text_is_read_as_it_looks(pasted, expected):
    assert clean(pasted).text == expected


@given(TEXTS)
def test_lines_stay_lines(text):
    assert clean(text, lines=True).text.count("\n") == text.count("\n")


@given(TEXTS, TEXTS, st.sampled_from(["\n\n", "\0"]))
def test_texts_are_cleaned_together_as_they_are_alone(first, second, separator):
    assert clean(first + separator + second).text == clean(first).text + separator + clean(second).text


@given(TEXTS)
def test_each_character_maps_to_a_stretch_of_the_original_in_order(text):
    cleaned = clean(text)
    places = np.arange(len(cleaned.text))
    starts, ends = cleaned.original_starts(places), cleaned.original_ends(places + 1)
    for character, start, end in zip(cleaned.text, starts, ends, strict=True):
        assert character == "\n" or character in text[start:end] or clean(text[start:end]).text == character
    assert (np.diff(starts) >= 0).all()


def test_offsets_index_the_original():
    text = "<i>La</i> citt&agrave; si ad-\ndor\u00admenta."
    words = Tagger()(text).words
    assert [word.lemma for word in words] == ["il", "città", "si", "addormentare", "."]
    assert [text[word.start : word.end] for word in words] == ["La", "citt&agrave;", "si", "ad-\ndor\u00admenta", "."]


def test_the_locator_reads_pasted_text_as_the_tagger_does():
    pasted = "<p>A&ograve;, da\u200bje che an-\nnamo a magn&agrave;</p>"
    plain, _, found = Locator().pipe(["Aò, daje che annamo a magnà", "fine-", pasted])
    assert (found.place, found.confidence) == (plain.place, plain.confidence)
    assert [clean(item.word).text for item in found.evidence] == [item.word for item in plain.evidence]
    assert all(pasted[item.start : item.end] == item.word for item in found.evidence)
