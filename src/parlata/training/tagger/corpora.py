"""What a tagger learns from: treebanks, marked sentences and plain text."""

import html
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from parlata.formats.gold import GoldSentence, GoldToken, Treebank
from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.reading import GRAMMATICAL, Entry

_CONTENT = {"ADJ", "ADV", "INTJ", "NOUN", "PROPN", "VERB", "X"}


@dataclass(frozen=True)
class Corpus:
    """It has a treebank, marked sentences or plain text."""

    name: str
    treebank: Treebank | None = None
    marked: Sequence[str] = ()
    text: Sequence[str] = ()
    weight: float = 1  # how often the network draws a line, beside other labelled or other unlabelled lines
    retagged: bool = False  # its conventions are not the model's, so the teacher learns them apart and drops them
    adds_readings: bool = True  # whether the model learns its readings that the cascade lacks, and its verb frames
    tunes_teacher: bool = True
    posts: bool = False  # each line is one post
    checksum: str = ""


def masked(treebank: Treebank, columns: Collection[str]) -> Treebank:
    """A treebank with some of its columns made unknown."""
    blanks = dict.fromkeys(columns, "")

    def token(gold: GoldToken) -> GoldToken:
        return gold._replace(words=tuple(word._replace(**blanks) for word in gold.words))

    return treebank._replace(sentences=[s._replace(tokens=list(map(token, s.tokens))) for s in treebank.sentences])


def read_postwita(path: Path) -> Treebank:
    """EVALITA 2016's tweets. Only content words keep their tags: the others follow conventions that UD does not."""

    def tokens(tweet: str) -> Iterator[GoldToken]:
        for form, tag in (line.rsplit(None, 1) for line in tweet.split("\n") if len(line.split()) > 1):
            form = html.unescape(form)
            is_grammatical = {r.words[0].upos for r in Lexicon.bundled().readings(form)} & {*GRAMMATICAL, "AUX"}
            yield GoldToken(form, (Entry(form, "", tag * (tag in _CONTENT and not is_grammatical), "", ""),), None)

    tweets = (list(tokens(tweet)) for tweet in re.split(r"_____\d+_____", path.read_text(encoding="utf-8")))
    return Treebank(path, [GoldSentence(tweet) for tweet in tweets if tweet])
