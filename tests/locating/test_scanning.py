import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata.locating.words.arrays import Index, bounds_of, distinct, firsts, softmax, sum_rows, totals
from parlata.locating.words.ngrams import longest_prefixes, loose_keys, prefixes, scales, windows
from parlata.locating.words.scanning import LONGEST_PASSAGE, Scan
from parlata.locating.words.units import MOST_STEPS


def keys(text):
    return tuple(column.tolist() for column in Scan([text]).word_keys())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("'O sole, l'acqua e un po'", ["'o", "sole", "l'", "acqua", "e", "un", "po'"]),
        ("ciao.https://t.co/x ok", ["ciao", "ok"]),
        ("scrivi a nome.cognome@posta.it o a @nome.cognome", ["scrivi", "a", "o", "a"]),
        ("su sito.it/pagina e WWW.SITO.XYZ", ["su", "e"]),
        ("finito.Poi basta", ["finito", "poi", "basta"]),
        ("[USER] [bella] :P &amp; h24 3x #anno2020", ["bella", "anno"]),
    ],
)
def test_finds_words_and_skips_the_rest(text, words):
    scan = Scan([text])
    assert scan.spellings(np.arange(len(scan.starts))) == words


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("perché", "PERCHE'"),
        ("perché", "perche\u0300"),
        ("daiiii", "dai"),
        ("bellllo", "bello"),
        ("Straße", "STRASSE"),
        ("ﬁgo", "𝐟𝐢𝐠𝐨"),
        ("cre\u00addo", "credo"),
        ("casə", "casë"),
    ],
)
def test_spellings_that_are_one_word(first, second):
    assert keys(first) == keys(second)


@pytest.mark.parametrize(("marked", "plain"), [("magnà", "magna"), ("'na", "na"), ("cemût", "cemut"), ("casë", "case")])
def test_marks_change_only_the_exact_key(marked, plain):
    assert keys(marked)[0] == keys(plain)[0] == keys(plain)[1] != keys(marked)[1]


@pytest.mark.parametrize(("first", "second"), [("tüt", "tut"), ("кот", "кит"), ("abbassamento", "ribassamento")])
def test_spellings_that_are_two_words(first, second):
    assert keys(first)[0] != keys(second)[0]


def test_a_mark_counts_where_it_stands():
    assert len({keys(word)[1][0] for word in ("ancora", "àncora", "ancòra", "ancorà", "àncòra", "ancôra")}) == 6


@given(st.sets(st.from_regex(r"(?:[bcd][aeo]){1,8}", fullmatch=True), max_size=20))
def test_words_of_up_to_sixteen_letters_have_their_own_keys(words):
    assert len(set(keys(" ".join(words))[0])) == len(words)


@given(st.lists(st.text(st.characters() | st.sampled_from("ae '#@:./\u0301ß\n"), max_size=20), min_size=1, max_size=5))
def test_a_text_scans_the_same_among_others(texts):
    scan = Scan(texts)
    together = scan.word_keys()[1]
    assert [together[scan.owners == row].tolist() for row in range(len(texts))] == [keys(text)[1] for text in texts]


@given(st.sets(st.integers(0, 2**32 - 1) | st.integers(0, 50)), st.lists(st.integers(0, 60) | st.just(2**32 - 1)))
def test_index_agrees_with_a_list(stored, others):
    stored = sorted(stored)
    found = Index(np.array(stored, np.uint32)).find(np.array(stored + others, np.uint32))
    assert found.tolist() == [stored.index(key) if key in stored else len(stored) for key in stored + others]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4))))
def test_firsts_and_sums_agree_with_loops(items):
    items.sort(key=lambda item: item[0])
    owners, rows = np.array(items, int).reshape(-1, 2).T
    assert firsts(rows, owners).tolist() == [item not in items[:at] for at, item in enumerate(items)]
    table = np.arange(-5, 5, dtype=np.int16).reshape(5, 2) * 12
    bounds = bounds_of(np.bincount(owners, minlength=4))
    assert totals(rows, bounds).tolist() == [rows[owners == owner].sum() for owner in range(4)]
    assert sum_rows(table, rows, bounds).tolist() == [table[rows[owners == own]].sum(0).tolist() for own in range(4)]


@given(st.lists(st.integers(0, 20)))
def test_distinct_agrees_with_unique(values):
    values = np.array(values, int)
    assert all(map(np.array_equal, distinct(values, 21), np.unique(values, return_inverse=True)))


def test_softmax_survives_huge_and_impossible_scores():
    scores = np.array([[900, 900, -np.inf], [-900, -900 + np.log(3), -np.inf]], np.float32)
    assert softmax(scores).ravel() == pytest.approx([0.5, 0.5, 0, 0.25, 0.75, 0], abs=1e-4)


@given(st.lists(st.from_regex(r"(?:[bcd][aeo]){0,5}[lmn]", fullmatch=True), max_size=4))
def test_ngrams_agree_with_slices(words):
    scan = Scan(words)
    found, bounds = windows(scan, np.arange(len(words)))
    found_grams, positions = prefixes(found)
    grams = [
        f" {word} "[start : start + size]
        for word in words
        for start in range(len(word) + 1)
        for size in range(1, min(4, len(word) + 2 - start) + 1)
    ]
    assert len(set(zip(found_grams, grams, strict=True))) == len(set(found_grams)) == len(set(grams))
    known = np.unique(found_grams)[::2]
    longest = {position: gram for position, gram in zip(positions, found_grams, strict=True) if gram in known}
    assert longest_prefixes(known)[found].tolist() == [
        known.tolist().index(longest[position]) if position in longest else len(known) for position in range(len(found))
    ]
    assert scales(bounds) ** -2 == pytest.approx([4 * len(word) + 2 for word in words])


@pytest.mark.parametrize("count", [260, 261, 520, 3999])
def test_long_sums_do_not_overflow(count):
    sums = sum_rows(np.full((1, 1), MOST_STEPS, np.int16), np.zeros(count, int), np.array([0, count]))
    assert (sums + sums).item() == 2 * MOST_STEPS * count


def loose(word):
    return loose_keys(*windows(Scan([word]), np.arange(1))).item()


@pytest.mark.parametrize("spellings", ["guaglione guaglion guaglionë gguaglione", "boja boia", "accattà akkatà acata"])
def test_lay_spellings_share_a_loose_key(spellings):
    assert len(set(map(loose, spellings.split()))) == 1


def test_other_words_do_not():
    assert len(set(map(loose, ["gatto", "gotto", "gattino", "atto", "tagga", "fatto"]))) == 6


@given(st.lists(st.text("ab .!?\n3", max_size=120), min_size=1, max_size=4))
def test_passages_part_each_text_and_are_short(texts):
    scan = Scan(texts)
    passages, bounds = scan.passages()
    assert all(0 < size <= LONGEST_PASSAGE for size in np.diff(passages))
    assert np.diff(passages[bounds]).tolist() == np.bincount(scan.owners, minlength=len(texts)).tolist()


def test_pasted_markup_leaves_each_word_in_its_own_text():
    scan = Scan(["<b>daje</b> &amp; <i>", "\u200bnun", "", "<br />", "saccio&nbsp;niente&#33;", "aò"])
    assert scan.owners.tolist() == [0, 1, 4, 4, 5]
