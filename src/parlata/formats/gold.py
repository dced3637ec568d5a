"""Tagged data to train or score on: CoNLL-U, or a word and its tag on each line."""

import html
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from parlata.errors import InputError
from parlata.formats import conllu
from parlata.formats.files import PathName, expand, open_text
from parlata.lexicon.reading import XPOS, Entry, Words
from parlata.tagging.given import GivenToken


class Node(NamedTuple):
    """A word in a dependency tree."""

    id: int
    head: int  # 0 for the root
    deprel: str
    lemma: str
    upos: str
    feats: str

    @property
    def relation(self) -> str:
        """Without its subtype."""
        return self.deprel.partition(":")[0]


class GoldToken(NamedTuple):
    form: str
    words: Words  # a column that the file leaves out is empty
    space_after: bool | None

    def given(self, split: bool = True) -> GivenToken:
        """Return the token as the tagger takes it. Without `split`, the tagger finds its words."""
        return GivenToken(self.form, [word.form for word in self.words] if split else (), self.space_after)


class GoldSentence(NamedTuple):
    tokens: list[GoldToken]
    block: conllu.Block | None = None

    @property
    def text(self) -> str:
        return "".join(token.form + " " * (token.space_after is not False) for token in self.tokens).rstrip()

    def tree(self) -> list[Node]:
        """Return no words unless each has its head and relation."""
        rows = [cells for token in conllu.parse(self.block, "") for cells in token.words] if self.block else []
        heads = {str(number): number for number in range(len(rows) + 1)}
        if not all(cells[conllu.HEAD] in heads and cells[conllu.DEPREL] != "_" for cells in rows):
            return []
        words = (word for token in self.tokens for word in token.words)
        return [
            Node(number, heads[cells[conllu.HEAD]], cells[conllu.DEPREL], word.lemma, word.upos, word.feats)
            for number, (cells, word) in enumerate(zip(rows, words, strict=False), 1)
        ]


class Treebank(NamedTuple):
    """One file. In a list of words and tags, the tag is XPOS unless all the tags are UD's."""

    path: Path
    sentences: list[GoldSentence]

    @property
    def is_conllu(self) -> bool:
        return self.sentences[0].block is not None

    def has(self, column: str) -> bool:
        return any(getattr(word, column) for s in self.sentences for token in s.tokens for word in token.words)


def read_gold(paths: Iterable[PathName], encoding: str | None = None) -> list[Treebank]:
    treebanks = []
    for path in expand(paths):
        with open_text(path, encoding) as file:
            lines = list(file)
        is_conllu = any(line.count("\t") == 9 for line in lines[:200]) or ".conllu" in path.name.lower()
        sentences = [s for s in (conllu_sentences if is_conllu else _from_pairs)(lines, str(path)) if s.tokens]
        treebank = Treebank(path, sentences)
        if not treebank.has("upos" if is_conllu else "form"):
            raise InputError(f"{path} has no tagged words: give CoNLL-U with UPOS, or a word and its tag on each line")
        treebanks.append(treebank)
    return treebanks


def conllu_sentences(lines: list[str], name: str) -> Iterator[GoldSentence]:
    for block in conllu.read_blocks(lines, name):
        tokens = [
            GoldToken(token.cells[conllu.FORM], tuple(map(_entry, token.words)), token.space_after)
            for token in conllu.parse(block, name)
        ]
        yield GoldSentence(tokens, block)


def _entry(cells: list[str]) -> Entry:
    return Entry(cells[conllu.FORM], *("" if cell == "_" else cell for cell in cells[conllu.LEMMA : conllu.HEAD]))


def _from_pairs(lines: list[str], name: str) -> Iterator[GoldSentence]:
    """A sentence ends at a blank line or, in a file with none, at its final punctuation."""
    rows = [line.rsplit(None, 1) for line in "".join(lines).strip().split("\n")]
    for number, line in enumerate(lines, 1):
        if len(line.split()) == 1 or len(line.split()) > 8 or line.strip().count("\t") > 1:
            raise InputError(f"{name}, line {number}: expected a word and its tag, or CoNLL-U's ten cells")
    is_upos = all(row[1] in XPOS for row in rows if row)
    has_blanks = not all(rows)
    tokens: list[GoldToken] = []
    for row in rows:
        if row:
            form = " ".join(html.unescape(row[0]).split())  # older corpora write &agrave; for à
            tags = (row[1], "") if is_upos else ("", row[1])
            tokens.append(GoldToken(form, (Entry(form, "", *tags, ""),), None))
        if not row or (not has_blanks and (row[1] == "P_EOS" or row[0] in (".", "!", "?"))):
            yield GoldSentence(tokens)
            tokens = []
    yield GoldSentence(tokens)
