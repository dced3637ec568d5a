"""What is staged takes its place also under Windows's rules for renaming."""

import os
from pathlib import Path

import pytest

from parlata.running.cluster import ray_folder
from parlata.staging import write_whole
from parlata.storage import Model, load_model, save_model


@pytest.fixture(autouse=True)
def windows_renames(monkeypatch):
    """There, `rename` refuses any name that is taken, and `replace` refuses a folder's."""

    def strict(move, is_taken):
        def checked(source, target):
            if is_taken(target):
                raise FileExistsError(target)
            move(source, target)

        return checked

    monkeypatch.setattr(os, "rename", strict(os.rename, os.path.exists))
    monkeypatch.setattr(os, "replace", strict(os.replace, os.path.isdir))


def test_a_model_replaces_an_empty_folder_or_another_model(tmp_path):
    (folder := tmp_path / "model").mkdir()
    for engine in ("vest", "network"):
        save_model(Model("tagger", engine), folder)
        assert load_model(folder, "tagger").engine == engine
    assert list(tmp_path.iterdir()) == [folder]


def test_the_workers_files_replace_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("parlata.running.cluster._run", lambda _, tasks, *__: [t.destination.touch() for t in tasks])
    (folder := tmp_path / "out").mkdir()
    ray_folder(None, [Path("posts.txt")], folder, ".jsonl", 1, lambda _: None)
    assert sorted(tmp_path.rglob("*")) == [folder, folder / "000000-posts.jsonl"]


def test_a_file_replaces_a_file(tmp_path):
    for content in (b"old", b"new"):
        write_whole(tmp_path / "file", content)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]
