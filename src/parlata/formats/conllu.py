"""Reading CoNLL-U, and CoNLL-U Plus."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, takewhile
from typing import NamedTuple

from parlata.errors import InputError

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
MOST_LINES = 30_000  # in one sentence
_ID = re.compile(r"[0-9]{1,6}([-.][0-9]{1,6})?")
_COMMENT = re.compile(r"#\s*+([^=]*[^=\s])\s*+=\s?(.*)")
_NAMES = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_NOT_METADATA = ("text", "sent_id", "newdoc id", "newpar id")


class Block(NamedTuple):
    """A sentence's lines, with no line ends."""

    line: int  # the number of the first
    lines: list[str]

    def comment(self, name: str) -> str | None:
        matches = (_COMMENT.match(line) for line in self.lines if line.startswith("#"))
        return next((match[2] for match in matches if match and match[1] == name), None)


class TokenRows(NamedTuple):
    """A token's own cells and its words'. For a token of one word they are the same."""

    cells: list[str]
    words: list[list[str]]

    @property
    def space_after(self) -> bool:
        return "SpaceAfter=No" not in self.cells[MISC].split("|")


def read_blocks(lines: Iterable[str], name: str) -> Iterator[Block]:
    """Group lines into sentences. Comments that stand apart stay with the sentence that follows."""
    block, has_words = Block(1, []), False
    lines, first, standard = iter(lines), 1, None
    opening = next(lines, "")
    if (columns := _COMMENT.match(opening)) and columns[1] == "global.columns":
        first, standard = 2, partial(_standard, columns[2].split(), name)
    for number, line in enumerate(chain([opening] * (first == 1), lines, [""]), first):
        if line.strip():
            if not block.lines:
                block = Block(number, [])
            block.lines.append(line.rstrip("\r\n"))
            has_words |= not line.startswith("#")
            if len(block.lines) > MOST_LINES:
                raise InputError(f"{name}, line {block.line}: a sentence has over {MOST_LINES:,} lines: split it")
        elif has_words:
            yield standard(block) if standard else block
            block, has_words = Block(number, []), False
    if block.lines:
        yield block


def _standard(columns: list[str], name: str, block: Block) -> Block:
    """A sentence of CoNLL-U Plus in the ten usual columns. The others go into MISC."""
    lines, count = [], 0
    for number, line in enumerate(block.lines, block.line):
        if not line.startswith("#"):
            if len(cells := line.rstrip().split("\t")) != len(columns) or "FORM" not in columns:
                raise InputError(f"{name}, line {number}: a word needs its FORM, and a cell for each of global.columns")
            count += 1
            row = {"ID": str(count)} | dict(zip(columns, cells, strict=True))
            others = [f"{key}={row[key]}".replace("|", r"\p") for key in row if key not in _NAMES and row[key] != "_"]
            row["MISC"] = "|".join(cell for cell in (row.get("MISC", "_"), *others) if cell != "_") or "_"
            line = "\t".join(row.get(key, "_") for key in _NAMES)
        lines.append(line)
    return Block(block.line, lines)


def with_metadata(blocks: Iterable[Block]) -> Iterator[tuple[Block, int, dict[str, str]]]:
    """Each sentence, its document's number, and its comments.

    Those beside # newdoc hold for the whole document, unless a later sentence has them too, or each says its `row`.
    """
    number, shared = 0, dict[str, str]()
    for block in blocks:
        comments = list(takewhile(lambda line: line.startswith("#"), block.lines))
        own = {match[1]: match[2] for match in map(_COMMENT.match, comments) if match and match[1] not in _NOT_METADATA}
        opens = any(line[1:].lstrip().startswith("newdoc") for line in comments)
        number += opens
        shared = {} if opens else {key: value for key, value in shared.items() if key not in own}
        shared |= {key: own[key] for key in own if key.startswith("meta::") or (opens and "row" not in own)}
        yield block, number, {key.removeprefix("meta::"): value for key, value in (shared | own).items()}


def parse(block: Block, name: str) -> list[TokenRows]:
    tokens: list[TokenRows] = []
    words = last_in_token = 0
    for number, line in enumerate(block.lines, block.line):
        if line.startswith("#"):
            continue
        cells = line.rstrip().split("\t")
        if len(cells) != 10 or not _ID.fullmatch(cells[ID]) or not cells[FORM].strip():
            raise InputError(f"{name}, line {number}: not CoNLL-U: a word needs its number and ten tab-separated cells")
        if "." in cells[ID]:  # an empty node
            continue
        first, _, last = cells[ID].partition("-")
        if int(first) != words + 1 or (last and (int(last) <= int(first) or words < last_in_token)):
            raise InputError(f"{name}, line {number}: expected word {words + 1}, not {cells[ID]}: check the numbering")
        if last:
            last_in_token = int(last)
            tokens.append(TokenRows(cells, []))
            continue
        words += 1
        if words > last_in_token:
            tokens.append(TokenRows(cells, []))
        tokens[-1].words.append(cells)
    if words < last_in_token:
        raise InputError(f"{name}, line {block.line}: the sentence ends inside a token: add its missing words")
    return tokens
