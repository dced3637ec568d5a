"""Writing CoNLL-U again with new tags, and with its words, comments and MISC kept, and its trees unless parsed."""

from collections.abc import Sequence

from parlata.formats.conllu import DEPREL, DEPS, FORM, HEAD, LEMMA, MISC, Block, TokenRows
from parlata.tagging.batch import TokenTable
from parlata.tagging.conllu import extra_misc, norm_misc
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
    if batch.trees:
        trees = zip(batch.trees["head"].tolist(), batch.trees["deprel"].tolist(), strict=True)
        for cells, (head, relation) in zip((cells for token in tokens for cells in token.words), trees, strict=True):
            cells[HEAD], cells[DEPREL], cells[DEPS] = str(head), relation, "_"
    rows = []
    for (own, words), reading in zip(tokens, batch.chosen(), strict=True):
        if own is not words[0]:
            rows.append("\t".join(own))
        for number, (cells, word) in enumerate(zip(words, reading.words, strict=True)):
            _update_misc(cells, norm_misc(reading, number) * ("Norm=" not in cells[MISC]))
            cells[LEMMA:HEAD] = word.lemma, word.upos, word.xpos, word.feats or "_"
            rows.append("\t".join(cells))
    rewritten = iter(rows)
    lines = (line for block in blocks for line in [*block.lines, ""] if not (batch.trees and _is_empty_node(line)))
    return "".join(f"{line if _is_kept(line) else next(rewritten)}\n" for line in lines).encode()


def _update_misc(cells: list[str], added: list[str]) -> None:
    if added:
        names = tuple(pair.partition("=")[0] + "=" for pair in added)
        kept = [pair for pair in cells[MISC].split("|") if pair != "_" and not pair.startswith(names)]
        cells[MISC] = "|".join(kept + added)


def _is_kept(line: str) -> bool:
    """A blank line, a comment or an empty node."""
    return line[:1] in "#" or _is_empty_node(line)


def _is_empty_node(line: str) -> bool:
    """It belongs to the enhanced graph in DEPS, which a new tree outdates."""
    return line[:1] != "#" and "." in line.partition("\t")[0]
