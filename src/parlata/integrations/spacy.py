"""The `parlata` component for spaCy, which finds it through an entry point.

spaCy imports this module for every pipeline, so the tagger is imported only when it is used.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Token

from parlata.lexicon.norms import written
from parlata.lexicon.reading import Entry
from parlata.storage import load_model, save_model

if TYPE_CHECKING:
    from parlata.tagging.document import Document
    from parlata.tagging.tagger import Tagger

_DEPENDENT = {"ADP", "DET", "PRON", "PUNCT", "SYM"}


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
) -> Component:
    Token.set_extension("parlata_words", default=None, force=True)
    Token.set_extension("words", getter=token_words, force=True)
    return Component(engine, tagset, lines, model, lexicon, parse, parser)


def token_words(token: Token) -> list[Entry]:
    """A token's syntactic words. They are stored only where there is not exactly one."""
    if (stored := token._.parlata_words) is not None:
        return [Entry(*word) for word in stored]
    return [Entry(token.text, token.lemma_, token.pos_, token.tag_, str(token.morph))]


class Component:
    """Tags a Doc's text, and gives the result to the tokens that spaCy made."""

    def __init__(
        self,
        engine: str,
        tagset: str,
        lines: bool,
        model: str | None,
        lexicon: str | None,
        parse: bool,
        parser: str | None,
    ) -> None:
        self.engine, self.tagset, self.lines, self.model, self.lexicon = engine, tagset, lines, model, lexicon
        self.parse, self.parser = parse, parser

    @cached_property
    def tagger(self) -> Tagger:
        """Loaded on first use, since spaCy builds a component before it says where its saved files are."""
        from parlata.tagging.tagger import Tagger

        engine = load_model(self.model, "tagger") if self.model else self.engine
        return Tagger(engine, self.tagset, self.lexicon, parse=self.parser or self.parse)

    def __call__(self, doc: Doc) -> Doc:
        return _annotate(doc, self.tagger(doc.text, self.lines))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """The tagger sizes its own batches."""
        ahead, behind = tee(docs)
        return map(_annotate, behind, self.tagger.pipe((doc.text for doc in ahead), self.lines))

    def to_disk(self, path: Path, exclude: Iterable[str] = ()) -> None:
        """Copy the user's own models and lexicon, so that the saved pipeline needs no other file."""
        path.mkdir(exist_ok=True)
        if self.model:
            save_model(load_model(self.model, "tagger"), path / "model")
        if self.parser:
            save_model(load_model(self.parser, "parser"), path / "parser")
        if self.lexicon:
            (path / "lexicon").write_bytes(Path(self.lexicon).read_bytes())

    def from_disk(self, path: Path, exclude: Iterable[str] = ()) -> Self:
        self.model = self.model and str(path.resolve() / "model")
        self.parser = self.parser and str(path.resolve() / "parser")
        self.lexicon = self.lexicon and str(path.resolve() / "lexicon")
        return self


def _annotate(doc: Doc, document: Document) -> Doc:
    if not len(doc):
        return doc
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
    doc: Doc, document: Document, starts: list[int], lengths: list[int]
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
