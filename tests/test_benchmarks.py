import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from parlata.cli import locate, options, tag

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


def test_the_command_prints_the_chosen_table(tmp_path):
    (prose := tmp_path / "prose.txt").write_text(
        "Portamelo domani alla stazione.\nAò, daje che annamo!\n", encoding="utf-8"
    )
    command = [sys.executable, BENCHMARKS / "figures.py", prose, "--posts", prose, "--size", "0.01", "--only", "cores"]
    title, _, _, _, *rows = subprocess.check_output(command, text=True).strip().splitlines()
    assert title == "## cores"
    assert [(row.split()[1], row.split()[-2]) for row in rows] == [("`tag`", "identical"), ("`locate`", "identical")]


@pytest.mark.parametrize(
    ("job", "option", "values", "untimed"),
    [
        ("tag", "--engine", get_args(get_args(options.Engine)[0])[0], {"network"}),
        ("tag", "--tagset", get_args(options.Tagset)[0], {"ud"}),
        ("tag", "--to", tag.To, {"conllu"}),
        ("locate", "--to", locate.To, {"jsonl", "geolingit-b"}),
        (
            "locate",
            "--from",
            get_args(get_args(options.From)[0])[0],
            {"text", "subtitles", "xml", "html", "docx", "odt", "epub", "pdf"},
        ),
    ],
)
def test_each_engine_tagset_and_format_is_timed(monkeypatch, job, option, values, untimed):
    """The defaults have a row with no options, and documents are timed with tag."""
    monkeypatch.syspath_prepend(BENCHMARKS)
    from matrix import CASES

    timed = {case.flags for case in CASES[job]} | {f"--from {case.form}" for case in CASES[job]}
    assert {value for value in get_args(values) if f"{option} {value}" not in timed} == untimed
