import hashlib

import pytest

from parlata import InputError
from parlata.training.tagger.manifest import Manifest

HELD = "Oggi nevica forte sulle colline che stanno intorno al paese"
FILES = {
    "test.txt": "".join(f"{word} X\n" for word in HELD.split()),
    "train.txt": "".join(f"{word} X\n" for word in HELD.upper().split()) + "\nPiove VERB\n",
    "tweets.txt": "_____1_____\nRT X\n@tizio X\nOgginevica X\nforte X\nsulle X\ncolline X\nche X\n"
    "_____2_____\nmio\tADJ\nzio\tNOUN\nè\tVERB\n",
    "plain.txt": f"Dicono che {HELD.lower()}, ma non è vero.\nDomani esce il sole.\n",
}
KINDS = {
    "test.txt": 'kind = "treebank"\nsplit = "test"',
    "train.txt": 'kind = "treebank"\nweight = 2',
    "tweets.txt": 'kind = "postwita"\nposts = true',
    "plain.txt": 'kind = "text"\nengines = ["network"]',
}


@pytest.fixture
def manifest(tmp_path):
    entries = ["[recipes.full]\nepochs = 3\nbatch = 9\n[recipes.small]\nepochs = 1"]
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content.encode())
        checksum = hashlib.sha256(content.encode()).hexdigest()
        entries.append(f'[corpora.{name[:-4]}]\npath = "{name}"\nsha256 = "{checksum}"\n{KINDS[name]}')
    (tmp_path / "manifest.toml").write_text("\n".join(entries))
    return Manifest(tmp_path / "manifest.toml", tmp_path)


def test_nothing_that_resembles_the_test_set_is_learnt_from(manifest):
    train, tweets, plain = manifest.corpora("network")
    assert ([sentence.text for sentence in train.treebank.sentences], train.weight) == (["Piove"], 2)
    (tweet,) = tweets.treebank.sentences
    assert [token.words[0].upos for token in tweet.tokens] == ["", "NOUN", ""]
    assert plain.text == ["Domani esce il sole."]
    assert [corpus.name for corpus in manifest.corpora("vest")] == ["train", "tweets"]


def test_a_changed_or_missing_corpus_is_named(manifest, tmp_path):
    (tmp_path / "plain.txt").write_text("Un altro testo.")
    with pytest.raises(InputError, match=r"plain\.txt has the checksum"):
        manifest.corpora("network")
    (tmp_path / "train.txt").unlink()
    with pytest.raises(InputError, match=r"train\.txt is missing"):
        manifest.corpora("vest")


def test_a_recipe_changes_only_what_it_names(manifest):
    assert (manifest.recipe("small").epochs, manifest.recipe("small").batch) == (1, 9)
    with pytest.raises(InputError, match="full or small"):
        manifest.recipe("tiny")
