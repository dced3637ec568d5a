import csv
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from typer.testing import CliRunner

from parlata import Corpus, InputError
from parlata.cli import app
from parlata.corpus.counting import log_likelihood
from parlata.corpus.query import Query
from parlata.corpus.reading import whole_texts
from parlata.corpus.words import Words

TEXTS = [
    ("Verga", "Andiamo alla festa. L'amico va a casa, e mangia la mela rossa!"),
    ("Belli", "Aò, annamo a magnà, che nun ce vedo più da la fame."),
    ("Verga", 'Disse: "@anna, mangia le mele | dolci" - e andò via.'),
]


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(arguments), input=stdin, catch_exceptions=False).stdout


def rows(*arguments, **options):
    return list(csv.reader(run(*arguments, **options).splitlines(), delimiter="\t"))[1:]


@pytest.fixture(autouse=True, scope="module")
def folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("corpus"))
        with Path("t.csv").open("w", encoding="utf-8") as file:
            csv.writer(file).writerows([("Autore", "testo"), *TEXTS])
        run("tag", "t.csv", "--parse", "-o", "t.parquet")
        yield


@pytest.mark.parametrize("name", ["o.parquet", "o.tsv.gz", "o.csv", "o.xlsx", "o.conllu", "o.vrt", "o.jsonl"])
def test_what_tag_wrote_answers_as_its_text_does_with_no_tagger(name):
    run("tag", "t.csv", "--parse", "-o", name)
    raw, tagged = Corpus("t.csv"), Corpus(name, tagger=lambda: pytest.fail("It was tagged again"))
    fields = ["token", "norm", "lemma", "xpos", "feats"]
    assert tagged.count(fields, "all", by="autore") == raw.count(fields, "all", by="autore")
    assert tagged.concordance("VERB", keep=["autore"]) == raw.concordance("VERB", keep=["autore"])
    assert tagged.collocates("mangiare") == raw.collocates("mangiare")
    assert tagged.concordance("mela/deprel=obj")["match"].to_pylist() == ["mela", "mele"]


def test_marked_xml_answers_as_its_source_does():
    run("tag", "t.csv", "-o", "o.xml")
    assert Corpus("o.xml").count(by=["file", "autore"]) == Corpus("t.csv").count("lemma,upos", by=["file", "autore"])


def test_a_split_token_counts_once():
    found = rows("count", "--fields", "token", stdin="Portamelo al mare, al sole.")
    assert [row[:2] for row in found] == [["al", "2"], ["mare", "1"], ["portamelo", "1"], ["sole", "1"]]
    assert found[0][2] == "400000.0"


def test_a_table_with_only_some_columns_is_counted_but_not_searched():
    pq.write_table(pq.read_table("t.parquet", columns=["form", "lemma", "upos"]), "cut.parquet")
    assert Corpus("cut.parquet").count(against="t.csv").num_rows == 0
    with pytest.raises(InputError, match="lacks the numbers in 'row'"):
        Corpus("cut.parquet").concordance("andare")


def test_a_lemma_finds_its_dialect_forms_and_is_quoted_as_written():
    assert [row[3:] for row in rows("concordance", "andare", "t.parquet", "--context", "2")] == [
        ["", "Andiamo", "alla festa", "Verga"],
        ["L'amico", "va", "a casa", "Verga"],
        ["Aò,", "annamo", "a magnà", "Belli"],
        ["- e", "andò", "via.", "Verga"],
    ]


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("andare a DET? NOUN", ["Andiamo alla festa", "va a casa"]),
        ("Andare a VERB", ["annamo a magnà"]),
        ("DET? mela|amico ADJ?", ["L'amico", "la mela rossa", "le mele"]),
        ("mela/Number=Plur", ["mele"]),
        ("form=l’ *", ["L'amico"]),
        ("form=and*/VERB|AUX", ["Andiamo", "andò"]),
        ("token=alla", ["alla"]),
        ("andare token=alla NOUN", ["Andiamo alla festa"]),
        ("festa . il", []),
        ("| ADJ|NOUN", ["| dolci"]),
    ],
)
def test_queries(query, matches):
    assert Corpus("t.parquet").concordance(query)["match"].to_pylist() == matches


@given(
    st.lists(st.text("ab", min_size=1, max_size=6), min_size=1, max_size=3),
    st.lists(st.sampled_from(["a", "b", "a?", "b?", "*?"]), max_size=3),
    st.integers(0, 3),
)
def test_a_query_matches_as_a_regular_expression_would(sentences, items, place):
    items.insert(place, "a")
    pattern, found, offset = re.compile("".join(items).replace("*", ".")), set(), 0
    for own in sentences:
        spans = ((start, stop) for start in range(len(own)) for stop in range(start + 1, len(own) + 1))
        found |= {(offset + start, offset + stop) for start, stop in spans if pattern.fullmatch(own, start, stop)}
        offset += len(own)
    outermost = [a for a in sorted(found) if not any(b != a and b[0] <= a[0] and a[1] <= b[1] for b in found)]
    numbers = [number + 1 for own in sentences for number in range(len(own))]
    words = Words(pa.table({"lemma": list("".join(sentences)), "word": numbers}))
    assert list(zip(*Query(" ".join(items)).matches(words), strict=True)) == outermost


@given(st.lists(st.integers(1, 3), min_size=1).map(sorted), st.lists(st.integers(0, 10)).map(sorted))
def test_a_text_is_never_cut(numbers, cuts):
    table = pa.table({"file": ["a"] * len(numbers), "row": numbers, "start": range(len(numbers))})
    parts = (table[start:stop] for start, stop in zip([0, *cuts], [*cuts, None], strict=True))
    found = [words.table["row"].to_pylist() for words in whole_texts(parts)]
    assert [number for own in found for number in own] == numbers
    assert sum(len(set(own)) for own in found) == len(set(numbers))


def test_row_groups_do_not_change_an_answer():
    pq.write_table(pq.read_table("t.parquet"), "small.parquet", row_group_size=4)
    assert Corpus("small.parquet").concordance("a DET? *") == Corpus("t.parquet").concordance("a DET? *")


def test_frequencies_by_group_leave_out_punctuation():
    assert rows("count", "--fields", "form", stdin="La casa, la Casa e... basta!") == [
        ["casa", "2", "333333.33"],
        ["la", "2", "333333.33"],
        ["basta", "1", "166666.67"],
        ["e", "1", "166666.67"],
    ]
    found = rows("count", "t.parquet", "--class", "verb", "--by", "autore", "--top", "1")
    assert [row[:4] for row in found] == [["Belli", "andare", "VERB", "1"], ["Verga", "andare", "VERB", "3"]]
    assert rows("count", "t.parquet", "--class", "VERB", "--where", "AUTORE=verga")[0] == found[1][1:]


def test_keywords_are_the_words_that_are_commoner_here():
    Path("other.txt").write_text("Il cane dorme. " * 20)
    found = rows("count", "--against", "other.txt", "--fields", "lemma", stdin="Il gatto dorme. Il gatto beve.")
    expected = chi2_contingency([[2, 4], [0, 60]], correction=False, lambda_="log-likelihood").statistic
    assert [row[0] for row in found] == ["gatto", "bere"]
    assert (found[0][1], found[0][3], float(found[0][5])) == ("2", "0", round(expected, 2))


@given(st.lists(st.integers(1, 1000), min_size=4, max_size=4))
def test_log_likelihood_is_dunning_s(cells):
    a, b, c, d = np.array(cells)[:, None]
    expected = chi2_contingency(np.reshape(cells, (2, 2)), correction=False, lambda_="log-likelihood").statistic
    assert log_likelihood(a, a + b, c, c + d)[0] == pytest.approx(expected, abs=1e-6)


def test_collocates_stay_within_the_window_and_the_sentence():
    text = "Bevo il caffè amaro. Oggi piove molto e bevo un caffè. Il sole è caldo. Bevo."
    found = rows("concordance", "caffè", "--collocates", "--window", "2", "--class", "content", stdin=text)
    assert {row[0]: row[2:4] for row in found} == {"bere": ["2", "3"], "amaro": ["1", "1"]}


def test_lines_are_sorted_cut_and_shown():
    found = rows("concordance", "andare", "t.parquet", "--sort", "left", "--top", "3")
    assert [row[4] for row in found] == ["Andiamo", "annamo", "andò"]
    assert run("concordance", "festa", "t.parquet", "--to", "table", "--context", "1").splitlines() == [
        "left  match  right  place",
        "alla  festa  .      t.csv:1",
    ]


@pytest.mark.parametrize("form", ["tsv", "csv", "xlsx", "jsonl", "parquet"])
def test_answers_are_written_in_each_format_even_if_empty(form):
    from parlata.formats.tables import read_rows

    for arguments, count in [
        (["concordance", "mela", "t.parquet"], 2),
        (["concordance", "zzz", "t.parquet"], 0),
        (["concordance", "zzz", "t.parquet", "--collocates"], 0),
        (["count", "t.parquet", "--top", "3"], 3),
        (["count", "--against", "t.parquet"], 0),
    ]:
        run(*arguments, "-o", f"answer.{form}", stdin="")
        assert len(list(read_rows(f"answer.{form}"))) == count


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["count", "--by", "anno"], "no 'anno': it has 'file', 'Autore'"),
        (["count", "--fields", "lema"], "Unknown field 'lema'"),
        (["count", "--fields", "deprel"], "tag it with --parse"),
        (["count", "--class", "NOME"], "Unknown class 'NOME'"),
        (["count", "--where", "autore"], "NAME=VALUE"),
        (["count", "--against", "t.parquet", "-o", "t.parquet"], "both an input and the output"),
        (["concordance", "DET?"], "not all optional"),
        (["concordance", "lema=casa"], "Unknown field 'lema'"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        run(*arguments, "t.csv")
