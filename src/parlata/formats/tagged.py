"""Writing a tagged batch as CoNLL-U, JSON Lines, TSV or a table to read.

CoNLL-U and TSV are put together by columns, from pieces that are made once for each distinct word.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import orjson

from parlata.lexicon.reading import Reading
from parlata.ranges import flatten
from parlata.tagging.batch import TokenTable, objects
from parlata.tagging.document import Document, documents
from parlata.text.tokens import JOINED

_TSV_COLUMNS = "file row id sentence word form lemma upos xpos feats start end confidence standard"
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_SPACES = objects(["", " "])
_NO_SPACE = b"\tSpaceAfter=No|TokenRange=%d"
_NO_TREE, _TREE = "\t_\t_\t", "\t\r\t"  # the second holds the place of a head and a relation, and no cell can spell it
_TSV_ENDINGS = objects([b"\tFalse", b"\tTrue"])


class Source(NamedTuple):
    """Where a text is from."""

    file: str
    row: int  # a table row's number, or the line where a piece of text starts
    offset: int = 0  # added to the text's offsets
    id: str | None = None  # the row's own id


def header(format: str, explain: bool = False, origin: bool = False, parse: bool = False) -> str:
    names = _TSV_COLUMNS.split() + ["reason", "readings"] * explain + ["origin"] * origin + ["nonstandard", "norm"]
    names += ["head", "deprel"] * parse
    return "\t".join(names) + "\n" if format == "tsv" else ""


def render(batch: TokenTable, sources: Sequence[Source], format: str) -> bytes:
    """Write a batch, given the source of each of its texts."""
    return _RENDERERS[format](batch, sources) if len(batch.tokens["form"]) else b""


def describe(reading: Reading) -> str:
    """Return a reading's lemmas and tags on one line."""
    return " + ".join([f"{lemma} {upos} {feats}".strip(" ") for _, lemma, upos, _, feats in reading.words])


def escaped(text: str) -> str:
    """Keep a name on one line and in one cell, and a text from driving the terminal."""
    return text if text.isprintable() else _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text)


def _listed(readings: list[tuple[Reading, float]]) -> list[str]:
    return [f"{share:.3f} {describe(reading)} [{reading.tag}, {reading.step}]" for reading, share in readings]


def extra_misc(batch: TokenTable) -> dict[int, list[str]]:
    """Return the MISC attributes that explanations, multiwords and origins add to tokens."""
    fields: dict[int, dict[str, str]] = {}
    for token, note in batch.marked("note").items():
        fields[token] = {"MWE": note.multiword, "MWEPOS": note.multiword_upos} if note.multiword else {}
        if note.reason:
            readings, confidence = "; ".join(_listed(note.readings)), batch.tokens["confidence"].item(token)
            fields[token] |= {"Confidence": str(confidence), "Reason": note.reason}
            fields[token]["Readings"] = readings.replace("|", ",")
    for token, origin in batch.marked("origin").items():
        fields.setdefault(token, {})["Origin"] = origin
    return {token: list(map(_attribute, own, own.values())) for token, own in fields.items()}


def _attribute(name: str, text: str) -> str:
    return name + "=" + text.replace("\\", r"\\").replace("|", r"\p")


def _encoded(texts: Iterable[str]) -> np.ndarray:
    return objects(map(str.encode, texts))


def _written(numbers: np.ndarray) -> np.ndarray:
    """Writing numbers all at once is quicker than one by one."""
    return objects(orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].split(b","))


def _spans(batch: TokenTable, sources: Sequence[Source]) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.array([source.offset for source in sources])[batch.tokens["text"]]
    return batch.tokens["start"] + offsets, batch.tokens["end"] + offsets


def _sentence_texts(batch: TokenTable) -> list[str]:
    """Each sentence as its tokens spell it."""
    tokens = batch.tokens
    pieces = [""] * (2 * len(tokens["form"]))
    pieces[::2], pieces[1::2] = tokens["form"].tolist(), _SPACES.take(tokens["gap"], mode="clip").tolist()
    return ["".join(pieces[first : stop - 1]) for first, stop in pairwise((2 * batch.sentence_bounds).tolist())]


def _joined(*columns: np.ndarray | bytes) -> bytes:
    """Join columns of bytes row by row. The first is an array, and plain bytes stand in every row."""
    pieces = [b""] * (len(columns) * len(columns[0]))
    for number, column in enumerate(columns):
        pieces[number :: len(columns)] = [column] * len(columns[0]) if isinstance(column, bytes) else column.tolist()
    return b"".join(pieces)


@lru_cache(1)
def _file_names(file: str) -> tuple[str, str]:
    return escaped(file), "_".join(escaped(file).replace("/", ":").split())


def _conllu(batch: TokenTable, sources: Sequence[Source]) -> bytes:
    """The lines make one template, in which % fills in all the numbers at once."""
    tokens, firsts, sizes = batch.tokens, batch.sentence_bounds[:-1], np.diff(batch.word_bounds)
    starts, ends = _spans(batch, sources)
    forms = np.empty(len(batch.readings), object)
    forms[tokens["reading"][sizes > 1]] = tokens["form"][sizes > 1]
    template = partial(_template, _TREE if batch.trees else _NO_TREE)
    templates = _encoded(map(template, batch.readings, batch.kinds, forms.tolist()))[tokens["reading"]]
    joined = np.flatnonzero(tokens["gap"] == JOINED)
    templates[joined] = objects([own.replace(b"\tTokenRange=%d", _NO_SPACE) for own in templates[joined].tolist()])
    for token, added in extra_misc(batch).items():
        templates[token] = templates[token].replace(b"%d:%d", b"%d:%d|" + _literal("|".join(added)).encode(), 1)
    places = zip(tokens["text"][firsts].tolist(), starts[firsts].tolist(), _sentence_texts(batch), strict=True)
    comments = _encoded([_literal(_comments(sources[number], start, text)) for number, start, text in places])
    templates[firsts] = comments + templates[firsts]

    # A whole token takes its id and its span. A split one takes its first and last ids, its span, and each id.
    ids = batch.word_bounds[:-1] + 1 - batch.word_bounds[firsts].repeat(np.diff(batch.sentence_bounds))
    is_split = sizes > 1
    counts = 3 + is_split * (sizes + 1)
    at, numbers = flatten(ids - 4, counts)
    numbers[at + 1] = ids + sizes - 1
    numbers[at], numbers[at + 1 + is_split], numbers[at + 2 + is_split] = ids, starts, ends
    lines = templates.tolist()
    lines[0] = lines[0][1:]  # a blank line follows each sentence
    text = b"".join([*lines, b"\n"]) % tuple(numbers.tolist())
    if not batch.trees:
        return text
    *parts, rest = text.split(_TREE.encode())
    return _joined(objects(parts), *_tree_cells(batch), b"\t") + rest


def _tree_cells(batch: TokenTable) -> list[np.ndarray | bytes]:
    """The columns of the heads and relations, each after a tab."""
    return [b"\t", _written(batch.trees["head"]), b"\t", _encoded(batch.trees["deprel"])] if batch.trees else []


def _comments(source: Source, start: int, text: str) -> str:
    (file, name), row_id = _file_names(source.file), f"# id = {escaped(source.id)}\n" if source.id else ""
    return (
        f"\n# sent_id = {name}:{source.row}:{start}\n# file = {file}\n# row = {source.row}\n{row_id}# text = {text}\n"
    )


def _template(tree: str, reading: Reading, kind: str, token: str | None) -> str:
    """The lines of a reading, with %d for each number. `token` is the form of one that is split."""
    misc = f"TokenRange=%d:%d|Standard=No|Nonstandard={kind.title()}" if kind else "TokenRange=%d:%d"
    if token is None and reading.norms:
        misc = "|".join([misc, *map(_literal, norm_misc(reading, 0))])
    lines = "" if token is None else f"%d-%d\t{_literal(token)}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n"
    ending = misc if token is None else "_"  # the words of a split token have their standard forms
    for form, lemma, upos, xpos, feats in reading.words:
        cells = f"{form}\t{lemma}\t{upos}\t{xpos}\t{feats or '_'}"
        lines += f"%d\t{_literal(cells) if '%' in cells else cells}{tree}_\t{ending}\n"
    return lines


def norm_misc(reading: Reading, word: int) -> list[str]:
    """The MISC attribute for a word whose standard form differs."""
    differs = reading.norms and reading.norms[word] != reading.words[word].form
    return [_attribute("Norm", reading.norms[word])] if differs else []


def _literal(text: str) -> str:
    return text.replace("%", "%%")


def _jsonl(batch: TokenTable, sources: Sequence[Source]) -> bytes:
    """One line for each sentence."""
    return b"".join(
        orjson.dumps({"file": file, "row": row, "id": row_id} | sentence, option=orjson.OPT_APPEND_NEWLINE)
        for document, (file, row, offset, row_id) in zip(documents(batch), sources, strict=True)
        for sentence in document.to_dict(offset)["sentences"]
    )


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if '"' in cell else cell


def _tsv(batch: TokenTable, sources: Sequence[Source]) -> bytes:
    """One line for each word, quoted as spreadsheets and dataframe libraries expect."""
    tokens, words, firsts = batch.tokens, batch.words, batch.sentence_bounds[:-1]
    starts, ends = _spans(batch, sources)
    places = _encoded(
        f"{_quoted(escaped(file))}\t{row}\t{_quoted(escaped(own or ''))}\t" for file, row, _, own in sources
    )
    sentences = places[tokens["text"][firsts]] + _written(starts[firsts]) + objects([b"\t"])
    rows = (f"\t{form}\t{lemma}\t{upos}\t{xpos}\t{feats or '_'}\t" for form, lemma, upos, xpos, feats in batch.entries)
    cells = _encoded("\t".join(map(_quoted, row.split("\t"))) if '"' in row else row for row in rows)
    endings = _TSV_ENDINGS[batch.standard.view(np.uint8)]
    for token, note in batch.marked("note").items():
        if note.reason:
            endings[token] += f"\t{_quoted(note.reason)}\t{_quoted('; '.join(_listed(note.readings)))}".encode()
    if "origin" in tokens:
        endings += _encoded("\t" + _quoted(origin or "") for origin in tokens["origin"].tolist())
    starts, ends, confidences = (_written(column[words["token"]]) for column in (starts, ends, tokens["confidence"]))
    head = sentences[words["sentence"]], _written(words["id"]), cells[words["entry"]]
    kinds = (kind for kind, reading in zip(batch.kinds, batch.readings, strict=True) for _ in reading.words)
    norms = _encoded(f"\t{kind}\t{_quoted(norm)}" for kind, norm in zip(kinds, batch.norms, strict=True))
    tail = endings[words["token"]], norms[words["entry"]], *_tree_cells(batch), b"\n"
    return _joined(*head, starts, b"\t", ends, b"\t", confidences, *tail)


def _table(batch: TokenTable, sources: Sequence[Source]) -> bytes:
    lines = (line for document in documents(batch) for line in _lines(document))
    return "".join(f"{escaped(line)}\n" for line in lines).encode()


def _lines(document: Document) -> Iterator[str]:
    tokens = zip(document.tokens, document.column("note"), document.column("origin"), strict=True)
    for sentence in document.sentences:
        has_norms, parsed = any(word.norm != word.form for word in sentence.words), bool(document.batch.trees)
        names = ("id", "form", "head", "deprel") if parsed else ("form",)
        rows = [(*names, "lemma", "upos", "xpos", "conf.", "feats", "norm" * has_norms)]
        below: dict[int, list[str]] = {}
        for _, (token, note, origin) in zip(sentence.tokens, tokens, strict=False):
            remarks = [] if token.words[0].standard else [token.words[0].nonstandard]
            remarks += [f"from {origin}"] if origin else []
            remarks += [f"{note.multiword}: {note.multiword_upos}"] if token.multiword else []
            remark = f"({', '.join(remarks)})" if remarks else ""
            rows += [
                (
                    *(str(getattr(w, name)) for name in names),
                    w.lemma,
                    w.upos,
                    w.xpos,
                    f"{w.confidence:.2f}",
                    w.feats,
                    f"{w.norm * (w.norm != w.form)} {remark}".strip(),
                )
                for w in token.words
            ]
            if token.reason:
                below[len(rows) - 1] = [f"why: {token.reason}", *_listed(token.readings)]
        widths = [min(30, max(map(len, column))) for column in zip(*rows, strict=True)]
        widths[-2] = max(len(row[-2]) for row in rows if row[-1] or row is rows[0])
        yield " ".join(sentence.text.split())
        for number, row in enumerate(rows):
            yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
            yield from ("      " + line for line in below.get(number, ()))
        yield ""


_RENDERERS = {"conllu": _conllu, "jsonl": _jsonl, "tsv": _tsv, "table": _table}
