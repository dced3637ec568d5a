"""The user's own models and lexicon, which a saved spaCy pipeline carries so that it needs no other file."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from parlata.errors import InputError
from parlata.storage import ARRAYS, CARD, MANIFEST, TABLES, load_model, model_files

PARTS = ("model", "parser", "lexicon")
_KINDS = {"model": "tagger", "parser": "parser"}
_NAMES = ["lexicon", *(f"{part}/{name}" for part in _KINDS for name in (MANIFEST, TABLES, ARRAYS, CARD))]


def read_files(paths: Mapping[str, Path]) -> dict[str, bytes]:
    """The content of each part that has a path, by its name in a saved pipeline."""
    files = {
        f"{part}/{name}": content
        for part, kind in _KINDS.items()
        if part in paths
        for name, content in model_files(load_model(paths[part], kind)).items()
    }
    try:
        return files | ({"lexicon": paths["lexicon"].read_bytes()} if "lexicon" in paths else {})
    except OSError as error:
        raise InputError(f"Cannot read the lexicon {paths['lexicon']} ({error.strerror}): check its name") from error


def without(files: Mapping[str, bytes], parts: Iterable[str]) -> dict[str, bytes]:
    excluded = set(parts)
    return {name: content for name, content in files.items() if name.partition("/")[0] not in excluded}


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Only known names are written, since the rest could lead out of the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in files.keys() & _NAMES:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(files[name])
