"""Writing CoNLL-U again with new tags, and with its words, comments, trees and MISC kept."""

from collections.abc import Sequence

from parlata.formats.conllu import FORM, HEAD, LEMMA, MISC, Block, TokenRows
from parlata.formats.tagged import extra_misc, norm_misc
from parlata.tagging.batch import TokenTable
from parlata.tagging.given import GivenToken


def given_tokens(sentence: list[TokenRows]) -> list[GivenToken]:
    return [
        GivenToken(token.cells[FORM], [word[FORM] for word in token.words], token.space_after) for token in sentence
    ]


def rewrite(blocks: Sequence[Block], sentences: Sequence[list[TokenRows]], batch: TokenTable) -> bytes:
    """`sentences` are the blocks parsed, and `batch` has their given tokens tagged."""
    tokens = [token for sentence in sentences for token in sentence]
    for index, added in extra_misc(batch).items():
        _update_misc(tokens[index].cells, added)
    rows = []
    for (own, words), reading in zip(tokens, batch.chosen(), strict=True):
        if own is not words[0]:
            rows.append("\t".join(own))
        for number, (cells, word) in enumerate(zip(words, reading.words, strict=True)):
            _update_misc(cells, norm_misc(reading, number) * ("Norm=" not in cells[MISC]))
            cells[LEMMA:HEAD] = word.lemma, word.upos, word.xpos, word.feats or "_"
            rows.append("\t".join(cells))
    rewritten = iter(rows)
    lines = (line for block in blocks for line in [*block.lines, ""])
    return "".join(f"{line if _is_kept(line) else next(rewritten)}\n" for line in lines).encode()


def _update_misc(cells: list[str], added: list[str]) -> None:
    if added:
        names = tuple(pair.partition("=")[0] + "=" for pair in added)
        kept = [pair for pair in cells[MISC].split("|") if pair != "_" and not pair.startswith(names)]
        cells[MISC] = "|".join(kept + added)


def _is_kept(line: str) -> bool:
    """A blank line, a comment or an empty node."""
    return line[:1] in "#" or "." in line.partition("\t")[0]
