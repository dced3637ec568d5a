from pathlib import Path

from parlata import Locator
from parlata.formats.posts import read_posts
from parlata.locating.gazetteer import Gazetteer, italy
from parlata.locating.guess import Reason
from parlata.training.locator.bundled import bundled_assembler
from parlata.training.locator.constants import Constants
from parlata.training.locator.gazetteer import build_gazetteer

DATA = Path(__file__).parents[3] / "data"


def test_the_bundled_gazetteer_is_up_to_date():
    built = Gazetteer.from_model(build_gazetteer(DATA / "locating" / "places.tsv"))
    assert built.places == italy().places
    assert (built.town_places == italy().town_places).all()


def test_the_build_learns_dialects_and_doubt():
    posts = read_posts([DATA / "dialects" / name for name in ("lazio.tsv", "sardegna.tsv")])
    locator = Locator(bundled_assembler(posts, DATA, italy()).model(Constants()))
    guesses = locator.pipe(["Daje che annamo", "Ajò piccioccus", "Andiamo a casa", "Vamos a la playa mañana"])
    assert [guess.region or guess.reason for guess in guesses] == ["Lazio", "Sardegna", Reason.STANDARD, Reason.FOREIGN]
