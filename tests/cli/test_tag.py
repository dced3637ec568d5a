import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from parlata.cli import app
from parlata.errors import InputError
from parlata.formats.pieces import PIECE_LIMIT

PROSE = "Portamelo domani. La città\r\nè bella.\r\n\r\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tag(*arguments, stdin=None):
    arguments = ["tag", "--engine", "vest", *arguments]
    return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False).stdout


def sentences(*arguments, stdin=None):
    return [json.loads(line) for line in tag("--to", "jsonl", *arguments, stdin=stdin).splitlines()]


def test_a_pipe_gets_conllu_and_an_extension_picks_the_format():
    assert "\n1\tPorta\tportare\tVERB\t" in tag("-t", "Portamelo domani.")
    tag("-t", "Portamelo domani.", "-o", "out.tsv")
    assert Path("out.tsv").read_text().startswith("file\trow\t")


@pytest.mark.parametrize("unit", [PROSE, "Portamelo domani. ", "parole senza punti "])
def test_offsets_index_the_whole_file_and_nothing_is_dropped(unit):
    text = unit * (PIECE_LIMIT // len(unit) + 50)
    Path("long.txt").write_bytes(text.encode("utf-16"))
    found = sentences("long.txt")
    assert all(text[sentence["start"] : sentence["end"]] == sentence["text"] for sentence in found)
    assert " ".join(sentence["text"] for sentence in found).split() == text.split()


def test_output_joins_back_when_ids_repeat_or_are_missing():
    Path("t.csv").write_text("Titolo\n\nid,testo\n007,Uno. Vieni qui.\n007,Due\n8,\n,Tre\n")
    found = [(sentence["row"], sentence["id"], sentence["start"]) for sentence in sentences("t.csv")]
    assert found == [(1, "007", 0), (1, "007", 5), (2, "007", 0), (4, None, 0)]
    ids = [line for line in tag("t.csv").splitlines() if line.startswith("# sent_id")]
    assert len(set(ids)) == 4


def test_a_long_cell_keeps_its_row_and_its_offsets():
    text = PROSE * (PIECE_LIMIT // len(PROSE) + 50)
    last = sentences(stdin=json.dumps({"id": 5, "text": text}))[-1]
    assert (last["row"], last["id"], last["end"]) == (1, "5", len(text.rstrip()))


def test_from_lines_makes_each_line_a_sentence():
    found = sentences("--from", "lines", stdin="id,text\nUno. Due.\n\ntre e\nquattro")
    assert [(s["row"], s["start"], s["text"]) for s in found] == [
        (1, 0, "id,text"),
        (2, 8, "Uno. Due."),
        (4, 19, "tre e"),
        (5, 25, "quattro"),
    ]


@pytest.mark.parametrize("arguments", [[], ["--from", "lines"]])
@pytest.mark.parametrize(
    "blob", ["data:image/png;base64," + "iVBOR+w0/KGg" * 30_000, "ab" * 5001], ids=["image", "word"]
)
def test_an_overlong_token_does_not_stop_the_corpus(arguments, blob):
    words = [word for s in sentences(*arguments, stdin=f"Guarda {blob} qui.\nPoi dormi.") for word in s["words"]]
    assert "".join(word["form"] for word in words if word["upos"] == "SYM") == blob
    assert [word["form"] for word in words if word["upos"] != "SYM"] == ["Guarda", "qui", ".", "Poi", "dormi", "."]


def test_conllu_is_recognised_and_keeps_its_trees():
    given = "# nota\n1\tDormi\t_\t_\t_\t_\t0\troot\t_\tX=1\n2\t!\t_\t_\t_\t_\t1\tpunct\t_\t_\n\n"
    Path("a.conllu").write_text(given)
    lines = tag("a.conllu").splitlines()
    assert lines == tag(stdin=given).splitlines()
    assert (lines[0], lines[2].split("\t")[3], lines[1].split("\t")[6:]) == (
        "# nota",
        "PUNCT",
        ["0", "root", "_", "X=1"],
    )


def test_origin_and_explain_add_their_fields():
    words = sentences("-t", "Nun saccio niente", "--origin", "--explain")[0]["words"]
    assert [bool(word["origin"]) for word in words[1:]] == [True, False]
    assert all(word["reason"] for word in words)


def test_the_lexicon_is_used_and_not_written_over():
    Path("mine.tsv").write_text("form\tlemma\tupos\nsgnaffo\tsgnaffare\tVERB\n")
    assert sentences("-t", "lo sgnaffo", "--lexicon", "mine.tsv")[0]["words"][1]["lemma"] == "sgnaffare"
    with pytest.raises(InputError, match="both an input and the output"):
        tag("-t", "ciao", "--lexicon", "mine.tsv", "-o", "mine.tsv")


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["--from", "lines"], "ciao\n" + "a " * 10_001, "starts on line 2: A sentence has 10,001 tokens"),
        (["--model", "mine"], "", "not both"),
        (["Portamelo domani. " * 50], "", "if it is the text, put -t before it"),
    ],
    ids=["line", "model", "prose"],
)
def test_refusals_say_where(arguments, stdin, message):
    with pytest.raises(InputError, match=message):
        tag(*arguments, stdin=stdin)
