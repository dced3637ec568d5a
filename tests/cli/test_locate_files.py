"""What a file keeps on its way through the command."""

import csv
import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from parlata import Locator
from parlata.cli import app
from parlata.formats.files import expand
from parlata.formats.posts import read_posts
from parlata.running.job import read_batches
from parlata.running.locate import Options, locate_job

ROMAN = "Aò, ma che stai a dì?"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()


def locate(*arguments):
    return CliRunner().invoke(app, ["locate", *arguments], catch_exceptions=False)


def rows(*arguments):
    return [json.loads(line) for line in locate(*arguments).stdout.splitlines()]


def test_parquet_keeps_its_schema():
    columns = {
        "text": [ROMAN, None],
        "small": pa.array([1, 2], pa.uint8()),
        "when": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "Europe/Rome")),
        "far": pa.array([2**30, None], pa.date32()),
        "price": [Decimal("1.10"), None],
        "user": [{"tags": ["a"], "born": date(1990, 1, 1)}, None],
        "kind": pa.array(["a", "a"]).dictionary_encode(),
        "blob": [b"\xff", None],
    }
    schema = pa.table(columns).schema.set(1, pa.field("small", pa.uint8(), False, {"unit": "kg"}))
    pq.write_table(pa.table(columns, schema.with_metadata({"geo": '{"columns": {}}'})), "a.parquet")
    locate("a.parquet", "-o", "b.parquet")
    written = pq.read_table("b.parquet")
    assert written.select(list(columns)).equals(pq.read_table("a.parquet"), check_metadata=True)
    assert written["pred_region"].to_pylist() == ["Lazio", None]


@pytest.mark.parametrize("size", [0, 2, 5000])
def test_pandas_gets_its_frame_back(size):
    frame = pd.DataFrame({"text": [ROMAN, "sì"] * 2500, "n": pd.array([2**60 + 1, None] * 2500, "Int64")})
    frame = frame.set_axis([f"r{n}" for n in range(5000)])[:size]
    frame.to_parquet("a.parquet")
    locate("a.parquet", "-o", "b.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("b.parquet")[["text", "n"]], frame)


def test_parquet_files_of_different_columns_are_merged():
    for name, value, box in (("a", 1, [0, 0, 1, 1]), ("b", "due", [5, 5, 6, 6])):
        geo = json.dumps({"columns": {"g": {"bbox": box}}})
        pq.write_table(
            pa.table({"text": [ROMAN], "x": [value], name: [1]}, metadata={"geo": geo}), f"in/{name}.parquet"
        )
    locate("in", "-o", "out.parquet")
    written = pq.read_table("out.parquet")
    assert written.select(["x", "a", "b"]).to_pydict() == {"x": ["1", "due"], "a": [1, None], "b": [None, 1]}
    assert b"bbox" not in written.schema.metadata[b"geo"]


def test_only_folders_below_the_named_one_are_partitions():
    pq.write_to_dataset(pa.table({"text": [ROMAN], "zona": ["a"]}), "run=3/posts", partition_cols=["zona"])
    assert list(rows("run=3/posts")[0])[:4] == ["text", "zona", "source_file", "pred_region"]


def test_merged_rows_say_where_they_are_from():
    book = openpyxl.Workbook()
    for title in ("Nord", "Sud"):
        for row in (["testo"], [ROMAN]):
            (book[title] if title in book else book.create_sheet(title)).append(row)
    book.save("in/a.xlsx")
    Path("in/b.txt").write_text("uno\n")
    Path("in/c.csv").write_text("text,source_file\ndue,mio\n")
    Path("in/settings.json").write_text('{"version": 2}')
    found = rows("in")
    assert [(row["source_file"], row.get("source_sheet")) for row in found] == [
        ("in/a.xlsx", "Nord"),
        ("in/a.xlsx", "Sud"),
        ("in/b.txt", None),
        ("mio", None),
    ]
    assert found[-1]["source_file.1"] == "in/c.csv"
    assert [list(row)[:2] for row in rows("in/a.xlsx", "--sheet", "Sud")] == [["testo", "pred_region"]]


def test_small_files_share_a_batch():
    for number in range(300):
        Path(f"in/{number:03}.txt").write_text(f"riga {number}\n")
    [batch] = read_batches(locate_job(Locator(), "jsonl", Options(name_files=True), alone=False), expand(["in"]))
    assert [tuple(row.values()) for row in batch.rows] == [(f"riga {n}", f"in/{n:03}.txt") for n in range(300)]


def test_nested_fields_can_be_read_and_pooled_by():
    posts = [{"tweet": {"words": ROMAN}, "user": {"id": user}} for user in (7, 8, 7)]
    Path("a.json").write_text(json.dumps(posts))
    assert [row["tweet"] for row in rows("a.json", "--column", "tweet.words")] == [{"words": ROMAN}] * 3
    pooled = rows("a.json", "--column", "tweet.words", "--by", "user.id")
    assert [(row["user.id"], row["rows"], row["pred_region"]) for row in pooled] == [(7, 2, "Lazio"), (8, 1, "Lazio")]


@pytest.mark.parametrize("arguments", [["a.csv"], ["a.csv", "a.csv"], ["a.csv", "--by", "Testo"]])
@pytest.mark.parametrize("content", [f"Testo;n\r\n{ROMAN};1,5\r\n", f"Testo\r\n{ROMAN}\r\n"])
def test_italian_excels_csv_goes_back_into_it(content, arguments):
    Path("a.csv").write_bytes(content.encode("cp1252"))
    locate(*arguments, "-o", "b.csv")
    assert Path("b.csv").read_bytes().startswith(b"\xef\xbb\xbfTesto;")
    row = next(csv.DictReader(Path("b.csv").read_text("utf-8-sig").splitlines(), delimiter=";"))
    assert (row["Testo"], row["pred_latitude"][:3]) == (ROMAN, "41,")
    assert read_posts(["b.csv"], prefix="pred_")[0].latitude == pytest.approx(41.9, abs=0.1)


def test_plain_csv_is_for_programs():
    Path("a.csv").write_text("text;n\n@zia ciao;1\n")
    assert "\n'@zia ciao;1;" in locate("a.csv", "--to", "csv").stdout
    assert locate("a.csv", "--to", "csv", "--plain-csv").stdout.splitlines()[1].startswith("@zia ciao,1,")
