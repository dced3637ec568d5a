import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from parlata.cli import app
from parlata.errors import InputError

DIALECT, ITALIAN = "Er gatto nun magna.", "Il gatto non mangia."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False).stdout_bytes.decode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_plain_text_comes_out_line_for_line(encoding):
    text = f"  {DIALECT}\r\n\r\nLa città è  bella, però è già tardi.\r\n{DIALECT}"
    Path("in.txt").write_bytes(text.encode(encoding))
    assert run("normalize", "in.txt") == text.replace(DIALECT, ITALIAN)


def test_typed_and_piped_text_give_the_same():
    assert run("normalize", "-t", DIALECT) == run("normalize", stdin=DIALECT + "\n") == ITALIAN + "\n"


def test_a_table_comes_out_whole_with_one_more_column():
    Path("in.csv").write_text(f"id;testo;anno\n007;{DIALECT};2024\n008;;2025\n", encoding="utf-8")
    lines = ["\ufeffid;testo;anno;pred_text", f"007;{DIALECT};2024;{ITALIAN}", "008;;2025;"]
    assert run("normalize", "in.csv").splitlines() == lines
    run("normalize", "in.csv", "-o", "out.parquet")
    assert pq.read_table("out.parquet")["pred_text"].to_pylist() == [ITALIAN, ""]


def test_a_column_is_never_overwritten():
    Path("in.jsonl").write_text(json.dumps({"text": DIALECT, "pred_text": "mine"}), encoding="utf-8")
    with pytest.raises(InputError, match="--prefix"):
        run("normalize", "in.jsonl")
    assert json.loads(run("normalize", "in.jsonl", "--prefix", "it_"))["it_text"] == ITALIAN


def test_tag_writes_each_word_s_norm():
    assert "|Standard=No|Nonstandard=Dialect|Norm=non\n" in run("tag", "-t", DIALECT)
    header, first, second, *_ = (row.split("\t") for row in run("tag", "-t", DIALECT, "--to", "tsv").splitlines())
    assert [row[-3:-1] for row in (header, first, second)] == [
        ["nonstandard", "norm"],
        ["dialect", "Il"],
        ["", "gatto"],
    ]
    assert "Norm=" not in run("tag", "-t", DIALECT, "--no-dialect")


def test_the_origin_of_a_word_is_the_dialect_that_it_was_read_as():
    texts = ["-t", "Oggi ho speso troppi schei.", "-t", "Daje, la riunione è finita!", "-t", "Maria parte per Napoli."]
    rows = [row.split("\t") for row in run("tag", *texts, "--origin", "--to", "tsv").splitlines()]
    form, origin = rows[0].index("form"), rows[0].index("origin")
    assert [(row[form], row[origin]) for row in rows[1:] if row[origin]] == [("schei", "Veneto"), ("Daje", "Lazio")]


def test_analyze_says_what_a_word_means_and_where():
    assert "  means soldi in Veneto" in run("analyze", "schei")
    assert json.loads(run("analyze", "schei", "--json"))["meanings"][0]["italian"] == "soldi"
