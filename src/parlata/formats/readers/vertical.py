"""Reading the vertical format, as sentences of CoNLL-U. Only a file in Parlata's own columns keeps its tags."""

import html
import re
from collections.abc import Iterable, Iterator

from parlata.formats.conllu import Block
from parlata.lexicon.reading import XPOS

_TAG = re.compile(r"<(/?)([^\W\d][\w:.-]*+)(\s[^<>]*?)?(/?)>\s*\Z")
_ATTRIBUTE = re.compile(r"""(?<!\S)([\w:.-]++)=(?:"([^"]*+)"|'([^']*+)')""")
_OWN_COLUMNS = (7, 10)  # without and with a tree
_LONGEST_SENTENCE = 1000  # tokens, where no tag ends one


def read_vertical(lines: Iterable[str]) -> Iterator[Block]:
    """The attributes of the elements that are open become each sentence's comments."""
    elements: dict[str, dict[str, str]] = {}
    tokens, opening, first = list[list[str]](), list[str](), 0
    for number, line in enumerate(lines, 1):
        tag = _TAG.match(line) if line[0] == "<" else None
        if not tag and line.strip() and not line.startswith(("<?", "<!")):
            cells = line.rstrip("\r\n").split("\t")
            tokens.append([*(map(html.unescape, cells) if "&" in line else cells), "_"])  # the last is its MISC
            first = first or number
            if len(tokens) < _LONGEST_SENTENCE or "s" in elements:
                continue
        elif tag and tag[2] == "g":
            if tokens:
                tokens[-1][-1] = "SpaceAfter=No"
            continue
        if tokens and (not tag or tag[2] in ("s", "p", "doc", "text")):
            yield _block(first, opening, elements, tokens)
            tokens, opening, first = [], [], 0
        if tag and tag[1]:
            elements.pop(tag[2], None)
        elif tag and not tag[4]:
            pairs = _ATTRIBUTE.findall(tag[3] or "")
            elements[tag[2]] = {name: html.unescape(double or single) for name, double, single in pairs}
            opening += {"doc": ["# newdoc"], "text": ["# newdoc"], "p": ["# newpar"]}.get(tag[2], [])
    if tokens:
        yield _block(first, opening, elements, tokens)


def _block(line: int, opening: list[str], elements: dict[str, dict[str, str]], tokens: list[list[str]]) -> Block:
    attributes = {name: value for own in elements.values() for name, value in own.items()}
    lines = [*dict.fromkeys(opening), *(f"# {name} = {' '.join(value.split())}" for name, value in attributes.items())]
    count = 0
    for token, *cells, misc in tokens:
        words = _words(token, cells)
        if len(words) > 1:
            lines.append(f"{count + 1}-{count + len(words)}\t{token}\t_\t_\t_\t_\t_\t_\t_\t{misc}")
        for upos, lemma, xpos, feats, norm, form, _, head, relation in words:
            own = [misc] * (len(words) == 1 and misc != "_") + [f"Norm={norm}"] * (norm != form)
            count += 1
            lines.append(
                "\t".join([str(count), form, lemma, upos, xpos, feats, head, relation, "_", "|".join(own) or "_"])
            )
    return Block(line, lines)


def _words(token: str, cells: list[str]) -> list[tuple[str, ...]]:
    if len(cells) + 1 in _OWN_COLUMNS:
        if cells[0] in XPOS:
            return [(*cells, "_", "_", "_")[:9]]
        columns = [cell.split("||" if number == 3 else "|") for number, cell in enumerate(cells)]
        if XPOS.keys() >= set(columns[0]) and len(set(map(len, columns))) == 1:
            return [(*word, "_", "_", "_")[:9] for word in zip(*columns, strict=True)]
    return [("_", "_", "_", "_", token, token, "_", "_", "_")]
