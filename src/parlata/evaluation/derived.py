"""Gold labels for the vest, eagles and distrib tagsets, derived by rule from a treebank's annotation."""

from itertools import accumulate

from parlata.errors import InputError
from parlata.formats.gold import GoldSentence, Node
from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.multiwords import Multiword
from parlata.lexicon.reading import Words
from parlata.tagging.tagsets import Frames, convert
from parlata.tagging.tagsets.attachment import CLASSES, NOMINALS
from parlata.tagging.tagsets.frames import selects
from parlata.tagging.tagsets.joining import Unit, find_units
from parlata.text.spelling import fold

FUNCTION_RELATIONS = ("case", "mark", "fixed")
CLAUSAL_ARGUMENTS = ("ccomp", "xcomp", "csubj")
VERBAL_ARGUMENTS = (*CLAUSAL_ARGUMENTS, "obj", "iobj", "nsubj")


def derive(tagset: str, sentence: GoldSentence, frames: Frames | None = None) -> list[str]:
    """The label of each word. Only `vest` reads the frames, for the transitivity of verbs that valency.tsv lacks."""
    tokens, multiwords = gold_tokens(sentence)
    if tagset != "distrib":
        return [tag for token in convert(tagset, tokens, frames or {}, multiwords) for tag in token]
    if not sentence.tree():
        raise InputError("The distrib tagset's labels come from trees: give a treebank whose HEAD column is filled")
    labelled = distrib_units(sentence)
    return [label for unit, label in labelled for token in tokens[unit.start : unit.end] for _ in token]


def gold_tokens(sentence: GoldSentence) -> tuple[list[Words], list[Multiword]]:
    """A treebank sentence as the tagsets read it: each token's words, and the listed multiwords."""
    multiwords = Lexicon.bundled().multiwords.find([fold(token.form) for token in sentence.tokens])
    return [token.words for token in sentence.tokens], multiwords


def distrib_units(sentence: GoldSentence) -> list[tuple[Unit, str]]:
    """Each unit of a sentence that has a tree, with its distrib label."""
    tokens, multiwords = gold_tokens(sentence)
    words = sentence.tree()
    first_word = list(accumulate(map(len, tokens), initial=1))
    labelled = []
    for unit in find_units("distrib", tokens, multiwords):
        label = unit.tag
        if label in CLASSES:
            phrase = _phrase(words, first_word[unit.start], first_word[unit.end - 1])
            label = _subordinator(phrase) if label == "SUB_*" else _preposition(words, unit.word.lemma, phrase)
        labelled.append((unit, label))
    return labelled


def _phrase(words: list[Node], first: int, last: int) -> Node:
    """The head of the phrase that the words `first` to `last` introduce, or of its first conjunct."""
    phrase = words[last - 1]
    for _ in words:  # a bound, in case the heads form a cycle
        inside = first <= phrase.head <= last
        if not phrase.head or not (inside or phrase.relation in (*FUNCTION_RELATIONS, "conj")):
            break
        phrase = words[phrase.head - 1]
    return phrase


def _subordinator(clause: Node) -> str:
    """A clause is an argument of a verb or, as in "il fatto che", of a noun."""
    return "SUB_ARG" if clause.relation in CLAUSAL_ARGUMENTS or clause.deprel == "acl" else "SUB_ADJ"


def _preposition(words: list[Node], preposition: str, phrase: Node) -> str:
    dependents = {word.relation for word in words if word.head == phrase.id}
    if {"cop", "case"} <= dependents:
        return "ARG_PREP"
    if not phrase.head:
        return "PREP_POLI"
    governor = words[phrase.head - 1]
    if governor.upos in ("VERB", "AUX"):
        required = phrase.relation in VERBAL_ARGUMENTS or phrase.deprel == "obl:agent"
        return "ARG_PREP" if required or selects(governor.lemma, preposition) else "PREP_VA"
    if governor.upos in NOMINALS:
        # On a noun that is a predicate, these two relations modify the whole clause.
        return "PREP_VA" if phrase.relation in ("obl", "advcl") else "PREP_NA"
    return "PREP_POLI"
