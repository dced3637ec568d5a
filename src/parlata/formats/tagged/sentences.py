"""The formats in which each sentence says where it is from: CoNLL-U and JSON Lines."""

from collections.abc import Sequence
from functools import lru_cache

from parlata.formats.cells import escaped, to_json, to_text
from parlata.formats.tagged.source import Source
from parlata.tagging.batch import TokenTable
from parlata.tagging.conllu import Heading, as_id, write_conllu
from parlata.tagging.document import documents


def write_sourced_conllu(batch: TokenTable, sources: Sequence[Source]) -> bytes:
    return write_conllu(batch, list(map(_heading, sources)))


def _heading(source: Source) -> Heading:
    file, name = _file_names(source.file)
    comments = f"# file = {file}\n# row = {source.row}\n" + (f"# id = {escaped(source.id)}\n" if source.id else "")
    for key, value in source.fields.items():
        if text := escaped(to_text(value)).strip():
            comments += f"# {_comment_name(key)} = {text}\n"
    newdoc = f"# newdoc id = {name}:{source.row}\n" if source.opens else ""
    return Heading(newdoc, f"{name}:{source.row}:", comments, source.offset)


@lru_cache(1)
def _file_names(file: str) -> tuple[str, str]:
    return escaped(file), as_id(escaped(file))


@lru_cache(256)
def _comment_name(key: str) -> str:
    return escaped(key).replace("=", "_").strip() or "_"


def write_jsonl(batch: TokenTable, sources: Sequence[Source]) -> bytes:
    return b"".join(
        to_json({"file": source.file, "row": source.row, "id": source.id, **sentence, "metadata": source.fields})
        + b"\n"
        for document, source in zip(documents(batch), sources, strict=True)
        for sentence in document.to_dict(source.offset)["sentences"]
    )
