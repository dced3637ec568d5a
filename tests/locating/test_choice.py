import numpy as np
import pytest

from parlata.locating.choice import Chooser
from parlata.locating.gazetteer import italy
from parlata.locating.geometry import distance_km
from parlata.locating.regions import REGIONS, canonical_region

chooser = Chooser(italy())


def choose(**probabilities):
    return chooser.answers(np.array([[probabilities.get(place.name, 0) for place in italy().places]])).guesses()[0]


def test_the_region_is_the_likeliest_even_if_no_one_place_is():
    guess = choose(Roma=0.4, Padova=0.25, Venezia=0.2, Vicenza=0.15)
    assert (guess.region, guess.place, guess.confidence) == ("Veneto", "Padova", 0.6)


def test_a_far_rival_widens_the_radius_but_leaves_the_point():
    sure, torn = choose(Palermo=1), choose(Palermo=0.55, Milano=0.45)
    assert sure.place == torn.place == "Palermo"
    assert sure.radius_km < 50 < 880 < torn.radius_km < 1100


def test_a_bare_point_is_named_after_its_town():
    [guess] = chooser.answers_at(np.array([[40.35, 18.17]])).guesses()
    assert (guess.region, guess.variety, guess.latitude, guess.confidence) == ("Puglia", "Salentino", 40.35, None)


def test_distance_from_rome_to_milan():
    assert distance_km((41.9028, 12.4964), (45.4642, 9.19)) == pytest.approx(477, abs=1)


def test_the_gazetteer_covers_italy():
    assert {place.region for place in italy().places} == set(REGIONS)
    assert italy().weights.min() > 0
    assert italy().weights.sum() == pytest.approx(59e6, rel=0.02)


@pytest.mark.parametrize(
    ("name", "region"),
    [
        ("EMILIA-ROMAGNA", "Emilia Romagna"),
        ("friuli_venezia_giulia", "Friuli-Venezia Giulia"),
        ("Trentino-Alto Adige/Südtirol", "Trentino-Alto Adige"),
        ("Val d’Aosta", "Valle d'Aosta"),
        (" Regione Siciliana", "Sicilia"),
        ("Tuscany", "Toscana"),
        ("Ticino", None),
        ("", None),
    ],
)
def test_region_names(name, region):
    assert canonical_region(name) == region
