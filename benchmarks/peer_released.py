"""spaCy's released pipeline, it_core_news_md, as the peer for accuracy.

It keeps *della* and *farlo* whole, with a tag and a lemma for each of their words. So that the official scorer treats
it fairly, they are split here, and a verb's clitics get the token's features.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import spacy
from peer_spacy import conllu_sentence
from spacy.tokens import Token

_ARTICLES = {"l": "il", "i": "i", "gli": "gli", "llo": "lo", "lla": "la", "lle": "le", "ll'": "l'", "ll’": "l’"}
_OF_VERBS = ("Mood", "Tense", "VerbForm")


def load(name_or_folder: str) -> Callable[[Iterable[str], bool], Iterator[str]]:
    nlp = spacy.load(name_or_folder, exclude=["ner"])
    written = partial(conllu_sentence, words_of=_words)

    def tag(texts: Iterable[str], lines: bool) -> Iterator[str]:
        for doc in nlp.pipe(texts):
            yield "".join(map(written, [doc[:]] if lines else doc.sents))

    return tag


def _words(token: Token) -> list[str]:
    """The columns FORM to FEATS of each word."""
    (tag, *others), lemmas, feats = token.tag_.split("_"), token.lemma_.split(), str(token.morph) or "_"
    article = next((_ARTICLES[end] for end in sorted(_ARTICLES, key=len)[::-1] if token.lower_.endswith(end)), None)
    if others == ["RD"] and article:
        return [f"{lemmas[0]}\t{lemmas[0]}\tADP\tE\t_", f"{article}\til\tDET\tRD\t{feats}"]
    if others and len(lemmas) == len(others) + 1 and (host := token.text[: -len("".join(lemmas[1:]))]):
        pairs = feats.split("|")
        verb = "|".join(pair for pair in pairs if pair.startswith(_OF_VERBS)) or "_"
        rest = "|".join(pair for pair in pairs if not pair.startswith(_OF_VERBS)) or "_"
        return [
            f"{host}\t{lemmas[0]}\t{token.pos_}\t{tag}\t{verb}",
            *(f"{c}\t{c}\tPRON\tPC\t{rest}" for c in lemmas[1:]),
        ]
    return [f"{token.text}\t{token.lemma_ or '_'}\t{token.pos_}\t{tag or '_'}\t{feats}"]
