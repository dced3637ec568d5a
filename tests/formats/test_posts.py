import re

import pytest

from parlata.errors import InputError
from parlata.formats.posts import read_posts


@pytest.fixture
def places(tmp_path):
    def places(content, name="posts.csv", **options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return [(p.text, p.region, p.latitude, p.longitude, p.place) for p in read_posts([tmp_path], **options)]

    return places


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Testo;REGIONE;Lat;Lng\naò;lazio;41,9;12,5\n", ("aò", "Lazio", 41.9, 12.5, None)),
        ("text,region,Città\nsocc,EMILIA-ROMAGNA,Bologna\n", ("socc", "Emilia Romagna", None, None, "Bologna")),
        ("text,region,lat,lon\nciao,Ticino,NA,\n", ("ciao", "Ticino", None, None, None)),
        ("text,lat,lon\nche,−34.6,-58.4°\n", ("che", None, -34.6, -58.4, None)),
        ("text,region,lat,lon\nciao,Maekel,15.3,38.9\n", ("ciao", "Maekel", 15.3, 38.9, None)),
    ],
)
def test_labels_as_people_write_them(places, content, expected):
    assert places(content) == [expected]


def test_a_table_of_towns_takes_its_region_from_its_name(places):
    assert places("place\ttext\nAosta\tbondzor\n", "valle-d-aosta.tsv")[0][1] == "Valle d'Aosta"


@pytest.mark.parametrize("prefix", ["p_", None])
def test_answers_are_read_under_their_prefix(places, prefix):
    content = "latitude,longitude,p_region,p_latitude,p_longitude,p_radius_km\n45,9,Lazio,41.9,12.5,30\n"
    assert places(content, prefix=prefix) == [("", "Lazio", 41.9, 12.5, None)]


def test_geojson_points_are_coordinates(places):
    feature = '{"geometry":{"type":"Point","coordinates":[12.5,41.9]},"properties":{"text":"aò"}}'
    assert places(f'{{"features":[{feature}]}}', "a.geojson") == [("aò", None, 41.9, 12.5, None)]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("12.5,41.9", "latitude 12.5 and longitude 41.9 look swapped"),
        ("419,12.5", "latitude '419' is out of range"),
        ("41.9,inf", "longitude 'inf' is out of range"),
        ("circa 42,12.5", "latitude 'circa 42' is not a number"),
        ("41.9,", "the longitude is missing"),
    ],
)
def test_bad_coordinates_are_named_with_their_line(places, cells, message):
    with pytest.raises(InputError, match=re.escape(f"posts.csv, line 3: {message}")):
        places(f"text,lat,lon\na,45,9\nb,{cells}\n")


def test_zero_zero_is_no_place(places):
    assert places("text,region,lat,lon\naò,Lazio,0,0.0\n") == [("aò", "Lazio", None, None, None)]


def test_a_repeated_label_must_agree_with_itself(places):
    assert places("text,region,region\naò,Lazio,Lazio\nuè,,Puglia\n")[1][1] == "Puglia"
    with pytest.raises(InputError, match="line 2: the columns named 'region' disagree"):
        places("text,region,region\naò,Lazio,Puglia\n")
