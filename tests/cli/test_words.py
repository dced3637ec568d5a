import json

from typer.testing import CliRunner

from parlata import Locator
from parlata.cli import app


def run(*arguments):
    return CliRunner().invoke(app, ["words", *arguments], catch_exceptions=False).stdout.splitlines()


def test_every_format_has_what_python_gives():
    markers = Locator().words("Livorno", "Pisa", 4)
    arguments = ["Livorno", "--against", "Pisa", "--top", "4", "--to"]
    assert list(map(json.loads, run(*arguments, "jsonl"))) == [marker._asdict() for marker in markers]
    for form in "tsv", "table":
        assert [line.split()[0] for line in run(*arguments, form)] == ["word", *(marker.word for marker in markers)]
