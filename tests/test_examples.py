import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from parlata.formats.tables import read_rows

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command beside the sample data, with this environment's programs first on the path."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    runpy.run_path(str(EXAMPLES / "sample_data.py"))
    return lambda *command: subprocess.check_output(command, encoding="utf-8")


def test_research(run):
    scores = dict(line.rsplit(None, 1) for line in run("sh", EXAMPLES / "research.sh").splitlines())
    assert scores["Region accuracy"] == "1.0"
    regions = [row["pred_region"] for row in read_rows("located.xlsx")]
    assert regions == ["Lazio", "Campania", "Veneto", "Liguria", None]
    assert "Belin che caldo" in Path("map.html").read_text(encoding="utf-8")
    assert "Annamo a cena" in Path("report.html").read_text(encoding="utf-8")


def test_the_service():
    client = TestClient(runpy.run_path(str(EXAMPLES / "service.py"))["app"], base_url="http://127.0.0.1:8000")
    assert client.post("/api/phrases", json=["Ho visto le case bianche.", ""]).json() == [["casa bianco"], []]
    assert client.post("/api/locate", json={"texts": ["Belin che caldo"]}).json()[0]["pred_region"] == "Liguria"
