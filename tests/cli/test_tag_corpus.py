"""From documents and tables to the formats of corpus tools."""

import csv
import json
import re
from pathlib import Path
from xml.sax.saxutils import escape

import conllu
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from typer.testing import CliRunner
from udtools import Validator

from parlata.cli import app
from parlata.errors import InputError
from parlata.formats.pieces import PIECE_LIMIT
from parlata.formats.tables import read_rows

TABLE = "id,Autore,testo,anno,word\n7,Verga,Dammelo alla festa.,1881,x\n8,Ignoto,,,\n9,=Serao,Piove.,1884,y\n"
WORDS = ["Dammelo", "della", "casa", "l'", "Roma", "è", ".", ",", "? ", " ", " ", " ", "\n  ", "& ", "3 < 4", '"']
TEXT = st.lists(st.sampled_from(WORDS), max_size=5).map("".join).map(escape)


def element(names, content):
    return st.builds(lambda name, inside: f"<{name}>{inside}</{name.split()[0]}>", st.sampled_from(names), content)


def several(*choices):
    return st.lists(st.one_of(*choices), max_size=4).map("".join)


EMPTY = st.sampled_from(["<pb n='2'/>", "<lb/>", "<lb break='no'/>", "<!-- a > b -->", "<?x y?>", "<hi></hi>"])
MIXED = st.recursive(
    TEXT, lambda inner: several(TEXT, EMPTY, element(["hi", "q who='a&gt;'", "note", "l", "p", "altro"], inner))
)
BODIES = several(element(["p", "head"], MIXED), element(["div n='1'"], several(element(["p"], MIXED))))


@pytest.fixture(autouse=True, scope="module")
def folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("corpus"))
        Path("t.csv").write_text(TABLE)
        yield


def tag(*arguments, stdin=None):
    return CliRunner().invoke(app, ["tag", *arguments], input=stdin, catch_exceptions=False).stdout_bytes.decode()


def letters(texts):
    return sorted(re.sub(r"\s", "", "".join(texts)))


@settings(max_examples=150)
@given(BODIES)
def test_tei_goes_to_xml_and_to_vertical_with_nothing_lost(body):
    tei = f'<!-- prima --><TEI xmlns="urn:tei"><teiHeader>Testa</teiHeader><text>{body}</text></TEI><?dopo ?>'
    original = etree.fromstring(tei)
    marked = etree.fromstring(tag("--from", "xml", "--to", "xml", stdin=tei).encode())
    words = list(marked.iter("{*}w", "{*}pc"))
    assert all(word.xpath("ancestor::*[local-name()='s']") for word in words)
    outside = marked.xpath("*[2]//text()[not(ancestor::*[@lemma])]")
    assert letters(outside) == []
    count = sum(word.get("part") in (None, "I") for word in words)
    etree.strip_tags(marked, "{*}s", "{*}w", "{*}pc")
    assert etree.tostring(marked.getroottree(), method="c14n") == etree.tostring(original.getroottree(), method="c14n")

    vertical = etree.fromstring(f"<all>{tag('--from', 'xml', '--to', 'vertical', stdin=tei)}</all>")
    tokens = [line.split("\t")[0] for line in "".join(vertical.itertext()).split("\n") if line]
    assert letters(tokens) == letters(original[1].xpath(".//text()"))
    assert len(tokens) == count


def test_a_word_or_sentence_that_crosses_an_element_is_in_parts():
    marked = tag("--to", "xml", stdin="<doc><p><hi>C</hi>asa <hi>mia. Va</hi>do</p></doc>")
    assert re.sub(r' (lemma|pos|type|msd|join)="[^"]*"', "", marked).split("\n")[1] == (
        '<doc><p><s part="I"><w><hi>C</hi>asa</w> </s><hi><s part="F"><w>mia</w><pc>.</pc></s> '
        '<s part="I"><w part="I">Va</w></s></hi><s part="F"><w part="F">do</w></s></p></doc>'
    )
    with pytest.raises(InputError, match="in <w> already"):
        tag("--to", "xml", stdin=marked)


def test_other_inputs_get_documents_and_paragraphs_in_xml():
    Path("a.txt").write_text("Uno & due.\n\nTre\x07.")
    Path("b.xml").write_text('<t:doc xmlns:t="urn:t">Vado</t:doc>')
    root = etree.fromstring(tag("a.txt", "t.csv", "b.xml", "--to", "xml", "--parse").encode())
    assert ["".join(p.itertext()) for p in root.iter("p")] == [
        "Uno & due.",
        "Tre\ufffd.",
        "Dammelo alla festa.",
        "Piove.",
    ]
    assert [doc.get("autore") for doc in root.iter("doc")] == [None, "Verga", "Ignoto", "=Serao"]
    assert root.find(".//{urn:t}s/{urn:t}w").get("deprel") == "root"


def test_vertical_has_a_line_for_each_token_as_written():
    lines = [line.split("\t")[:3] for line in tag("t.csv", "--to", "vertical", "--keep", "autore").splitlines()[:10]]
    assert [" ".join(line) for line in lines] == [
        '<doc file="t.csv" row="1" id="7" autore="Verga">',
        *('<p row="1">', "<s>", "Dammelo VERB|PRON|PRON dare|me|lo", "alla ADP|DET a|il", "festa NOUN festa"),
        *("<g/>", ". PUNCT .", "</s>", "</p>"),
    ]
    assert "\tDammelo\t" in tag(stdin=tag("t.csv", "--to", "vertical"))


@pytest.mark.parametrize("form", ["tsv", "csv", "xlsx", "parquet"])
def test_a_table_of_words_has_the_token_and_the_metadata_of_every_file(form):
    Path("d.xml").write_text('<doc luogo="Aci; Trezza">Mare</doc>')
    tag("t.csv", "d.xml", "-o", f"out.{form}")
    names = ("token", "form", "Autore", "anno", "source_word", "luogo")
    rows = [tuple(row.get(name) or "" for name in names) for row in read_rows(f"out.{form}")]
    assert rows[1] == ("Dammelo", "me", "Verga", "1881", "x", "")
    assert rows[-3:] == [(form, form, "=Serao", "1884", "y", "") for form in ("Piove", ".")] + [
        ("Mare", "Mare", "", "", "", "Aci; Trezza")
    ]


def test_csv_is_for_the_spreadsheet_that_the_input_came_from():
    Path("it.csv").write_text("testo;nota\n@anna ciao;=1+1\n")
    lines = tag("it.csv", "--to", "csv").splitlines()
    first = next(csv.DictReader(lines, delimiter=";"))
    assert (first["token"], first["nota"], "," in first["confidence"]) == ("'@anna", "'=1+1", True)
    assert next(csv.DictReader(tag("it.csv", "--to", "csv", "--plain-csv").splitlines()))["nota"] == "=1+1"


def test_metadata_keeps_its_types_and_nested_fields():
    rows = [{"text": "Uno", "user": {"name": "a"}, "n": 1}, {"text": "Due", "n": 2, "html": "x" * 2000}]
    lines = "\n".join(map(json.dumps, rows))
    found = [json.loads(line)["metadata"] for line in tag("--to", "jsonl", stdin=lines).splitlines()]
    assert found == [{"user.name": "a", "n": 1}, {"n": 2, "html": None}]
    tag("-o", "typed.parquet", "--keep", "n", "--keep", "html", stdin=lines)
    assert pq.read_table("typed.parquet").select([17, 18]).to_pydict() == {"n": [1, 2], "html": [None, "x" * 2000]}
    assert "user" not in tag("--no-metadata", stdin=lines)
    with pytest.raises(InputError, match="no column or attribute 'autor'"):
        tag("t.csv", "--keep", "autor")


def test_conllu_marks_documents_and_stays_valid():
    Path("long.txt").write_text("\n\n" + "Vado a casa. " * (PIECE_LIMIT // 10))
    tag("t.csv", "long.txt", "-o", "out.conllu")
    opening = [s.metadata for s in conllu.parse(Path("out.conllu").read_text()) if "newdoc id" in s.metadata]
    assert [(own["file"], own.get("Autore")) for own in opening] == [
        ("t.csv", "Verga"),
        ("t.csv", "=Serao"),
        ("long.txt", None),
    ]
    assert Validator(lang="it", level=1, output=None).validate_files(["out.conllu"]).passed()
    assert tag("out.conllu", "--to", "vertical").count('autore="Verga"') == 1


def test_a_treebank_s_document_has_the_comments_beside_its_newdoc():
    word = "1\tSì" + "\t_" * 8 + "\n\n"
    treebank = f"# newdoc\n# author = A\n# en = Yes\n{word}# en = Aye\n{word}{word}# newdoc\n{word}"
    found = [json.loads(line)["metadata"] for line in tag("--to", "jsonl", stdin=treebank).splitlines()]
    assert [(own.get("author"), own.get("en")) for own in found] == [
        ("A", "Yes"),
        ("A", "Aye"),
        ("A", None),
        (None, None),
    ]


def test_whatsapp_s_notices_are_no_author_s_words():
    texts = ["<Media omessi>", "\u200eimmagine omessa", "Vengo <Questo messaggio è stato modificato>", "io <3"]
    chat = "12/03/24, 10:17 - I messaggi sono crittografati\n" + "".join(f"12/03/24, 10:17 - Bea: {t}\n" for t in texts)
    assert tag("--fields", "token", stdin=chat) == "Vengo\nio <3\n"


def test_conllu_plus_keeps_its_other_columns_in_misc():
    given_lines = "# global.columns = FORM UPOS NER\n# meta::autore = Verga\nRoma\t_\tLOC\ndorme\t_\t_\n\nSì\t_\t_\n"
    assert tag(stdin=given_lines).splitlines()[1] == "1\tRoma\tRoma\tPROPN\tSP\t_\t_\t_\t_\tNER=LOC"
    assert tag("--to", "tsv", stdin=given_lines).endswith("\tSì\tVerga\n")
    with pytest.raises(InputError, match="line 4: a word needs"):
        tag(stdin=given_lines.replace("dorme\t_", "dorme"))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--to", "text"], "dare me lo .\nrestare a causa di il sole\n"),
        (["--fields", "lemma", "--line", "document"], "dare me lo . restare a causa di il sole\n\n"),
        (["--fields", "form,upos", "--line", "paragraph"], "Dam_VERB me_PRON lo_PRON ._PUNCT Resto_VERB a_ADP "),
        (["--fields", "token,upos", "--separator", "/"], "Dammelo/VERB+PRON+PRON ./PUNCT\nResto/VERB "),
        (
            ["--fields", "token,xpos", "--line", "word", "--tagset", "eagles"],
            "Dammelo\tV_CLIT\n.\tP_EOS\n\nResto\tV_GVRB\na_causa_del\tPREP_A\nsole\tNN\n\n",
        ),
    ],
)
def test_text_has_the_chosen_fields(arguments, expected):
    assert tag("-t", "Dammelo. Resto a causa del sole", "-t", "", *arguments).startswith(expected)


@pytest.mark.parametrize("form", ["conllu", "tsv", "csv", "xlsx", "parquet", "vertical", "xml", "text"])
def test_no_words_give_an_output_with_none(form):
    tag("-o", "empty", "--to", form, "--parse", *["--explain", "--origin"] * (form in ("tsv", "parquet")), stdin=" \n")
    assert "lemma=" not in Path("empty").read_text("latin-1")
    assert form not in ("tsv", "csv", "xlsx", "parquet") or list(read_rows("empty")) == []
