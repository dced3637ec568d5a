import json

import numpy as np
import pytest

from parlata import InputError, ModelError
from parlata.storage import ARRAYS, MANIFEST, TABLES, Model, load_model, save_model


@pytest.fixture
def folder(tmp_path):
    model = Model(
        "tagger", "vest", {"città": [1]}, {"a": np.arange(6).reshape(2, 3).T}, [{"name": "A", "licence": "B"}]
    )
    save_model(model, tmp_path / "model")
    return tmp_path / "model"


def test_a_model_comes_back_whole(folder):
    model = load_model(folder, "tagger")
    assert (model.engine, model.tables, model.arrays["a"].tolist()) == (
        "vest",
        {"città": [1]},
        [[0, 3], [1, 4], [2, 5]],
    )


@pytest.mark.parametrize("name", [MANIFEST, TABLES, ARRAYS])
def test_a_truncated_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-3])
    with pytest.raises(ModelError, match="damaged"):
        load_model(folder, "tagger")


def test_a_newer_format_and_another_kind_are_named(folder):
    with pytest.raises(ModelError, match="holds a tagger"):
        load_model(folder, "locator")
    (folder / MANIFEST).write_text(json.dumps({"format": 99}))
    with pytest.raises(ModelError, match="upgrade Parlata"):
        load_model(folder, "tagger")


def test_a_failed_save_leaves_the_old_model(folder, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("pathlib.Path.write_bytes", full)
    with pytest.raises(OSError, match="No space"):
        save_model(Model("tagger", "network"), folder)
    assert load_model(folder, "tagger").engine == "vest"
    assert list(folder.parent.iterdir()) == [folder]


def test_saving_never_replaces_other_files(folder):
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not a model's"):
        save_model(Model("tagger", "network"), folder)
    assert (folder / "notes.txt").read_text() == "mine"


def test_a_file_managers_litter_does_not_protect_a_model(folder):
    (folder / ".DS_Store").touch()
    save_model(Model("tagger", "network"), folder)
    assert load_model(folder, "tagger").engine == "network"


@pytest.mark.parametrize("values", [[], [7], [0, 2**31 - 1, 258]])
@pytest.mark.parametrize("kind", [np.int32, np.uint32])
def test_lists_of_integers_come_back_from_their_bytes(values, kind, tmp_path):
    save_model(Model("tagger", "vest", arrays={"list": np.array(values, kind)}), tmp_path / "model")
    [(name, array)] = load_model(tmp_path / "model", "tagger").arrays.items()
    assert (name, array.dtype, array.tolist()) == ("list", kind, values)
