"""Tables of words from the formats that hold sentence after sentence: CoNLL-U, vertical and JSON Lines."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from parlata.errors import InputError
from parlata.formats import conllu
from parlata.formats.cells import to_text
from parlata.formats.columns import Row
from parlata.formats.readers.table import Table
from parlata.running.passages import Sentences

_FIELDS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "norm", "token")
_NUMBERS = ("word", "start", "end")
_NORM = re.compile(r"(?:^|\|)Norm=([^|]*)")


def is_tagged(sentences: Sentences) -> bool:
    """Whether each sentence's last word has its part of speech."""
    lasts = (block.lines[-1].split("\t") for block in sentences.blocks)
    return all(cells[conllu.UPOS] != "_" for cells in lasts if len(cells) > conllu.UPOS and cells[0].isdecimal())


def conllu_table(sentences: Sentences) -> pa.Table:
    """The offsets are made up, and tell only which tokens touch."""
    words, places, sizes, start = list[tuple[Any, ...]](), [], [], 0
    for block, source in zip(sentences.blocks, sentences.sources, strict=True):
        first = len(words)
        for token in conllu.parse(block, sentences.name):
            for number, form, lemma, upos, xpos, feats, _, relation, _, misc in token.words:
                norm = found[1] if "Norm=" in misc and (found := _NORM.search(misc)) else form
                words.append(
                    (form, lemma, upos, xpos, feats, relation, norm, token.cells[1], int(number), start, start + 1)
                )
            start += 1 + token.space_after
        place = {"file": source.file, "row": source.row, "id": source.id, **source.fields}
        if to_text(place.get("source_row")).isdecimal():  # as `parlata tag` says where a sentence is from
            own = {name: place.pop(f"source_{name}", None) for name in ("file", "row", "id")}
            place |= own | {"file": own["file"] or source.file}
        places.append(place)
        sizes.append(len(words) - first)
    return _table(words, places, sizes)


def is_json_sentences(table: Table) -> bool:
    return {"file", "row", "text", "start", "words"} <= table.samples.keys()


def json_table(sentences: Sequence[Row], name: str) -> pa.Table:
    try:
        words = [
            (
                *map(word.get, _FIELDS[:-2]),
                word.get("norm", word["form"]),
                sentence["text"][word["start"] - sentence["start"] : word["end"] - sentence["start"]],
                *(word["id"], word["start"], word["end"]),
            )
            for sentence in sentences
            for word in sentence["words"]
        ]
        places = [{key: own[key] for key in ("file", "row", "id")} | own.get("metadata", {}) for own in sentences]
        return _table(words, places, [len(sentence["words"]) for sentence in sentences])
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{name} has a sentence that lacks or garbles {error}: tag its texts again") from error


def _table(words: Sequence[tuple[Any, ...]], places: Sequence[Mapping[str, Any]], sizes: Sequence[int]) -> pa.Table:
    """`places` and `sizes` have one for each sentence."""
    names, owners = (*_FIELDS, *_NUMBERS), np.arange(len(sizes)).repeat(sizes)
    cells = zip(names, list(zip(*words, strict=True)) or [()] * len(names), strict=True)
    columns = {name: pa.array(own, pa.int64() if name in _NUMBERS else pa.string()) for name, own in cells}
    for name in dict.fromkeys(["file", "row", "id", *(name for place in places for name in place)]):
        columns[name] = pa.array([to_text(place.get(name)) for place in places], pa.string()).take(owners)
    return pa.table(columns)
