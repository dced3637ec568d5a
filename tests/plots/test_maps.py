import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imread
from typer.testing import CliRunner

from parlata import InputError
from parlata.cli import app
from parlata.formats.posts import Post
from parlata.locating.gazetteer import italy
from parlata.locating.regions import REGIONS, canonical_region
from parlata.plots import outline, posts_map
from parlata.plots.figures import label, shape
from parlata.plots.posts_map import find_spots, write_posts_map
from parlata.plots.word_map import word_figure, write_word_map

AWKWARD = r"<b>$\nope$ & \"x\"</b>"
ROME, MILAN = (41.89, 12.48), (45.46, 9.19)


def run(*arguments, **options):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False, **options)


def distribution(home):
    ranked = sorted(italy().places, key=lambda place: place.name != home)
    return [(place, 0.9 if place.name == home else 0.1 / (len(ranked) - 1)) for place in ranked]


def test_the_outline_has_every_region_and_province():
    assert sorted(map(canonical_region, outline.regions())) == sorted(REGIONS)
    assert len(outline.provinces()) == 107
    assert all(ring[0] == ring[-1] for rings in outline.regions().values() for ring in rings)


def test_towns_lie_in_their_own_regions():
    gazetteer = italy()
    regions = np.array([place.region for place in gazetteer.places])[gazetteer.town_places]
    for name, rings in outline.regions().items():
        towns = gazetteer.town_points[regions == canonical_region(name), ::-1]
        assert shape([rings]).contains_points(towns).mean() > 0.93


@given(st.lists(st.tuples(st.floats(-90, 90), st.floats(-180, 180)) | st.just((np.nan, np.nan))))
def test_every_located_post_is_in_one_of_a_bounded_number_of_spots(points):
    posts, points = [Post(str(row)) for row in range(len(points))], np.reshape(points, (-1, 2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(posts_map, "MAX_SPOTS", 5)
        spots = find_spots(posts, points)
    assert len(spots) <= 5
    assert sorted(int(post.text) for spot in spots for post in spot.posts) == np.flatnonzero(points[:, 0] < 99).tolist()


@given(st.text(st.characters()))
def test_a_label_is_short_and_valid_in_xml(text):
    element = ElementTree.Element("text")
    element.text = label(text)
    assert len(ElementTree.fromstring(ElementTree.tostring(element)).text or "") <= 40


def test_the_page_links_each_circle_to_its_posts_as_text(tmp_path, read_page):
    posts = [Post(AWKWARD, "<i>Lazio", place="</title><u>"), Post("daje"), Post("uè"), Post("nowhere")]
    write_posts_map(posts, np.array([ROME, ROME, MILAN, (np.nan, np.nan)]), tmp_path / "map.html")
    page = read_page(tmp_path / "map.html")
    assert {AWKWARD, "<i>Lazio", "</title><u>: 2 posts", "3 posts on the map, 1 with no place"} <= set(page.texts)
    assert re.findall(r'<a href="#(spot\d)"><title>', page.source) == ["spot0", "spot1"]
    assert not {"b", "i", "u"} & page.tags


@pytest.mark.parametrize("word", [AWKWARD, "a\x00b\ud83d 😂 --> ]]>"])
def test_a_word_stays_text(word, tmp_path, read_page):
    for name in ("word.html", "word.svg", "word.png"):
        write_word_map(word, distribution("Milano"), tmp_path / name)
    assert f"Where “{label(word)}” is used" in read_page(tmp_path / "word.html").texts
    assert ElementTree.parse(tmp_path / "word.svg").getroot().tag.endswith("svg")


def test_a_word_shades_its_home(tmp_path):
    figure = word_figure(distribution("Milano"))
    figure.savefig(tmp_path / "word.png", dpi=figure.dpi)
    pixels = imread(tmp_path / "word.png")[::-1]

    def lightness(latitude, longitude):
        x, y = figure.axes[0].transData.transform((longitude, latitude))
        return pixels[int(y), int(x), :3].mean()

    assert lightness(45.48, 8.95) < 0.5
    assert min(lightness(*ROME), lightness(43.0, 9.0)) > 0.8


@pytest.mark.parametrize(
    ("table", "options", "spot"),
    [
        ("text,lat,lon\ndaje,41.89,12.48\n", [], "41.89, 12.48: 1 post"),
        ("latitude,longitude\n41.89,12.48\n48.85,2.35\n", [], "48.85, 2.35: 1 post"),
        ("testo,comune\ndaje,Roma\nmo,Roma\n", [], "Roma: 2 posts"),
        ("text,lat,lon,pred_latitude,pred_longitude,pred_radius_km\na,42,12,45,9,5\n", [], "45.00, 9.00: 1 post"),
        ("text,lat,lon,my_latitude,my_longitude,my_radius_km\na,42,12,45,9,5\n", [], "45.00, 9.00: 1 post"),
        ("text,lat,lon,pred_latitude,pred_longitude\na,42,12,45,9\n", ["--prefix", ""], "42.00, 12.00: 1 post"),
    ],
)
def test_the_command_maps_any_table_of_places(table, options, spot, tmp_path, read_page):
    (tmp_path / "in.csv").write_text(table)
    run("map", tmp_path / "in.csv", "-o", tmp_path / "map.html", *options)
    assert spot in read_page(tmp_path / "map.html").texts


@pytest.mark.parametrize("name", ["located.jsonl", "located.csv", "located.parquet"])
def test_the_command_maps_what_locate_wrote(name, tmp_path, read_page):
    run("locate", "-t", "Aò, ma che stai a dì? Daje", "-t", "Buongiorno a tutti", "-o", tmp_path / name)
    run("map", tmp_path / name, "-o", tmp_path / "map.html")
    assert {"1 post on the map, 1 with no place", "Lazio"} <= set(read_page(tmp_path / "map.html").texts)


@pytest.mark.parametrize("options", [[], ["--column", "Risposta"]])
def test_a_page_with_no_texts_says_why(options, tmp_path):
    result = run("map", "-o", tmp_path / "map.html", *options, input="id,Risposta,comune\n1,Daje,Roma\n")
    assert ("name one with --column" in result.stderr) == (not options)


def test_the_command_maps_a_word(tmp_path, read_page):
    run("map", "--word", "belin", "-o", tmp_path / "word.html")
    texts = read_page(tmp_path / "word.html").texts
    assert texts[texts.index("Share") + 2] == "Liguria"


def test_several_words_each_get_a_map_under_one_title(tmp_path, read_page):
    for name in "words.html", "words.svg", "words.pdf":
        run("map", "--word", "belin", "--word", "schei", "--title", AWKWARD, "-o", tmp_path / name)
    texts = read_page(tmp_path / "words.html").texts
    assert AWKWARD in texts
    assert [texts[at + 2] for at, text in enumerate(texts) if text == "Share"] == ["Liguria", "Veneto"]
    assert all(name in (tmp_path / "words.svg").read_text() for name in ("belin", "Genova", "schei"))
    assert (tmp_path / "words.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(("column", "key"), [("Forma", ["cocomero", "anguria", "(blank)"]), ("età", ["Mean età"])])
def test_posts_are_coloured_by_a_column(column, key, tmp_path):
    table = "text,comune,forma,età\na,Roma,cocomero,20.5\nb,Roma,anguria,31\nc,Milano,anguria,\nd,Bari,,70\n"
    run("map", "-o", tmp_path / "map.svg", "--colour", column, "--title", "Frutta", input=table)
    drawn = (tmp_path / "map.svg").read_text()
    assert all(f"<!-- {text} -->" in drawn for text in [*key, "Frutta", "4 posts"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in.csv", "-o", "map.jpg"], r"\.html or \.pdf or \.png or \.svg"),
        (["in.csv", "-o", "map.png"], "No row has coordinates"),
        (["in.csv", "--word", "daje", "-o", "map.png"], "either files or --word"),
        (["in.csv", "--model", "mine", "-o", "map.png"], "only serves --word"),
        (["--word", "tavolo", "-o", "map.png"], "no place for 'tavolo'"),
        (["--word", "daje", "--colour", "id", "-o", "map.png"], "only serves a map of posts"),
        (["--word", "", "-o", "map.png"], "no place for ''"),
    ],
)
def test_refusals(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("id,text\n1,daje\n")
    with pytest.raises(InputError, match=message):
        run("map", *arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]
