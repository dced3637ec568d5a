import pytest

from parlata.locating.gazetteer import italy
from parlata.locating.towns import find_town


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Naples", ("Napoli", "Campania")),
        ("Palermo (PA)", ("Palermo", "Sicilia")),
        ("Bari BA", ("Bari", "Puglia")),
        ("Rome, Lazio, Italy", ("Roma", "Lazio")),
        ("Bolzano/Bozen", ("Bolzano", "Trentino-Alto Adige")),
        ("reggio emilia", ("Reggio nell'Emilia", "Emilia Romagna")),
        ("Castro (BG)", ("Castro", "Lombardia")),
        ("Castro (Lecce)", ("Castro", "Puglia")),
        ("Rome, Georgia", None),
        ("Atlantide", None),
    ],
)
def test_towns_as_people_write_them(written, expected):
    towns = italy()
    town = find_town(towns, written, None)
    assert expected == (town and (towns.town_names[town], towns.places[towns.town_places[town]].region))
