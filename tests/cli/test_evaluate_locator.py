import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from parlata.cli import app
from parlata.errors import InputError

ROMAN = "Aò daje che annamo a magnà"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def evaluate(content, *arguments, name="gold.csv"):
    Path(name).write_text(content, encoding="utf-8")
    return CliRunner().invoke(app, ["evaluate", "locator", name, "--json", *arguments], catch_exceptions=False)


def test_every_row_that_is_counted_is_scored():
    towns = ["Roma;;", "Naples;;", "Palermo (PA);0;0", ";0;0"]
    result = evaluate("text;town;lat;lon\n" + "".join(f"{ROMAN};{town}\n" for town in towns))
    scores = json.loads(result.stdout)
    assert (scores["posts"], scores["accuracy"], scores["mean_km"] < 250) == (3, 0.333, True)
    assert "Left out 1 of 4 rows" in result.stderr


def test_an_unknown_town_is_named():
    with pytest.raises(InputError, match="No Italian town is known as 'Atlantide'"):
        evaluate(f"text,town\n{ROMAN},Roma\n{ROMAN},Atlantide\n")


def test_the_report_does_not_replace_its_input():
    with pytest.raises(InputError, match="both an input and the output"):
        evaluate(f"text,town\n{ROMAN},Roma\n", "--report", "gold.html", name="gold.html")
