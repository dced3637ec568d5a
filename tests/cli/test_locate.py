import json
import re

import pytest
from typer.testing import CliRunner

from parlata.cli import app
from parlata.errors import InputError
from parlata.formats.tables import read_rows
from parlata.locating.guess import COLUMNS
from parlata.running import pooling

ROMAN, NEAPOLITAN, STANDARD = "Aò, ma che stai a dì?", "Nun saccio niente, aggio ditto", "La riunione è domani."
POSTS = f'id;autore;Testo\n007;a;{ROMAN}\n1234567890123456789;b;{NEAPOLITAN}\n007;a;\n;;"=1+1\n{STANDARD}"\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "posts.csv").write_bytes(POSTS.encode("cp1252"))
    return tmp_path


def locate(*arguments, stdin=None):
    return CliRunner().invoke(app, ["locate", *arguments], input=stdin, catch_exceptions=False).stdout


def rows(*arguments, stdin=None):
    return [json.loads(line) for line in locate(*arguments, stdin=stdin).splitlines()]


@pytest.mark.parametrize("name", ["o.jsonl", "o.csv", "o.tsv", "o.xlsx", "o.parquet", "o.geojson", "o.XLSX.gz"])
def test_every_row_comes_out_whole_and_in_order(name):
    locate("posts.csv", "-o", name)
    table = list(read_rows(name))
    assert list(table[0]) == ["id", "autore", "Testo", *(f"pred_{column}" for column in COLUMNS)]
    assert [(row["id"], row["Testo"], row["pred_region"] or None) for row in table] == [
        ("007", ROMAN, "Lazio"),
        ("1234567890123456789", NEAPOLITAN, "Campania"),
        ("007", "", None),
        ("", f"=1+1\n{STANDARD}", None),
    ]


def test_plain_text_is_one_text_a_line_and_t_is_one_text():
    assert [row["text"] for row in rows(stdin=f"{ROMAN}\r\n\r\n{STANDARD}")] == [ROMAN, "", STANDARD]
    assert [row["text"] for row in rows("-t", "uno\ndue", "-t", "")] == ["uno\ndue", ""]


def test_a_table_is_recognised_in_a_pipe_unless_told_otherwise():
    assert rows(stdin=POSTS) == rows("posts.csv")
    assert rows("--from", "text", stdin=POSTS)[0]["text"] == "id;autore;Testo"


def test_always_answers_all_but_an_empty_text():
    assert [row["pred_region"] is not None for row in rows("posts.csv", "--always")] == [True, True, False, True]


def test_explain_gives_the_regions_or_the_reason():
    answered, abstained = rows("-t", ROMAN, "-t", STANDARD, "--explain")
    assert (answered["pred_regions"][0]["region"], abstained["pred_reason"]) == ("Lazio", "standard Italian")


def test_the_table_says_why_it_abstained_and_passes_no_escape_codes():
    shown = locate("-t", ROMAN, "-t", "\x1b[2J [bold]", "-t", STANDARD, "--to", "table")
    assert re.search(r"Aò.*Lazio \d+%", shown)
    assert "[bold]" in shown
    assert "no answer: standard Italian" in shown
    assert "\x1b" not in shown


def test_by_pools_each_value_and_leaves_rows_with_none_apart(folder):
    (folder / "more.jsonl").write_text(f'{{"text":"{STANDARD}","Autore":"b"}}\n{{"text":"{ROMAN}"}}\n', "utf-8")
    pooled = rows("posts.csv", "more.jsonl", "--by", "autore")
    assert [(row["autore"], row["rows"], row["pred_region"]) for row in pooled] == [
        ("a", 2, "Lazio"),
        ("b", 2, "Campania"),
        ("", 1, None),
        (None, 1, "Lazio"),
    ]


def test_a_group_too_large_to_hold_gets_the_same_row(monkeypatch):
    expected = rows("posts.csv", "--by", "autore")
    assert [row["pred_dialect_texts"] for row in expected] == [1, 1, 0]
    monkeypatch.setattr(pooling, "BATCH_CHARACTERS", 10)
    assert rows("posts.csv", "--by", "autore") == expected


def test_answers_never_replace_columns():
    locate("posts.csv", "-o", "once.jsonl")
    with pytest.raises(InputError, match="already has a column 'pred_region'"):
        locate("once.jsonl")
    first = rows("once.jsonl", "--prefix", "new_")[0]
    assert first["pred_region"] == first["new_region"] == "Lazio"


def test_a_table_with_no_rows_keeps_its_header():
    assert locate("--to", "csv", stdin="id,text\n").startswith("id,text,pred_region,")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("posts.csv --column corpo", "no column 'corpo': its columns are 'id', 'autore', 'Testo'"),
        ("posts.csv --by chi", "name one with --by"),
        ("posts.csv -o ./posts.csv", "both an input and the output"),
        ("posts.csv -o out.docx", "end it in .jsonl, .tsv, .csv, .xlsx, .parquet, .geojson, or add --to"),
        ("posts.csv -o absent/out.csv", "Cannot write absent/out.csv"),
        ("posts.csv --encoding utf-8 -o out.csv", "line 2: not valid utf-8"),
        ("posts.csv -t ciao", "Both -t and a FILE"),
        ("-t ciao --ray local", "--ray reads files"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(folder, arguments, message):
    with pytest.raises(InputError, match=re.escape(message)):
        locate(*arguments.split())
    assert [path.name for path in folder.iterdir()] == ["posts.csv"]
