"""Model folders: a JSON manifest, JSON tables and safetensors arrays. Loading one runs no code."""

import json
import shutil
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import starmap
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import safetensors.numpy

from parlata.errors import InputError, ModelError
from parlata.staging import contents, partial_name

FORMAT_VERSION = 2
BUNDLED = Path(__file__).parent / "models"
MANIFEST, TABLES, ARRAYS, CARD = "model.json", "tables.json", "arrays.safetensors", "README.md"
_PLANES = " as bytes of "


@dataclass
class Model:
    """What a model folder holds."""

    kind: str  # such as tagger, parser or locator
    engine: str
    tables: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    sources: list[dict[str, str]] = field(default_factory=list)  # each has a name and a licence
    scores: Mapping[str, Any] = field(default_factory=dict)
    recipe: Mapping[str, Any] = field(default_factory=dict)  # the settings and the data that it was trained with
    format: int = FORMAT_VERSION  # whoever reads an older one upgrades it


def load_model(folder: str | PathLike[str], kind: str) -> Model:
    """Read a model folder of the given kind, checking that every file is whole."""
    folder = Path(folder)
    if not (folder / MANIFEST).is_file():
        cause = f"has no {MANIFEST}" if folder.is_dir() else "is not a folder"
        raise ModelError(f"{folder} {cause}: name a folder that 'parlata train {kind}' wrote")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT_VERSION:
            raise ModelError(
                f"{folder} has model format {manifest['format']}, newer than this Parlata's {FORMAT_VERSION}: "
                "upgrade Parlata"
            )
        if manifest["kind"] != kind:
            raise ModelError(f"{folder} holds a {manifest['kind']}: name a {kind}'s folder instead")
        tables, arrays = (_checked(folder / name, manifest["crc32"][name]) for name in (TABLES, ARRAYS))
        return Model(
            kind,
            manifest["engine"],
            orjson.loads(tables),
            dict(starmap(_from_planes, safetensors.numpy.load(arrays).items())),
            manifest["sources"],
            manifest["scores"],
            manifest.get("recipe", {}),
            manifest["format"],
        )
    except (OSError, ValueError, LookupError, TypeError, safetensors.SafetensorError) as error:
        raise ModelError(f"The model in {folder} is damaged ({error}): copy or train it again") from error


def _checked(path: Path, checksum: int) -> bytes:
    content = path.read_bytes()
    if zlib.crc32(content) != checksum:
        raise ValueError(f"{path.name} is truncated or altered")
    return content


def _to_planes(name: str, array: np.ndarray) -> tuple[str, np.ndarray]:
    """A list of 32-bit integers is saved as a row for each of their bytes, which compresses far better in a wheel."""
    if array.ndim == 1 and array.dtype in (np.int32, np.uint32):
        name, array = f"{name}{_PLANES}{array.dtype.str}", array[:, None].copy().view(np.uint8).T
    return name, np.ascontiguousarray(array)


def _from_planes(name: str, array: np.ndarray) -> tuple[str, np.ndarray]:
    name, _, kind = name.partition(_PLANES)
    return name, np.stack(list(array), 1).view(kind).ravel() if kind else array


def check_destination(folder: str | PathLike[str]) -> None:
    """Refuse a destination where saving would replace anything but a model. Call it before a long training."""
    folder = Path(folder)
    if folder.is_file():
        raise InputError(f"{folder} is a file: name a folder for the model")
    names = contents(folder)
    if names and (MANIFEST not in names or names - {MANIFEST, TABLES, ARRAYS, CARD}):
        raise InputError(f"{folder} holds files that are not a model's: name a new or empty folder")


def model_files(model: Model) -> dict[str, bytes]:
    """The content of a model's folder, with a model card."""
    files = {
        TABLES: json.dumps(model.tables, ensure_ascii=False, separators=(",", ":")).encode(),
        ARRAYS: safetensors.numpy.save(dict(starmap(_to_planes, model.arrays.items()))),
    }
    manifest = {
        "format": model.format,
        "kind": model.kind,
        "engine": model.engine,
        "sources": model.sources,
        "scores": model.scores,
        "recipe": model.recipe,
        "crc32": {name: zlib.crc32(content) for name, content in files.items()},
    }
    files[MANIFEST] = json.dumps(manifest, ensure_ascii=False, indent=1).encode() + b"\n"
    files[CARD] = _card(model).encode()
    return files


def save_model(model: Model, folder: str | PathLike[str]) -> None:
    """Write a model folder whole or not at all."""
    folder = Path(folder).resolve()
    check_destination(folder)
    files = model_files(model)
    staging = partial_name(folder)
    replaced = staging.with_suffix(".old")
    try:
        staging.mkdir(parents=True)
        for name, content in files.items():
            (staging / name).write_bytes(content)
        if folder.exists():  # even an empty one, which Windows does not rename onto
            folder.rename(replaced)
        staging.rename(folder)
    finally:
        if replaced.exists() and not folder.exists():
            replaced.rename(folder)
        for leftover in (staging, replaced):
            shutil.rmtree(leftover, ignore_errors=True)


def _card(model: Model) -> str:
    lines = [f"# Parlata {model.kind}: `{model.engine}`", "", "## Data", ""]
    lines += ["The model's arrays and tables carry the terms of the data that they were learnt from.", ""]
    lines += ["| Source | Licence |", "|---|---|"]
    lines += [f"| {source['name']} | {source['licence']} |" for source in model.sources]
    if model.scores:
        lines += ["", "## Scores", "", "| Data | Measure | Value |", "|---|---|---|"]
        lines += [
            f"| {data} | {measure} | {value} |"
            for data, scores in model.scores.items()
            for measure, value in scores.items()
        ]
    return "\n".join(lines) + "\n"
