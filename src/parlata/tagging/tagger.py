"""The tagger: text in, documents out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from os import PathLike
from typing import Any

import numpy as np

from parlata.batching import gather, text_batches, text_length
from parlata.collector import paused
from parlata.errors import InputError, ModelError
from parlata.lexicon.glossary import CLITIC_MARK, Meaning
from parlata.lexicon.norms import with_norms
from parlata.lexicon.reading import Reading
from parlata.lexicon.steps import RESPELT, Step
from parlata.lexicon.user import UserLexicon, UserWords
from parlata.storage import BUNDLED, Model, load_model
from parlata.tagging.batch import TokenTable
from parlata.tagging.dialect.step import DialectStep
from parlata.tagging.document import Document, documents
from parlata.tagging.engine import Constraint, Engine
from parlata.tagging.finishing import finish, user_constraints
from parlata.tagging.given import GivenToken, fit_words, given_constraints, spell_out
from parlata.tagging.migration import upgraded
from parlata.tagging.parsing.parser import Parser
from parlata.tagging.tagsets import TAGSETS, Frames
from parlata.text.cleaning import CleanText, clean
from parlata.text.sentences import limited, settle_ends
from parlata.text.spelling import fold
from parlata.text.tokenizer import tokenize
from parlata.text.tokens import Tokens

ENGINES = ("network", "vest")
_BATCH_CHARACTERS, _BATCH_TOKENS = 150_000, 20_000
_SEPARATOR = "\n\n"
Parse = bool | str | PathLike[str] | Model


class Tagger:
    """Splits Italian text into sentences and words, and gives each word its lemma, tags and features.

    `tagset` chooses what `xpos` holds. `lexicon` adds your own words: a file, or a mapping from each term to its
    UPOS or its (lemma, UPOS, features). With `explain`, each token keeps its readings and the reason for the choice.
    With `stops_only`, no colon or semicolon ends a sentence. Without `dialect`, every word is read as Italian.
    `parse` adds dependency trees: True for the bundled parser, or a folder that `parlata train parser` wrote.
    A tagger can be shared between threads and sent to other processes.
    """

    def __init__(
        self,
        engine: str | Model = "network",
        tagset: str = "ud",
        lexicon: UserWords | None = None,
        explain: bool = False,
        stops_only: bool = False,
        dialect: bool = True,
        parse: Parse = False,
    ) -> None:
        if not isinstance(engine, Model) and engine not in ENGINES:
            raise InputError(f"Unknown engine {engine!r}: choose {' or '.join(ENGINES)}, or use Tagger.load(folder)")
        if tagset not in TAGSETS:
            raise InputError(f"Unknown tagset {tagset!r}: choose one of {', '.join(TAGSETS)}")
        user = UserLexicon.of(lexicon) if lexicon is not None else None
        self.tagset, self.explain, self.stops_only = tagset, explain, stops_only
        parse = load_model(parse, "parser") if isinstance(parse, str | PathLike) else parse
        self.parses = bool(parse)
        self._arguments = (engine, tagset, user, explain, stops_only, dialect, parse)
        self._parser = _open_parser(parse)
        self._dialect = DialectStep.bundled() if dialect else None
        if isinstance(engine, Model):
            self._engine = open_engine(engine, user)
        else:
            self._engine = open_engine(_bundled_model(engine), user) if user else _bundled_engine(engine)

    @classmethod
    def load(
        cls,
        folder: str | PathLike[str],
        tagset: str = "ud",
        lexicon: UserWords | None = None,
        explain: bool = False,
        stops_only: bool = False,
        dialect: bool = True,
        parse: Parse = False,
    ) -> "Tagger":
        """Open a folder that `parlata train tagger` wrote."""
        return cls(load_model(folder, "tagger"), tagset, lexicon, explain, stops_only, dialect, parse)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, self._arguments

    @property
    def frames(self) -> Frames:
        """The model's verb subcategorisation frames."""
        return self._engine.candidates.frames

    def readings(self, token: str) -> list[Reading]:
        """Return every reading of one token, in the order of the steps that find them, but with dialect last."""
        readings = list(map(_normed, self._engine.candidates(token))) if text_length(token) else []
        if not self._dialect or not readings or readings[0].step == Step.USER:
            return readings
        return readings + self._dialect.readings(token, self._engine)

    def meanings(self, token: str) -> list[Meaning]:
        """Return what a listed dialect word means in Italian, and in which regions."""
        meanings = self._dialect.glossary.meanings(fold(token)) if self._dialect and text_length(token) else []
        return [Meaning(italian.replace(CLITIC_MARK, ""), regions) for italian, regions in meanings]

    def normalize(self, text: str) -> str:
        """Rewrite a text in standard Italian, word for word. What is standard already stays exactly as it is."""
        return next(self.normalize_pipe([text]))

    def normalize_pipe(self, texts: Iterable[str]) -> Iterator[str]:
        """Normalise many texts: lazily, in batches and in order."""
        from parlata.tagging.normalizing import normalized

        return chain.from_iterable(map(normalized, self.batches(texts)))

    def has_seen(self, word: str) -> bool:
        """Tell whether a word, spelt just so, is in the treebanks that the model was trained on."""
        return word in self._engine.seen_words

    def __call__(self, text: str, lines: bool = False) -> Document:
        """Tag one text. With `lines`, each line is exactly one sentence."""
        return next(self.pipe([text], lines))

    def pipe(self, texts: Iterable[str], lines: bool = False) -> Iterator[Document]:
        """Tag many texts: lazily, in batches and in order."""
        return chain.from_iterable(map(documents, self.batches(texts, lines)))

    def pipe_tokens(self, sentences: Iterable[Sequence[str | GivenToken]], split: bool = True) -> Iterator[Document]:
        """Tag sentences that are already tokenised. Without `split`, each plain string is exactly one word."""
        given = ([GivenToken(t, () if split else (t,)) if isinstance(t, str) else t for t in own] for own in sentences)
        return chain.from_iterable(documents(self.tag_given(batch)) for batch in gather(given, len, _BATCH_TOKENS))

    def batches(self, texts: Iterable[str], lines: bool = False) -> Iterator[TokenTable]:
        """Like `pipe`, for those who read columns."""
        return (self.tag_texts(batch, lines) for batch in text_batches(texts, _BATCH_CHARACTERS))

    @paused()
    def tag_texts(self, texts: list[str], lines: bool = False) -> TokenTable:
        cleaned = clean(_SEPARATOR.join([*texts, ""]), lines)
        tokens = tokenize(cleaned.text, self._engine.candidates.wordlist, lines)
        return self._finished(self._decided(texts, cleaned, tokens, not lines, {}))

    @paused()
    def tag_given(self, sentences: list[list[GivenToken]]) -> TokenTable:
        texts, tokens = spell_out(sentences, _SEPARATOR)
        batch = self._decided(texts, CleanText(tokens.text), tokens, False, given_constraints(sentences))
        return self._finished(fit_words(batch, sentences, self._tag_apart))

    def _tag_apart(self, words: list[str]) -> list[Reading]:
        texts, tokens = spell_out([[GivenToken(word, space_after=True) for word in words]], _SEPARATOR)
        return self._decided(texts, CleanText(tokens.text), tokens, False, {}).chosen()

    def _decided(
        self,
        texts: list[str],
        cleaned: CleanText,
        tokens: Tokens,
        find_ends: bool,
        constraints: Mapping[int, Constraint],
    ) -> TokenTable:
        constraints = {**user_constraints(tokens, self._engine.candidates.user), **constraints}
        decide = partial(self._dialect.decide, self._engine) if self._dialect else self._engine.decide
        readings, columns = decide(tokens, find_ends, self.explain, constraints)
        for note in columns["note"] if self.explain else ():
            note.readings = [(_normed(reading), probability) for reading, probability in note.readings]
        if find_ends:
            settle_ends(tokens, columns["last"], self.stops_only)
        limited(columns["last"], may_cut=find_ends)
        offsets = np.cumsum([0, *(len(text) + len(_SEPARATOR) for text in texts)])
        starts, ends = cleaned.original_starts(tokens.starts), cleaned.original_ends(tokens.ends)
        owners = np.arange(len(texts)).repeat(np.diff(starts.searchsorted(offsets)))
        columns |= {
            "text": owners,
            "start": starts - offsets[owners],
            "end": ends - offsets[owners],
            "gap": tokens.gaps,
        }
        return TokenTable(texts, list(map(_normed, readings)), columns)

    def _finished(self, batch: TokenTable) -> TokenTable:
        batch = finish(batch, self._engine.candidates, self.tagset, self.explain)
        if self._parser:
            batch.trees = self._parser(batch)
        return batch


def _open_parser(parse: bool | Model) -> Parser | None:
    return Parser(parse) if isinstance(parse, Model) else Parser.bundled() if parse else None


def _normed(reading: Reading) -> Reading:
    return with_norms(reading) if reading.step in RESPELT else reading


def open_engine(model: Model, user: UserLexicon | None = None) -> Engine:
    try:
        if model.engine == "vest":
            from parlata.tagging.vest.engine import VestEngine

            return VestEngine(upgraded(model), user)
        from parlata.tagging.network import NetworkEngine

        return {"network": NetworkEngine}[model.engine](upgraded(model), user)
    except (LookupError, TypeError, RuntimeError) as error:
        raise ModelError(f"The {model.engine} tagger lacks or garbles {error}: copy or train it again") from error


def _bundled_model(name: str) -> Model:
    return load_model(BUNDLED / f"tagger-{name}", "tagger")


@cache
@paused()
def _bundled_engine(name: str) -> Engine:
    return open_engine(_bundled_model(name))
