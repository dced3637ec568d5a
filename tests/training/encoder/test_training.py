import pickle
import shutil
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from parlata import InputError, Locator, ModelError
from parlata.formats.posts import Post
from parlata.locating.encoder.spelling import BUCKETS, token_grams
from parlata.locating.geometry import distance_km
from parlata.locating.guess import Reason
from parlata.storage import save_model
from parlata.training.encoder.pretrained import pretrained_network
from parlata.training.encoder.recipe import Recipe, parse_head
from parlata.training.encoder.splits import held_out, linked_groups
from parlata.training.encoder.train import train_encoder

EMBEDDINGS = "embeddings.word_embeddings.weight"
UNSEEN = {"sole neh": (45.07, 7.68), "daje vino mare": (41.89, 12.48), "festa sera bedda": (38.12, 13.36)}


def mean_km(locator):
    guesses = locator.pipe(UNSEEN, always=True)
    return distance_km([(guess.latitude, guess.longitude) for guess in guesses], list(UNSEEN.values())).mean()


@pytest.fixture(scope="module")
def point_model(posts, recipe):
    return train_encoder(posts, recipe)


@pytest.fixture(scope="module")
def places_model(posts, recipe):
    return train_encoder(posts, replace(recipe, predict="places", pooling="mean"))


def test_the_defaults_are_the_papers():
    paper = Recipe()
    assert (paper.encoder, paper.head, paper.pooling) == ("umberto", (), "pooler")
    assert (paper.batch_size, paper.epochs, paper.learning_rate, paper.max_tokens) == (50, 10, 5e-5, 128)


def test_regression_learns(point_model, posts, recipe):
    assert mean_km(Locator(train_encoder(posts, replace(recipe, epochs=1, learning_rate=1e-9, embedding_rate=0)))) > 250
    assert mean_km(Locator(point_model)) < 80


def test_a_point_has_a_region_but_no_confidence(point_model):
    guess = Locator(point_model)("oggi daje sole mare", always=True)
    assert (guess.region, guess.confidence, guess.radius_km, guess.places) == ("Lazio", None, None, [])


def test_the_distribution_learns_and_gives_confidence_and_radius(places_model):
    locator = Locator(places_model)
    guess = locator("oggi daje sole mare", always=True)
    assert mean_km(locator) < 20
    assert (guess.region, guess.place) == ("Lazio", "Roma")
    assert guess.confidence > 0.8
    assert guess.radius_km < 100
    assert sum(probability for _, probability in guess.places) == pytest.approx(1, abs=1e-4)


def test_an_unsure_distribution_abstains(posts, recipe):
    locator = Locator(
        train_encoder(posts, replace(recipe, predict="places", epochs=1, learning_rate=1e-9, embedding_rate=0))
    )
    assert locator("daje che annamo").reason == Reason.UNSURE
    assert locator("oggi daje", always=True).region is not None


@pytest.mark.parametrize("name", ["point_model", "places_model"])
def test_answers(name, request):
    locator = Locator(request.getfixturevalue(name))
    empty = ["", "[USER] 😂 123 https://example.org", "\ud83d"]
    assert [guess.reason for guess in locator.pipe(empty)] == [Reason.NO_WORDS] * 3
    assert all(guess.latitude for guess in locator.pipe(empty, always=True))
    assert locator("@amico bedda 😂 sera [URL]") == locator("bedda sera")
    assert locator("bedda " * 100_000, always=True).latitude
    assert locator.pool(["oggi neh", "", "neh sole sera"], always=True).latitude > 44
    assert locator("Domani andiamo al mare con gli amici").reason == Reason.STANDARD
    assert locator.pool(["We are going home now"]).reason == Reason.FOREIGN
    assert locator.pool(["bedda matri", "oggi sole", "sera"], True).latitude == locator("bedda matri", True).latitude
    assert locator.pool([]).reason == Reason.NO_WORDS
    assert pickle.loads(pickle.dumps(locator))("daje sole") == locator("daje sole")


def test_an_answer_does_not_depend_on_its_batch(point_model):
    locator, texts = Locator(point_model), ["neh", "oggi " * 50 + "daje", "bedda sera"]
    alone = [locator(text).latitude for text in texts]
    assert [guess.latitude for guess in locator.pipe(texts)] == pytest.approx(alone, abs=1e-3)


@pytest.mark.parametrize("kind", ["umberto", "italian-bert", "alberto", "xlm-roberta", "no-pooler", "layer-types"])
def test_each_architecture_trains_into_a_folder_that_stands_alone(kind, tiny_encoder, posts, recipe, tmp_path):
    copy = shutil.copytree(tiny_encoder(kind), tmp_path / "pretrained")
    model = train_encoder(posts, replace(recipe, encoder=str(copy), layers=1))
    save_model(model, tmp_path / "model")
    shutil.rmtree(copy)
    assert mean_km(Locator.load(tmp_path / "model")) < 150
    assert all(str(tmp_path).encode() not in path.read_bytes() for path in (tmp_path / "model").iterdir())


@pytest.mark.parametrize(
    ("kind", "tokens"),
    [
        ("umberto", ["<s>", "▁Oggi", "▁daje", "</s>"]),
        ("italian-bert", ["[CLS]", "Oggi", "daje", "[SEP]"]),
        ("alberto", ["[CLS]", "oggi", "daje", "[SEP]"]),
    ],
)
def test_each_encoder_keeps_its_own_tokenizer(kind, tokens, tiny_encoder):
    network = pretrained_network(Recipe(tiny_encoder(kind)), 2)
    assert [network.tokenizer.id_to_token(number) for number in network.encode(["Oggi daje"])[0].ids] == tokens


@pytest.mark.parametrize("head", ["none", "5", "300", "5,5,10", "(10, 5, 5)", "300,100,100"])
@pytest.mark.parametrize(("activation", "layer"), [("identity", "Identity"), ("sigmoid", "Sigmoid"), ("relu", "ReLU")])
def test_heads(head, activation, layer, recipe):
    sizes = parse_head(head)
    network = pretrained_network(replace(recipe, head=sizes, activation=activation), 2)
    assert [part.out_features for part in network.head[::2]] == [*sizes, 2]
    assert [type(part).__name__ for part in network.head[1::2]] == [layer] * len(sizes)


def test_lower_case_is_part_of_the_saved_tokenizer(posts, recipe):
    locator = Locator(train_encoder(posts, replace(recipe, epochs=1, lowercase=True)))
    assert locator("DAJE Oggi") == locator("daje oggi") != locator("neh oggi")


def test_spelling_places_words_that_the_tokenizer_does_not_know(posts, recipe):
    def unknown(text):
        return text.replace("neh", "nehvero").replace("daje", "dajeforte").replace("bedda", "beddamatri")

    respelt = [replace(post, text=unknown(post.text)) for post in posts]
    locator = Locator(
        train_encoder(respelt, replace(recipe, predict="places", pooling="mean", spelling=True, epochs=4))
    )
    texts = ["nehveru sole", "oggi sera dajeforti", "beddamatre"]
    assert [guess.region for guess in locator.pipe([*texts, ""], always=True)][:3] == ["Piemonte", "Lazio", "Sicilia"]


def test_each_gram_goes_to_the_token_where_it_starts():
    def hashed(*grams):
        return sorted(zlib.crc32(gram.encode()) % BUCKETS for gram in grams)

    first, second, comma, last = map(sorted, token_grams("Daje, a", [(0, 2), (2, 4), (4, 5), (5, 7)]))
    assert first == hashed(" da", " daj", " daje", "daj", "daje", "daje ", "aje", "aje ")
    assert (second, comma, last) == (hashed("je "), [], hashed(" a "))


def test_scaling_sees_only_the_training_split(posts, recipe):
    held = held_out(linked_groups([post.text for post in posts]), recipe.validation, recipe.seed)
    moved = [replace(post, latitude=46.5) if out else post for post, out in zip(posts, held, strict=True)]
    assert train_encoder(moved, replace(recipe, epochs=1)).tables["bounds"] == [[38.12, 7.68], [45.07, 13.36]]


def test_the_best_epoch_is_kept(posts, recipe, monkeypatch):
    seen, errors = [], iter([30.0, 10.0, 20.0])
    monkeypatch.setattr("parlata.training.encoder.train._Point.error", lambda _, out: seen.append(out) or next(errors))
    model = train_encoder(posts, replace(recipe, epochs=3))
    held = held_out(linked_groups([post.text for post in posts]), recipe.validation, recipe.seed)
    outputs = Locator(model).engine.outputs([post.text for post, out in zip(posts, held, strict=True) if out])
    assert model.scores == {"Validation rows": {"mean km": 10.0, "best epoch": 2}}
    assert np.argmin([np.abs(outputs - epoch).mean() for epoch in seen]) == 1


def test_only_seen_embeddings_change_and_frozen_ones_do_not(point_model, posts, recipe):
    before = safetensors.numpy.load_file(Path(recipe.encoder) / "model.safetensors")[f"bert.{EMBEDDINGS}"]
    words = (Path(recipe.encoder) / "vocab.txt").read_text().split()
    changed = (point_model.arrays[f"network.encoder.{EMBEDDINGS}"] != before).any(axis=1)
    assert changed[words.index("daje")]
    assert not changed[words.index("inusata")]
    frozen = train_encoder(posts, replace(recipe, epochs=1, embedding_rate=0))
    assert np.array_equal(frozen.arrays[f"network.encoder.{EMBEDDINGS}"], before)


def test_a_resumed_run_equals_an_unbroken_one(point_model, posts, recipe, tmp_path, interrupt):
    checkpoint, lines = tmp_path / "run.checkpoint", []
    with pytest.raises(KeyboardInterrupt):
        train_encoder(posts, recipe, checkpoint, interrupt("Epoch 4/"))
    assert safetensors.numpy.load_file(checkpoint)
    for other_posts, other_recipe in [(posts[1:], recipe), (posts, replace(recipe, seed=1))]:
        with pytest.raises(InputError, match="other data or options"):
            train_encoder(other_posts, other_recipe, checkpoint)
    resumed = train_encoder(posts, recipe, checkpoint, lines.append)
    assert [line[:9] for line in lines if line.startswith("Epoch")] == ["Epoch 5/6", "Epoch 6/6"]
    assert all(np.array_equal(array, resumed.arrays[name]) for name, array in point_model.arrays.items())


def test_a_damaged_checkpoint_is_named(posts, recipe, tmp_path):
    (tmp_path / "run").write_bytes(b"not a checkpoint")
    with pytest.raises(InputError, match="damaged"):
        train_encoder(posts, recipe, tmp_path / "run")


def test_regions_alone_train_a_distribution(posts, recipe):
    regional = [Post(post.text, post.region) for post in posts]
    assert (
        Locator(train_encoder(regional, replace(recipe, pooling="mean")))("sole bedda oggi", always=True).region
        == "Sicilia"
    )
    with pytest.raises(InputError, match="--predict places"):
        train_encoder(regional, replace(recipe, predict="point"))


def test_posts_from_one_spot_give_that_spot(posts, recipe):
    model = train_encoder([post for post in posts if post.region == "Lazio"], replace(recipe, epochs=1))
    assert Locator(model)("neh").latitude == 41.89


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"encoder": "./no-such-folder"}, "is not a folder"),
        ({"encoder": "/no/such/folder"}, "is not a folder"),
        ({"max_tokens": 600}, "at most 510 tokens"),
        ({"layers": 3}, "only 2 layers"),
        ({"epochs": 0}, "--epochs cannot be 0"),
        ({"learning_rate": float("nan")}, "--learning-rate"),
        ({"learning_rate": 1e30}, "diverged"),
        ({"head": (0,)}, "--head"),
        ({"activation": "tanh"}, "identity, sigmoid or relu"),
    ],
)
def test_bad_settings(settings, message, posts, recipe):
    with pytest.raises(InputError, match=message):
        train_encoder(posts, replace(recipe, **settings))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: (folder / "config.json").unlink(), "Cannot load"),
        (lambda folder: (folder / "model.safetensors").unlink(), "Cannot load"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut short"), "Cannot load"),
        (lambda folder: (folder / "vocab.txt").unlink(), "no tokenizer"),
        (lambda folder: (folder / "config.json").write_text('{"model_type": "gpt2"}'), "BERT's kind"),
        (lambda folder: safetensors.numpy.save_file({"x": np.ones(1)}, folder / "model.safetensors"), "no weights"),
    ],
)
def test_bad_encoder_folders(spoil, message, recipe, tmp_path):
    spoil(shutil.copytree(recipe.encoder, tmp_path / "encoder"))
    with pytest.raises(InputError, match=message):
        pretrained_network(Recipe(str(tmp_path / "encoder")), 2)


@pytest.mark.parametrize("count", [0, 1, 5])
def test_too_little_data(count, recipe):
    with pytest.raises(InputError, match=r"more posts|same text"):
        train_encoder([Post("daje", "Lazio", 41.9, 12.5)] * count, recipe)


def test_a_model_of_an_unknown_architecture_is_refused(point_model):
    config = point_model.tables["config"] | {"model_type": "own-code", "auto_map": {"AutoModel": "code.Model"}}
    with pytest.raises(ModelError, match="cannot rebuild"):
        Locator(replace(point_model, tables=point_model.tables | {"config": config}))
