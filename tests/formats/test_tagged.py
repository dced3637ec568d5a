import csv
import io
import json

import conllu
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from udtools import Validator

from parlata import InputError, Tagger
from parlata.formats.conllu import read_blocks
from parlata.formats.readers.table import ReadOptions
from parlata.formats.tagged import Source, get_writer
from parlata.running.metadata import Keeper
from parlata.running.passages import PassageReader
from parlata.running.tag import tag_job

TAGGER = Tagger()
SOURCE = Source("my posts.csv", 3, 100, "a\tb")
TEXT = 'Dell’acqua, disse: "portamela"!\nUn caffe\u0300 xké nn  dormo 😴 #sonno _ |'
PIECES = [
    "della",
    "casa",
    "dimmelo",
    "#",
    "_",
    "%d",
    "%",
    "|",
    '"',
    "=",
    ".",
    " ",
    " ",
    "\n",
    "\t",
    "e\u0300",
    "l'",
    "\\",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=15).map("".join)


def again(text, format="conllu"):
    blocks = read_blocks(text.split("\n"), "in.conllu")
    [sentences] = PassageReader(ReadOptions(), Keeper(None)).sentences("in.conllu", blocks, True)
    return tag_job(TAGGER, format, ReadOptions()).work(sentences).decode()


def render(batches, format):
    writer, file = get_writer(format), io.BytesIO()
    writer.write([writer.encode(batch, [SOURCE] * len(batch.texts)) for batch in batches], file)
    return file.getvalue().decode()


def rendered(document, format):
    return render([document.batch], format)


@given(
    st.lists(TEXTS, min_size=1, max_size=4),
    st.sampled_from(["conllu", "tsv", "csv", "jsonl", "table", "vertical", "xml", "text"]),
)
def test_a_batch_is_written_as_its_texts_are(texts, format):
    assert render([TAGGER.tag_texts(texts)], format) == render([TAGGER(text).batch for text in texts], format)


@given(st.lists(st.sampled_from([*PIECES[:-3], "\r\n", "\n\n", "\u2028", "\xa0", "\\"]), max_size=15).map("".join))
def test_the_text_can_be_rebuilt_from_conllu(text):
    def unescaped(space):
        return space.replace(r"\s", " ").encode().decode("unicode_escape")

    text, rebuilt = f"{text}fine\n", ""
    for line in TAGGER(text).to_conllu().split("\n"):
        if "TokenRange" in line:
            cells = line.split("\t")
            misc = dict(pair.split("=", 1) for pair in cells[9].split("|"))
            after = "" if "SpaceAfter" in misc else unescaped(misc.get("SpacesAfter", " "))
            rebuilt += unescaped(misc.get("SpacesBefore", "")) + cells[1] + after
    assert rebuilt == text


@pytest.mark.parametrize(
    ("text", "opens"),
    [
        ("Uno due. Tre.\nQuattro.\nCinque.", [True, False, True, True]),
        ("Vado a\ncasa con\nlui.\nPoi dormo.\n\nFine.", [True, False, True]),
    ],
)
def test_a_line_break_opens_a_paragraph_unless_lines_are_wrapped(text, opens):
    sentences = TAGGER(text).to_conllu("il libro").split("\n\n")[:-1]
    assert ["# newpar" in sentence for sentence in sentences] == opens
    assert sentences[0].startswith("# newdoc id = il_libro\n# newpar\n# sent_id = il_libro:0\n")


@pytest.mark.parametrize("explain", [False, True])
def test_conllu_passes_the_official_validator(tmp_path, explain):
    path = tmp_path / "out.conllu"
    path.write_text(rendered(Tagger(explain=explain)(TEXT), "conllu"), "utf-8")
    assert Validator(lang="it", level=1, output=None).validate_files([str(path)]).passed()


def test_conllu_names_its_source_and_carries_offsets():
    first = conllu.parse(rendered(TAGGER("Vado al mare."), "conllu"))[0]
    assert dict(first.metadata) == {
        "newdoc id": "my_posts.csv:3",
        "newpar": None,
        "sent_id": "my_posts.csv:3:100",
        "file": "my posts.csv",
        "row": "3",
        "id": "a\\tb",
        "text": "Vado al mare.",
    }
    assert [(row["form"], row["misc"]) for row in first[1:5]] == [
        ("al", {"TokenRange": "105:107"}),
        ("a", None),
        ("il", None),
        ("mare", {"SpaceAfter": "No", "TokenRange": "108:112"}),
    ]


@given(TEXTS)
def test_conllu_round_trips(text):
    written = rendered(TAGGER(text, lines=True), "conllu")
    assert again(written) == written


@given(TEXTS)
def test_every_format_has_the_same_words(text):
    document = TAGGER(text)
    expected = [(word.form, word.lemma, word.upos, word.start + 100) for word in document.words]
    lines = rendered(document, "jsonl").splitlines()
    words = [word for line in lines for word in json.loads(line)["words"]]
    rows = csv.DictReader(io.StringIO(rendered(document, "tsv")), delimiter="\t")
    for found in words, rows:
        assert [(word["form"], word["lemma"], word["upos"], int(word["start"])) for word in found] == expected


def test_retagging_keeps_words_comments_trees_and_misc():
    lines = [
        "# sent_id = x",
        "# note = kept",
        "1 Vado _ _ _ _ 0 root 0:root Mine=1",
        "2-3 al _ _ _ _ _ _ _ _",
        "2 a _ _ _ _ 4 case _ _",
        "3 il _ _ _ _ 4 det _ _",
        "3.1 vado _ _ _ _ _ _ 1:conj _",
        "4 mare wrong X X _ 1 obl _ SpaceAfter=No",
    ]
    given_lines = [line if line[0] == "#" else line.replace(" ", "\t") for line in lines]
    output = again("\n".join(given_lines)).splitlines()[:-1]
    assert [line.split("\t")[:2] + line.split("\t")[6:] for line in output] == [
        line.split("\t")[:2] + line.split("\t")[6:] for line in given_lines
    ]
    assert output[-1].split("\t")[2:6] == ["mare", "NOUN", "S", "Gender=Masc|Number=Sing"]


@pytest.mark.parametrize("line", ["1 a", "2\ta" + "\t_" * 8, "1-2\tal" + "\t_" * 8, "x\ta" + "\t_" * 8])
def test_malformed_conllu_is_named(line):
    with pytest.raises(InputError, match=r"in\.conllu, line [12]"):
        again("# c\n" + line)


@given(st.lists(st.lists(st.sampled_from(["1", "2", "1-2", "1.1", "_", "a", "", " ", "#"]), min_size=9, max_size=11)))
def test_the_reader_gives_sentences_or_an_input_error(rows):
    try:
        assert again("\n".join(map("\t".join, rows)), "jsonl").count("\n") <= len(rows)
    except InputError as error:
        assert "in.conllu, line" in str(error)


def test_a_table_shows_reasons_and_cannot_drive_the_terminal():
    document = Tagger(explain=True)("La porta \x1b[2J")
    document.batch.tokens["origin"] = np.where(document.batch.tokens["start"] == 3, "Lazio", None)
    table = rendered(document, "table")
    assert "\x1b" not in table
    assert "why: network" in table
    assert "(from Lazio)" in table
