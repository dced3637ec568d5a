import random

import pytest

from parlata import InputError, Locator
from parlata.formats.posts import Post
from parlata.locating.gazetteer import italy
from parlata.locating.guess import Reason
from parlata.storage import BUNDLED, Model, load_model, save_model
from parlata.training.locator import train_locator
from parlata.training.locator.labels import MAX_NEW_PLACES, label_posts

ZURICH, GENEVA, TURIN, BARI = (47.37, 8.54), (46.2, 6.14), (45.07, 7.68), (41.12, 16.87)


def posts(words, count=12, **labels):
    chance = random.Random(0)
    return [Post(" ".join(chance.choices(words.split(), k=4)), **labels) for _ in range(count)]


def at(point):
    return {"latitude": point[0], "longitude": point[1]}


NORTH, SOUTH = "zorbak mirlon tazzok velun", "quaffu sbrillu nduzzu pirrupu"


@pytest.mark.parametrize(
    ("north", "south"),
    [
        (at(TURIN), at(BARI)),
        ({"region": "Piedmont"}, {"region": "puglia"}),
        ({"place": "Torino"}, {"region": "Puglia", **at(BARI)}),
    ],
)
def test_learns_from_any_kind_of_label(north, south):
    locator = Locator(train_locator(posts(NORTH, **north) + posts(SOUTH, **south)))
    assert [guess.place for guess in locator.pipe(["zorbak velun", "sbrillu quaffu"])] == ["Torino", "Bari"]
    assert locator("Domani andiamo al mare con gli amici").reason
    assert locator("Aò, daje", always=True).region in {"Piemonte", "Puglia"}


def test_learns_places_outside_italy(tmp_path):
    data = posts(NORTH, **at(ZURICH)) + posts(SOUTH, region="Romandie", place="Genève", **at(GENEVA))
    save_model(train_locator(data + posts("brixol damux felux", region="Atlantis")), tmp_path / "model")
    zurich, geneva, atlantis = Locator.load(tmp_path / "model").pipe(["zorbak velun", "sbrillu quaffu", "damux felux"])
    assert (zurich.region, zurich.latitude, zurich.longitude, zurich.reason) == (None, *ZURICH, None)
    assert (geneva.region, geneva.place, geneva.evidence[0].area) == ("Romandie", "Genève", "Romandie")
    assert (atlantis.region, atlantis.latitude, atlantis.radius_km) == ("Atlantis", None, None)


def test_lists_and_maps_its_own_words():
    locator = Locator(train_locator(posts(NORTH + " schei", **at(TURIN)) + posts(SOUTH, **at(BARI))))
    assert {marker[:2] for marker in locator.words("Torino")} == {
        ("schei", "soldi"),
        *((w, None) for w in NORTH.split()),
    }
    assert locator.where("schei")[0][0].region == "Piemonte"
    with pytest.raises(InputError, match="no texts from Roma"):
        locator.words("Roma")


def test_adds_to_the_bundled_model():
    data = posts(NORTH, region="Ticino", **at((46.19, 9.02))) + posts(SOUTH, **at(BARI))
    model = train_locator(data, load_model(BUNDLED / "locator", "locator"))
    texts = ["zorbak velun", "sbrillu quaffu", "Aò, ma che stai a dì?", "Belin che caldo"]
    assert [guess.region for guess in Locator(model).pipe(texts)] == ["Ticino", "Puglia", "Lazio", "Liguria"]
    assert any("wordfreq" in source["name"] for source in model.sources)


def test_enough_posts_are_scored_and_calibrated_on_some_held_out():
    shared = " ".join(f"{stem}{ending}" for stem in ("zorb", "mirl", "tazz", "vel") for ending in ("ak", "on", "ux"))
    data = posts(f"{shared} nduzzu", 1500, **at(BARI)) + posts(f"{shared} brixol", 1400, **at(TURIN))
    [scores] = train_locator(data).scores.values()
    assert 200 < scores["posts"] < 400
    assert 0.55 < scores["accuracy"] < 0.75
    assert scores["calibration_error"] < 0.1


def test_a_small_model_still_knows_dialect_from_standard_and_foreign():
    data = [Post("Nun ce sto", "Lazio"), Post("No ghe xe", "Veneto"), *posts(NORTH, region="Veneto")]
    texts = ["Daje che annamo", "Andiamo a casa", "We are going home now"]
    reasons = [guess.reason for guess in Locator(train_locator(data)).pipe(texts)]
    assert reasons == [None, Reason.STANDARD, Reason.FOREIGN]


def test_a_few_words_of_another_alphabet_do_not_make_it_dialect():
    locator = Locator(train_locator(posts(NORTH + " привет хорошо спасибо", 60, region="Veneto")))
    assert locator("zorbak velun").region == "Veneto"
    assert locator("Завтра утром мы поедем на море").reason == Reason.UNKNOWN


def test_one_post_is_enough():
    assert Locator(train_locator([Post("zorbak", "Molise")]))("qualcosa", always=True).region == "Molise"


def test_the_whole_world_fits_a_bounded_number_of_places():
    chance = random.Random(0)
    data = [Post("x", None, chance.uniform(-60, 30), chance.uniform(-180, 180)) for _ in range(600)]
    gazetteer, targets = label_posts(data, italy())
    assert len(gazetteer.places) <= len(italy().places) + MAX_NEW_PLACES
    assert (targets.sum(axis=1) == 1).all()


def test_a_post_from_an_islet_makes_no_new_place():
    stromboli = Post("x", None, 38.79, 15.21)
    gazetteer, targets = label_posts([stromboli, *posts(NORTH, 200, **at(TURIN))], italy())
    assert gazetteer.places[targets[0].argmax()].region is not None


@pytest.mark.parametrize(
    ("data", "base", "message"),
    [
        ([], None, "no words"),
        ([Post("123 😂", "Lazio")], None, "no words"),
        ([Post("daje", "Lazio"), Post("chissà dove")], None, "chissà dove"),
        ([Post("x", f"zona {number}") for number in range(MAX_NEW_PLACES)], None, "merge them"),
        ([Post("daje", "Lazio")], Model("locator", "encoder"), "name a words model"),
    ],
)
def test_unusable_data_is_refused(data, base, message):
    with pytest.raises(InputError, match=message):
        train_locator(data, base)
