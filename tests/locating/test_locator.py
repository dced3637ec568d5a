import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata import InputError, Locator, ModelError
from parlata.lexicon.dictionary import Dictionary
from parlata.locating.families import FAMILY_OF
from parlata.locating.gazetteer import italy
from parlata.locating.guess import FIELDS, Guess, Reason
from parlata.locating.regions import REGIONS
from parlata.locating.words import sampling
from parlata.storage import Model

locator = Locator()

ROMAN = "Aò, nun te se pò sentì, daje che annamo a magnà"
VENETIAN = "Ghe xe massa caigo e no go schei"
SICILIAN = "Amunì picciotti, chi stati facennu ddocu?"
BY_REGION = {
    "Abruzzo": "Frechete, lu citele ha magnate tutte le rrustelle",
    "Basilicata": "Uagliò, ndo sì sciù? Lu criature s'è addurmù",
    "Calabria": "Duve sì jutu? Oje fa nu friddu ca mai, compà, u quatraru è ara casa",
    "Campania": "Guagliù, stasera nun tengo genio 'e ascì, ce verimmo dimane",
    "Emilia Romagna": "Socmel, an ò brisa voja ed purtèr zà al rusco",
    "Friuli-Venezia Giulia": "Mandi frut, cemût stâstu vuê?",
    "Lazio": ROMAN,
    "Liguria": "Belin figgeu, ancheu no gh'ò de palanche",
    "Lombardia": "Incoeu gh'hoo minga voeuja, te capisset nagott",
    "Marche": "Ndó vai? Lu frichì sta a rrià, non ce putimo fa cósa",
    "Molise": "Ru uaglione ze n'è iute, mo z'ara magnà",
    "Piemonte": "Boja fauss, ancheuj i l'hai nen veuja ëd travajé",
    "Puglia": "Ce sta faci, vagnone? Osce lu ientu è mutu forte",
    "Sardegna": "Ajò piccioccus, ita seis fadendi?",
    "Sicilia": SICILIAN,
    "Toscana": "O bischero, icché tu fai? Un tu capisci nulla",
    "Trentino-Alto Adige": "Ancòi i popi i è nadi a zugar, sen strachi valà",
    "Umbria": "Bulo, l freghino è gito a chèsa col su babo",
    "Valle d'Aosta": "Bondzor, dze si lagnà, vouì fé frette",
    "Veneto": VENETIAN,
}
STANDARD = [
    "Domani mattina andiamo al mercato a comprare la frutta.",
    "Il consiglio ha rinviato l'approvazione del bilancio alla prossima seduta.",
    "raga nn ci credo, cmq stasera tutto ok ahahah",
]
vocabulary = " ".join([*BY_REGION.values(), *STANDARD, "the dog #dajeforte @amico zxqv 😂 12 sbrisolassi"]).split()
texts = st.lists(st.sampled_from(vocabulary), max_size=14).map(" ".join)


def whole(guess):
    return guess.to_dict(), guess.reason, guess.places


def answer(guess):
    return guess, guess.places, [(item.weight, item.area) for item in guess.evidence]


@pytest.mark.parametrize("region", REGIONS)
def test_every_region_can_be_the_answer(region):
    assert locator(BY_REGION[region]).region == region


@pytest.mark.parametrize(
    ("text", "place", "variety"),
    [
        ("Aò, ma che stai a dì?", "Roma", "Romanesco"),
        ("[bold]Aò, ma che stai a dì?", "Roma", "Romanesco"),
        ("Guagliò, jamm a magnà na pizza", "Napoli", "Neapolitan"),
        ("Daje", "Roma", "Romanesco"),
        ("Lu sule, lu mare, lu ientu", "Lecce", "Salentino"),
        ("Pòta, alùra 'ndóm a cà a mangià i casonsèi", "Bergamo", "Bergamasco"),
        ("Mandi frut, cemût stâstu vuê?", "Udine", "Friulian"),
        ("Kalimera, pos istei? Simmeri ime kalò", "Calimera", "Griko"),
    ],
)
def test_names_the_town_and_the_variety(text, place, variety):
    assert (locator(text).place, locator(text).variety) == (place, variety)


def test_names_varieties_that_are_not_their_regions_own():
    assert locator("Chi ti ni pari di chistu steddu? No socu bonu").variety == "Gallurese"
    assert locator("Si rri? U jam mirë, nani vete te shpia").variety == "Arbëresh"
    assert locator("Co vala pa? Bun dé a düc").variety == "Ladin"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *((text, Reason.STANDARD) for text in STANDARD),
        ("I think we should leave before it gets dark", Reason.FOREIGN),
        ("El que no llega a tiempo se queda sin comer", Reason.FOREIGN),
        ("Je ne sais pas ce qu'il veut faire de sa vie", Reason.FOREIGN),
        ("Eu não sei o que ele vai fazer amanhã", Reason.FOREIGN),
        ("Nu știu ce să fac cu mașina asta", Reason.FOREIGN),
        ("Oghje ùn aghju micca travagliatu perchè ci hè una festa in paese", Reason.FOREIGN),
        ("Avui no he pogut anar a treballar perquè plovia molt", Reason.FOREIGN),
        ("Uèi ai pas pogut anar trabalhar perque plòu fòrça", Reason.FOREIGN),
        ("Oz na poss jau betg vegnir, perquai ch'i plova", Reason.FOREIGN),
        ("Hodie venire non possum quia pater meus aegrotat", Reason.FOREIGN),
        ("Stasera pane carasau e culurgiones", Reason.STANDARD),
        ("Passami la gruccia", Reason.STANDARD),
        ("Ci vediamo staseta sotto casa", Reason.STANDARD),
        ("asdkjh sdfkjh qwpoeir zxmcnv", Reason.UNKNOWN),
        ("Привет, как у тебя дела сегодня?", Reason.UNKNOWN),
        ("", Reason.NO_WORDS),
        ("12 345,6 3x4 😂 @daje https://esempio.it/nun-se-po [USER]", Reason.NO_WORDS),
    ],
)
def test_abstains_and_says_why(text, reason):
    guess = locator(text)
    assert guess.reason == reason
    assert (guess.dialect_share is None) == (reason == Reason.NO_WORDS)
    assert {value for name, value in guess.to_dict().items() if name != "pred_dialect_share"} == {None}
    assert guess.regions == guess.evidence == []
    assert locator(text, always=True).region in REGIONS


def test_no_town_name_is_dialect():
    names = italy().town_names
    assert not [name for name, guess in zip(names, locator.pipe(names), strict=True) if guess.region]


def test_a_dialect_near_to_other_languages_is_not_taken_for_one():
    assert locator("Struca el boton par tornar a la pagina").region == "Veneto"
    assert locator("Varda ƚa casa de ƚe tose").region == "Veneto"


def test_a_set_phrase_outweighs_its_words():
    guess = locator("Ieri abbiamo fatto filone")
    assert (guess.family, guess.evidence[0].word) == ("Neapolitan", "fatto filone")
    assert locator("Abbiamo fatto. Filone").reason


def test_a_guess_has_a_family_and_a_share_of_dialect():
    guess = locator(SICILIAN)
    assert (guess.family, guess.family_iso) == ("Sicilian", "scn")
    assert guess.family_confidence >= guess.confidence
    assert guess.dialect_share > 0.5 > locator(f"{STANDARD[0]} {STANDARD[1]} {SICILIAN}").dialect_share > 0
    assert {place.variety for place in italy().places} == set(FAMILY_OF)


def test_place_names_do_not_outweigh_dialect():
    assert locator("Milano Torino Napoli Palermo Reggio Calabria Santu Lussurgiu, daje regà").region == "Lazio"


def test_a_stray_dialect_word_does_not_place_a_long_document():
    assert locator("Che bischero").region == "Toscana"
    assert locator(" ".join([*STANDARD[:2] * 200, "Che bischero"])).reason == Reason.STANDARD


@pytest.mark.parametrize("step", [1, 7, 60])
def test_standard_words_never_add_up_to_a_dialect(step):
    dictionary = Dictionary.bundled()
    common = [form for form in dictionary.forms("s") if dictionary.zipf(form) > 2.5]
    assert locator(" ".join(common[::step])).reason == Reason.STANDARD


@pytest.mark.parametrize(("first", "second"), [("Lazio", "Veneto"), ("Sicilia", "Piemonte"), ("Sardegna", "Campania")])
def test_a_mixture_shows_both_dialects(first, second):
    guess = locator(f"{BY_REGION[first]} {BY_REGION[second]}")
    assert {region for region, probability in guess.regions if probability > 0.1} == {first, second}
    assert {item.area for item in guess.evidence} >= {first, second}
    assert guess.region == guess.regions[0][0]
    assert (guess.latitude, guess.longitude) in [place[3:] for place in italy().places if place.region == guess.region]


def test_evidence_is_the_dialect_words_strongest_first():
    text = "@amico Oggi 😂 la riunione è saltata, nun ce se crede, annamo bene"
    evidence = locator(text).evidence
    assert {"nun", "annamo"} <= {item.word for item in evidence}
    assert not {"amico", "Oggi", "riunione"} & {item.word for item in evidence}
    assert [item.weight for item in evidence] == sorted((item.weight for item in evidence), reverse=True)
    assert evidence[0].area == "Lazio"


def test_hashtags_are_split_into_words():
    assert {item.word for item in locator("#dajeroma #annamobene").evidence} == {"daje", "annamo"}


def test_an_unseen_word_is_placed_by_its_letters():
    assert locator("sbrunzuliddiddu", always=True).region in {"Sicilia", "Sardegna", "Calabria"}


@given(texts)
def test_case_form_and_noise_change_nothing(text):
    variants = [
        text.upper(),
        unicodedata.normalize("NFD", text),
        text.replace(" ", "\r\n"),
        text.replace("'", "’"),
        text.replace(" ", " 👩‍👧❤️ "),
        f"@nun_se_po {text.replace(' ', ' [USER] ', 1)} https://t.co/daje www.xe.it ghe.xe@posta.it :D",
    ]
    assert all(answer(guess) == answer(locator(text)) for guess in locator.pipe(variants))


@given(st.lists(texts, max_size=12), st.booleans())
def test_batching_changes_nothing(batch, always):
    assert [whole(guess) for guess in locator.pipe(batch, always)] == [whole(locator(text, always)) for text in batch]


@given(st.lists(st.one_of(st.text(st.characters(), max_size=6), st.sampled_from(vocabulary))).map(" ".join))
def test_any_text_gets_a_sound_answer(text):
    guess = locator(text, always=True)
    assert all(text[item.start : item.end] == item.word for item in guess.evidence)
    assert sum(probability for _, probability in guess.places) == pytest.approx(1, abs=1e-4)
    assert dict(guess.regions)[guess.region] == pytest.approx(guess.confidence, abs=0.003)
    for region, probability in guess.regions:
        assert probability == pytest.approx(sum(share for place, share in guess.places if place.region == region))
    assert guess.radius_km > 0


@given(st.sampled_from([ROMAN, VENETIAN, "Boia fauss che freddo."]), st.integers(0, 30), st.integers(0, 30))
def test_neutral_text_adds_nothing(dialect, before, after):
    posts, alone = [STANDARD[0]] * before + [dialect] + [STANDARD[1]] * after, locator(dialect)
    for guess in locator.pool(posts), locator(". ".join(posts)):
        assert (guess.place, guess.dialect_texts) == (alone.place, 1)
        assert guess.confidence == pytest.approx(alone.confidence, abs=0.002)
        assert [item.word for item in guess.evidence] == [item.word for item in alone.evidence]


def test_texts_that_agree_outvote_a_stray_one():
    posts = ["Nun ce la faccio più", "Che ore sono?", "Belin che caldo", "Annamo a magnà", "Ma che stai a dì"]
    guess = locator.pool(posts)
    assert (guess.region, guess.dialect_texts) == ("Lazio", 4)
    assert all("\n".join(posts)[item.start : item.end] == item.word for item in guess.evidence)
    assert locator.pool(iter(posts[::-1])) == guess
    assert locator.pool(list(BY_REGION.values())).reason == Reason.UNSURE
    assert locator.pool([]).reason == Reason.NO_WORDS


@given(st.lists(st.lists(texts, min_size=1, max_size=3), max_size=4), st.booleans())
def test_authors_pool_the_same_in_a_batch(groups, always):
    expected = [whole(locator.pool(group, always)) for group in groups]
    assert [whole(guess) for guess in locator.engine.pool_each(groups, always)] == expected


def test_only_the_clearest_parts_of_a_large_author_are_kept(monkeypatch):
    posts = [STANDARD[0]] * 40 + [f"{STANDARD[1]} " * 9 + SICILIAN] + [STANDARD[0]] * 40
    expected = locator.pool(posts)
    monkeypatch.setattr(sampling, "BATCH_CHARACTERS", 300)
    monkeypatch.setattr(sampling, "PIECE_CHARACTERS", 200)
    guess = locator.pool(posts)
    assert (guess, guess.evidence) == (expected, expected.evidence)
    assert guess.region == "Sicilia"


def test_a_text_with_no_spaces_is_read_in_pieces():
    assert locator("x" * 100_000 + f" {SICILIAN}").region == "Sicilia"


def test_where_shows_use_and_not_the_size_of_cities():
    assert locator.where("belin")[0][0].name == "Genova"
    assert locator.where("guaglione")[0][0].region == "Campania"
    shares = {place.name: share for place, share in locator.where("cocomero")}
    assert shares["Firenze"] < 2 * shares["Roma"] and shares["Roma"] > 3 * shares["Torino"]
    assert sum(shares.values()) == pytest.approx(1)
    assert len({share for _, share in locator.where("tavolo")}) == 1


@pytest.mark.parametrize(
    ("place", "against", "word", "italian"),
    [
        ("Livorno", None, "vaini", "soldi"),
        ("leghorn", "Pisa", "boia", "accidenti"),
        ("VENETO", None, "xe", "è"),
        ("Salentino", "Barese", "sciamu", "andiamo"),
        ("Roma", "Lazio", "er", "il"),
    ],
)
def test_a_place_lists_its_words(place, against, word, italian):
    markers = locator.words(place, against)
    assert (word, italian) in [marker[:2] for marker in markers]
    assert [marker.score for marker in markers] == sorted((marker.score for marker in markers), reverse=True)


@pytest.mark.parametrize(
    ("places", "message"), [(["Livrono"], "did you mean Livorno"), (["Roma", "Rome"], "one dialect")]
)
def test_places_that_cannot_be_compared_are_named(places, message):
    with pytest.raises(InputError, match=message):
        locator.words(*places)


def test_pipe_is_lazy():
    assert len(list(islice(locator.pipe(f"daje {number}" for number in count()), 3))) == 3


def test_threads_and_pickles_agree():
    batch = list(BY_REGION.values())
    expected = [whole(guess) for guess in locator.pipe(batch)]
    with ThreadPoolExecutor(4) as pool:
        assert [whole(guess) for guess in pool.map(pickle.loads(pickle.dumps(locator)), batch)] == expected
    assert whole(pickle.loads(pickle.dumps(locator(batch[0])))) == expected[0]


def test_a_pickled_guess_leaves_the_model_behind():
    assert len(pickle.dumps(locator(ROMAN))) < 300_000


def test_a_guess_is_a_value_that_cannot_change():
    guess = locator(ROMAN)
    copy = Guess(*(getattr(guess, name) for name in FIELDS))
    assert len({guess, copy, locator(VENETIAN)}) == 2
    assert repr(copy).startswith("Guess(region='Lazio', latitude=41.")
    with pytest.raises(AttributeError):
        guess.region = "Veneto"


def test_bad_input_is_named():
    with pytest.raises(InputError, match="put it in a list"):
        list(locator.pipe("daje"))
    with pytest.raises(InputError, match="not NoneType"):
        locator(None)
    with pytest.raises(ModelError, match="no locator engine"):
        Locator(Model("locator", "os"))


def test_a_pickled_guess_is_whole_and_holds_nothing_of_its_batch():
    _, guess, standard = Locator().pipe(["Belin che caldo", "Aò, daje", "La riunione è domani."])
    for own in guess, standard:
        data = pickle.dumps(own)
        copy = pickle.loads(data)
        assert (copy.to_dict(), copy.regions, copy.places) == (own.to_dict(), own.regions, own.places)
        assert b"Belin" not in data
