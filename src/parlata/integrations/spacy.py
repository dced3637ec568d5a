"""The `parlata` component for spaCy, which finds it through an entry point.

spaCy imports this module for every pipeline, so the tagger is imported only when it is used.
Annotations are not postponed, since older releases of spaCy cannot then check the factory's arguments.
"""

import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token
from spacy.training import Example
from spacy.util import registry

from parlata.batching import gather
from parlata.integrations.spacy_files import PARTS, read_files, without, write_files
from parlata.lexicon.norms import written
from parlata.lexicon.reading import Entry
from parlata.storage import load_model

if TYPE_CHECKING:
    from parlata.tagging.document import Document
    from parlata.tagging.tagger import Tagger

_DEPENDENT = {"ADP", "DET", "PRON", "PUNCT", "SYM"}
_BATCH_TOKENS = 25_000


@Language.factory(
    "parlata",
    assigns=[
        "token.pos",
        "token.tag",
        "token.lemma",
        "token.morph",
        "token.norm",
        "token.is_sent_start",
        "token._.words",
    ],
)
def make_component(
    nlp: Language,
    name: str,
    engine: str = "network",
    tagset: str = "ud",
    lines: bool = False,
    model: str | None = None,
    lexicon: str | None = None,
    parse: bool = False,
    parser: str | None = None,
) -> "Component":
    _add_extensions()
    paths = {part: Path(path) for part, path in zip(PARTS, (model, parser, lexicon), strict=True) if path}
    component = Component(name, engine, tagset, lines, parse, paths)
    component.set_error_handler(nlp.default_error_handler)
    return component


def _add_extensions() -> None:
    Token.set_extension("parlata_words", default=None, force=True)
    if not Token.has_extension("words"):
        Token.set_extension("words", getter=token_words)
    elif token_words not in Token.get_extension("words"):
        warnings.warn(f"token._.words is another package's: for Parlata's, call {__name__}.token_words", stacklevel=1)


def token_words(token: Token) -> list[Entry]:
    """A token's syntactic words. They are stored only where there is not exactly one."""
    if (stored := token._.parlata_words) is not None:
        return [Entry(*word) for word in stored]
    return [Entry(token.text, token.lemma_, token.pos_, token.tag_, str(token.morph))]


class Component(Pipe):
    """Tags a Doc's text, and gives the result to the tokens that spaCy made."""

    def __init__(self, name: str, engine: str, tagset: str, lines: bool, parse: bool, paths: dict[str, Path]) -> None:
        self.name, self.engine, self.tagset, self.lines, self.parse = name, engine, tagset, lines, parse
        self._paths = paths  # of the user's own model, parser and lexicon
        self._files: dict[str, bytes] | None = None  # their content, if it came as bytes
        self._tagger: Tagger | None = None

    @property
    def tagger(self) -> "Tagger":
        """Loaded on first use, since spaCy builds a component before it says where its saved files are."""
        self._tagger = self._tagger or self._load()
        return self._tagger

    def _load(self) -> "Tagger":
        from parlata.tagging.tagger import Tagger

        model, parser, lexicon = map(self._paths.get, PARTS)
        engine = load_model(model, "tagger") if model else self.engine
        return Tagger(engine, self.tagset, lexicon, parse=parser or self.parse)

    def __call__(self, doc: Doc) -> Doc:
        return _annotate(doc, self.tagger(doc.text, self.lines))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """Batches are sized by their tokens. One that fails is done again Doc by Doc, for the error handler."""
        for docs in filter(None, gather(stream, len, _BATCH_TOKENS)):
            done: Iterable[Doc]
            try:
                done = list(map(_annotate, docs, self.tagger.pipe([doc.text for doc in docs], self.lines)))
            except Exception:
                done = super().pipe(docs)
            yield from done

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """What spaCy's own components report for the same attributes."""
        examples = list(examples)
        scores: dict[str, Any] = {}
        for name in ("tagger", "morphologizer", "lemmatizer", "parser" if self.tagger.parses else "senter"):
            scores |= registry.get("scorers", f"spacy.{name}_scorer.v1")()(examples, **options)
        return scores

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_files(self._own_files(exclude), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        folder = Path(path).resolve()
        saved = {part: folder / part for part in {*PARTS} - {*exclude}}
        self._paths |= {part: file for part, file in saved.items() if file.exists()}
        self._files = self._tagger = None
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._own_files(exclude))

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory() as folder:
            write_files(without(srsly.msgpack_loads(content), exclude), Path(folder))
            self.from_disk(folder)
            self._files, self._tagger = read_files(self._paths), self._load()
        return self

    def _own_files(self, exclude: Iterable[str]) -> dict[str, bytes]:
        return without(read_files(self._paths) if self._files is None else self._files, exclude)


def _annotate(doc: Doc, document: "Document") -> Doc:
    if not len(doc):
        return doc
    if not Token.has_extension("parlata_words"):  # the pipeline was unpickled in a new process
        _add_extensions()
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).T.tolist()
    heads = []
    aligned, norms, owners = _align(doc, document, starts, lengths)
    for index, words in enumerate(aligned):
        if len(words) == 1:
            heads.append(words[0])
        else:
            doc[index]._.parlata_words = [list(word) for word in words]
            heads.append(_head(words) if words else _filler(doc[index]))
    strings = doc.vocab.strings
    values = [
        strings.add(value) for _, lemma, upos, xpos, feats in heads for value in (lemma, upos, xpos, feats or "_")
    ]
    _set(doc, ["LEMMA", "POS", "TAG", "MORPH"], values)
    for index, norm in norms.items():
        doc[index].norm_ = norm
    if document.batch.trees:
        from parlata.integrations.spacy_trees import token_tree

        offsets, relations = token_tree(document, owners, starts)
        _set(
            doc,
            ["HEAD", "DEP"],
            np.column_stack([offsets.astype(np.uint64), np.fromiter(map(strings.add, relations), np.uint64)]),
        )
    elif not doc.has_annotation("DEP"):  # a parse has sentences of its own
        own = document.column("start")
        firsts = [bisect_left(starts, own[first]) for first, _ in document.sentence_spans()[1:]]
        marks = np.full(len(doc) + 1, -1)
        marks[[0, *firsts]] = 1
        given = doc.to_array("SENT_START").astype(int)  # as in spaCy's own components, what is set stays
        _set(doc, ["SENT_START"], np.where(given, given, marks[:-1]))
    return doc


def _set(doc: Doc, names: list[int | str], values: Any) -> None:
    rows: Any = np.array(values, np.uint64).reshape(len(doc), -1)
    doc.from_array(names, rows)


def _align(
    doc: Doc, document: "Document", starts: list[int], lengths: list[int]
) -> tuple[list[tuple[Entry, ...]], dict[int, str], list[int]]:
    """Each spaCy token's words, the norms that differ, and the spaCy token that took each of ours.

    Where spaCy cuts our token, its main piece takes it.
    """
    owners = []
    norms: dict[int, str] = {}
    words: list[tuple[Entry, ...]] = [()] * len(starts)
    readings = document.batch.chosen(document.rows)
    for reading, start, end in zip(readings, document.column("start"), document.column("end"), strict=True):
        index = bisect_right(starts, start) - 1
        if end > starts[index] + lengths[index]:
            pieces = range(index, bisect_left(starts, end))
            index = max(pieces, key=lambda piece: (not doc[piece].is_punct, lengths[piece]))
        if reading.norms or index in norms:  # spaCy's norms are in lower case
            before = [norms[index]] if index in norms else [word.form for word in words[index]]
            own = written(reading.words, reading.norms or [word.form for word in reading.words])
            norms[index] = " ".join([*before, own]).lower()
        words[index] += reading.words
        owners.append(index)
    return words, norms, owners


def _head(words: tuple[Entry, ...]) -> Entry:
    """The verb of portamelo, or the preposition of della."""
    return min(words, key=lambda word: (word.upos == "PUNCT", word.upos in _DEPENDENT))


def _filler(token: Token) -> Entry:
    """The values of white space, or of a piece of a word."""
    upos, xpos = ("SPACE", "_SP") if token.is_space else ("PUNCT", "FB") if token.is_punct else ("X", "X")
    return Entry(token.text, token.text, upos, xpos, "")
