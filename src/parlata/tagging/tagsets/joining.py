"""The units that `eagles` and `distrib` tag: whole tokens, and grammatical multiwords such as *anche se*.

A multiword stays apart where its UD tags show a literal use: *visto che* joins in *Resto, visto che piove*, but not in
*Ho visto che piove*.
"""

from collections.abc import Sequence
from typing import NamedTuple

from parlata.lexicon.multiwords import Multiword
from parlata.lexicon.reading import Entry
from parlata.tagging.tagsets.rules import rule_tag

Tokens = Sequence[Sequence[Entry]]

JOINED_XPOS = {"ADP": "E", "SCONJ": "CS", "CCONJ": "CC"}
# After these, the first word has its own role in the sentence: "ha visto che", "il rispetto a", "è vicino a".
CLAIMED_BY = {"VERB": ("AUX",), "NOUN": ("DET", "ADJ"), "ADJ": ("AUX", "DET")}


class Unit(NamedTuple):
    start: int
    end: int
    word: Entry  # a token's first word, or a multiword as one word
    tag: str
    articulated: bool


def find_units(tagset: str, tokens: Tokens, multiwords: Sequence[Multiword]) -> list[Unit]:
    joined = {start: (end, upos) for start, end, upos in multiwords if _joins(tokens, start, end, upos)}
    units = []
    start = 0
    while start < len(tokens):
        end, word = start + 1, tokens[start][0]
        if start in joined:
            end, upos = joined[start]
            name = "_".join(token[0].lemma for token in tokens[start:end])
            word = Entry(name, name, upos, JOINED_XPOS[upos], "")
        last = tokens[end - 1]
        then = f"Then={last[1].upos}" if len(last) > 1 else ""
        units.append(Unit(start, end, word, rule_tag(tagset, word, then), then == "Then=DET"))
        start = end
    return units


def _joins(tokens: Tokens, start: int, end: int, upos: str) -> bool:
    """Whether a listed expression is grammatical, and is used as such here."""
    first, last = tokens[start][0], tokens[end - 1][0]
    # "per quanto tempo", "anche se stesso", "un nuovo dato che preoccupa"
    own_role = last.upos == "DET" or last.xpos in ("PC", "PE") or (first.upos, last.xpos) == ("NOUN", "PR")
    if upos not in JOINED_XPOS or own_role:
        return False
    before = [token[-1].upos for token in tokens[max(0, start - 3) : start] if token[-1].upos != "ADV"]
    return not before or before[-1] not in CLAIMED_BY.get(first.upos, ())
