"""What tagging returns. A document is a view of its batch, and makes its sentences, tokens and words when asked."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from parlata.caching import lazy
from parlata.errors import InputError
from parlata.lexicon.reading import Reading, split_feats
from parlata.markup import notebook_box, table
from parlata.tagging.batch import Note, TokenTable
from parlata.tagging.conllu import Heading, as_id, write_conllu
from parlata.tagging.parsing.drawing import tree_svg

_NO_NOTE = Note()
_SHOWN_WORDS, _SHOWN_TREES = 200, 5
_UNPARSED_FIELDS = 12  # of a Word


@dataclass(slots=True)
class Word:
    """A syntactic word. `start` and `end` index the original text; the words of a split token share its span."""

    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str  # as in CoNLL-U, such as "Gender=Fem|Number=Sing"; empty for none
    start: int
    end: int
    confidence: float
    standard: bool  # False for foreign, dialect, misspelt and unknown words
    nonstandard: str = ""  # then which: dialect, spelling, old, foreign or unknown
    norm: str = ""  # its form in standard Italian
    id: int = 0  # its number in its sentence, from 1
    head: int | None = None  # if it was parsed, the id of the word that it depends on, or 0 for the root
    deprel: str | None = None

    @property
    def features(self) -> dict[str, str]:
        return split_feats(self.feats)


@dataclass(slots=True)
class Token:
    """A stretch of the text. `readings` and `reason` are filled by a tagger made with `explain=True`."""

    text: str
    start: int
    end: int
    words: list[Word]
    readings: list[tuple[Reading, float]]
    reason: str
    multiword: str


@dataclass
class Sentence:
    text: str
    start: int
    end: int
    tokens: list[Token]

    @lazy
    def words(self) -> list[Word]:
        return [word for token in self.tokens for word in token.words]

    @property
    def root(self) -> Word:
        return self._children[0][0]

    def parent(self, word: Word) -> Word | None:
        """The word that one of the sentence's depends on. The root has none."""
        return None if word is self.root or not word.head else self.words[word.head - 1]

    def children(self, word: Word) -> list[Word]:
        """The words that depend on one of the sentence's, in order."""
        return [*self._children[word.id]]

    def to_svg(self) -> str:
        """A drawing of its tree."""
        _ = self.root  # which refuses a sentence that has none
        return tree_svg(*zip(*((word.form, word.head, word.deprel) for word in self.words), strict=True))

    def _repr_html_(self) -> str | None:
        return None if self.words[0].head is None else notebook_box(_scrolling(self.to_svg()))

    @lazy
    def _children(self) -> list[list[Word]]:
        children: list[list[Word]] = [[] for _ in range(len(self.words) + 1)]
        for word in self.words:
            if word.head is None:
                raise InputError("The sentence has no tree: tag it with Tagger(parse=True)")
            children[word.head].append(word)
        return children


class Document:
    """One tagged text, whose tokens are some `rows` of a `batch`."""

    def __init__(self, batch: TokenTable, number: int = 0) -> None:
        self.text = batch.texts[number]
        self.batch, self._number = batch, number

    def __reduce__(self) -> tuple[Any, ...]:
        return Document, (self.batch.only(self._number),)

    @property
    def rows(self) -> slice:
        bounds = self.batch.text_bounds
        return slice(bounds[self._number], bounds[self._number + 1])

    def column(self, name: str) -> list[Any]:
        """Its part of one of the batch's columns."""
        rows, tokens = self.rows, self.batch.tokens
        return tokens[name][rows].tolist() if name in tokens else [None] * (rows.stop - rows.start)

    @lazy
    def words(self) -> list[Word]:
        return list(map(Word, *self._word_fields()))

    @lazy
    def tokens(self) -> list[Token]:
        text, words = self.text, self.words
        columns = zip(self.column("start"), self.column("end"), self._word_spans(), self.column("note"), strict=True)
        return [
            Token(text[start:end], start, end, words[first:stop], [*note.readings], note.reason, note.multiword)
            for start, end, (first, stop), own in columns
            for note in [own or _NO_NOTE]
        ]

    @lazy
    def sentences(self) -> list[Sentence]:
        runs = (self.tokens[first:stop] for first, stop in self.sentence_spans())
        return [Sentence(self.text[own[0].start : own[-1].end], own[0].start, own[-1].end, own) for own in runs]

    def sentence_spans(self) -> list[tuple[int, int]]:
        """The first token of each sentence, and one past its last."""
        return list(pairwise([0, *(self.batch.tokens["last"][self.rows].nonzero()[0] + 1).tolist()]))

    def _word_spans(self) -> list[tuple[int, int]]:
        bounds = self.batch.word_bounds[self.rows.start : self.rows.stop + 1]
        return list(pairwise((bounds - bounds[0]).tolist()))

    def _word_fields(self) -> list[list[Any]]:
        rows, bounds = self.rows, self.batch.word_bounds
        own = slice(bounds.item(rows.start), bounds.item(rows.stop))
        return [column[own].tolist() for column in self.batch.word_fields.values()]

    def to_conllu(self, name: str = "") -> str:
        """`name` is the document's id, and starts its sentences' ids, which end with their offsets."""
        name = as_id(name)
        heading = Heading(f"# newdoc id = {name}\n", f"{name}:") if name else Heading()
        return write_conllu(self.batch.only(self._number), [heading]).decode()

    def to_dict(self, offset: int = 0) -> dict[str, Any]:
        """The shape of the command's JSON. `offset` is added to every position."""
        columns = self._word_fields()
        words = [
            {
                "id": number,
                "form": form,
                "lemma": lemma,
                "upos": upos,
                "xpos": xpos,
                "feats": feats,
                "start": start + offset,
                "end": end + offset,
                "confidence": confidence,
                "standard": standard,
                "nonstandard": kind or None,
                "norm": norm,
            }
            for form, lemma, upos, xpos, feats, start, end, confidence, standard, kind, norm, number in zip(
                *columns[:_UNPARSED_FIELDS], strict=True
            )
        ]
        for word, head, deprel in zip(words, *columns[_UNPARSED_FIELDS:], strict=True) if self.batch.trees else ():
            word["head"], word["deprel"] = head, deprel
        spans = self._word_spans()
        for name, fields in (("note", _noted), ("origin", lambda origin: {"origin": origin})):
            for (first, stop), value in zip(spans, self.column(name), strict=True) if name in self.batch.tokens else ():
                for word in words[first:stop]:
                    word |= fields(value)
        runs = (words[spans[first][0] : spans[stop - 1][1]] for first, stop in self.sentence_spans())
        return {"text": self.text, "sentences": [self._sentence(run, offset) for run in runs]}

    def _sentence(self, words: list[dict[str, Any]], offset: int) -> dict[str, Any]:
        start, end = words[0]["start"], words[-1]["end"]
        return {"text": self.text[start - offset : end - offset], "start": start, "end": end, "words": words}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Document) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        rows = self.rows
        readings = self.batch.chosen(slice(rows.start, min(rows.stop, rows.start + 12)))
        shown = " ".join(f"{word.form}/{word.upos}" for reading in readings for word in reading.words)
        return f"<Document {shown}{' ...' if rows.stop - rows.start > 12 else ''}>"

    def _repr_html_(self) -> str:
        words = self.words
        rows = [(w.form, w.lemma, w.upos, w.xpos, w.feats, f"{w.confidence:.0%}") for w in words[:_SHOWN_WORDS]]
        rest = f"<p>The first {_SHOWN_WORDS} of {len(words):,} words.</p>" if len(words) > _SHOWN_WORDS else ""
        trees = "".join(_scrolling(own.to_svg()) for own in self.sentences[:_SHOWN_TREES]) if self.batch.trees else ""
        names = ["Form", "Lemma", "UPOS", "XPOS", "Features", "Confidence"]
        return notebook_box(trees + table(names, rows, (5,)) + rest)


def _scrolling(svg: str) -> str:
    return f'<div style="max-width: 80vw; overflow-x: auto">{svg}</div>'


def documents(batch: TokenTable) -> list[Document]:
    return [Document(batch, number) for number in range(len(batch.texts))]


def reading_dict(reading: Reading) -> dict[str, Any]:
    norms = reading.norms or [entry.form for entry in reading.words]
    words = [entry._asdict() | {"norm": norm} for entry, norm in zip(reading.words, norms, strict=True)]
    return {"words": words, "step": str(reading.step), "tag": reading.tag}


def _noted(note: Note | None) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if note and note.multiword:
        fields |= {"multiword": note.multiword, "multiword_upos": note.multiword_upos}
    if note and note.reason:
        readings = [reading_dict(reading) | {"probability": probability} for reading, probability in note.readings]
        fields |= {"readings": readings, "reason": note.reason}
    return fields
