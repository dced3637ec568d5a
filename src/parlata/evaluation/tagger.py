"""Scoring a tagger as the CoNLL 2018 shared task does, and on given words as EVALITA 2007 did."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import NamedTuple

from parlata.evaluation.calibration import calibration_error
from parlata.evaluation.derived import derive, gold_tokens
from parlata.formats.gold import GoldSentence, Node, Treebank
from parlata.lexicon.reading import Entry, Words
from parlata.progress import track
from parlata.tagging.document import Document, Word
from parlata.tagging.given import GivenToken
from parlata.tagging.tagger import Tagger
from parlata.tagging.tagsets import units

_UNIVERSAL_FEATURES = re.compile(
    "(PronType|NumType|Poss|Reflex|Foreign|Abbr|Gender|Animacy|Number|Case|Definite|Degree|VerbForm|Mood|Tense|Aspect"
    "|Voice|Evident|Polarity|Person|Polite)="
)


class Span(NamedTuple):
    """A token, placed in the text."""

    start: int
    end: int
    words: Words
    first: int = 0  # the number of its first word in the whole text


class Outcome(NamedTuple):
    form: str
    gold: str
    chosen: str
    seen: bool
    sentence: str


def score_text(tagger: Tagger, treebank: Treebank, lines: bool = False) -> dict[str, float]:
    """Return F1 scores in percent, from the sentences joined by spaces or, with `lines`, one on each line."""
    document = tagger(("\n" if lines else " ").join(sentence.text for sentence in treebank.sentences), lines)
    gold, sentences = list(_gold_spans(treebank)), document.sentence_spans()
    chosen_words = (reading.words for reading in document.batch.chosen())
    starts, ends = document.column("start"), document.column("end")
    found = list(map(Span, starts, ends, chosen_words, document.batch.word_bounds.tolist()))
    stops = accumulate((len(sentence.tokens) for sentence in treebank.sentences), initial=0)
    true_words, found_words = ([word for span in spans for word in span.words] for spans in (gold, found))
    matches, words = dict(aligned(gold, found)), len(true_words) + len(found_words)
    pairs = [(true_words[true], found_words[own], document.words[own].confidence) for true, own in matches.items()]
    right = Counter(measure for true, chosen, _ in pairs for measure in _agreements(true, chosen))
    present = {"XPOS": "xpos", "UFeats": "feats", "Lemmas": "lemma", "Lemmas ignoring case": "lemma"}
    scores = {
        "Tokens": _f1({span[:2] for span in gold}, {span[:2] for span in found}),
        "Sentences": _f1(_extents(gold, pairwise(stops)), _extents(found, sentences)),
        "Words": 2 * len(pairs) / words,
        "UPOS": 2 * right["UPOS"] / words,
        **{measure: 2 * right[measure] / words for measure, column in present.items() if treebank.has(column)},
    }
    if tagger.parses and all(trees := [sentence.tree() for sentence in treebank.sentences]):
        attached = _attachments([node for tree in trees for node in tree], document.words, matches)
        scores |= {"UAS": 2 * len(attached) / words, "LAS": 2 * sum(attached) / words}
    if treebank.has("feats"):
        outcomes = [(confidence, {"UPOS", "UFeats"} <= _agreements(true, chosen)) for true, chosen, confidence in pairs]
        scores["Calibration error"] = calibration_error(outcomes)
    return {measure: round(100 * score, 2) for measure, score in scores.items()}


def _attachments(gold: list[Node], found: list[Word], matches: dict[int, int]) -> list[bool]:
    """For each word with the right head, whether its relation is right too, leaving subtypes aside."""
    labelled = []
    for true, own in matches.items():
        node, word = gold[true], found[own]
        true_head = matches.get(true - node.id + node.head) if node.head else -1
        if true_head == (own - word.id + word.head if word.head else -1):
            labelled.append(node.relation == str(word.deprel).partition(":")[0])
    return labelled


def _gold_spans(treebank: Treebank) -> Iterator[Span]:
    start = first = 0
    for sentence in treebank.sentences:
        for number, token in enumerate(sentence.tokens, 1):
            yield Span(start, start + len(token.form), token.words, first=first)
            first += len(token.words)
            start += len(token.form) + (token.space_after is not False or number == len(sentence.tokens))


def _extents(spans: list[Span], sentences: Iterable[tuple[int, int]]) -> set[tuple[int, int]]:
    return {(spans[first].start, spans[stop - 1].end) for first, stop in sentences}


def _f1(gold: set[tuple[int, int]], found: set[tuple[int, int]]) -> float:
    return 2 * len(gold & found) / (len(gold) + len(found))


def aligned(gold: list[Span], found: list[Span]) -> Iterator[tuple[int, int]]:
    """Pair the numbers of the words of equal tokens and, around a split token, of the words that are spelt alike."""
    shared_ends = {span.end for span in gold} & {span.end for span in found}
    for ours, theirs in zip(_regions(gold, shared_ends), _regions(found, shared_ends), strict=True):
        true, chosen = ([word.form.lower() for span in spans for word in span.words] for spans in (ours, theirs))
        if len(true) == len(chosen) == 1:
            yield ours[0].first, theirs[0].first
        elif len(true) > len(ours) or len(chosen) > len(theirs):
            for left, right, size in SequenceMatcher(None, true, chosen).get_matching_blocks():
                yield from ((ours[0].first + left + step, theirs[0].first + right + step) for step in range(size))


def _regions(spans: list[Span], ends: Container[int]) -> Iterator[list[Span]]:
    region = []
    for span in spans:
        region.append(span)
        if span.end in ends:
            yield region
            region = []


def _agreements(true: Entry, chosen: Entry) -> set[str]:
    checks = {
        "UPOS": true.upos == chosen.upos,
        "XPOS": true.xpos == chosen.xpos,
        "UFeats": true.feats == chosen.feats or _universal(true.feats) == _universal(chosen.feats),
        "Lemmas": true.lemma in ("", chosen.lemma),
        "Lemmas ignoring case": true.lemma.lower() in ("", chosen.lemma.lower()),
    }
    return {measure for measure, holds in checks.items() if holds}


def _universal(feats: str) -> set[str]:
    return set(filter(_UNIVERSAL_FEATURES.match, feats.split("|")))


def compare_words(tagger: Tagger, treebank: Treebank) -> list[Outcome]:
    """Tag the given words, and pair each tag of the tagger's tagset with the gold one."""
    sentences = treebank.sentences
    compare = _against_treebank if treebank.is_conllu else _against_pairs
    documents = tagger.pipe_tokens([_given(sentence) for sentence in sentences])
    return [
        Outcome(form, true, chosen, tagger.has_seen(form), document.text)
        for sentence, document in zip(track(sentences, f"Scoring {treebank.path.name}"), documents, strict=True)
        for form, true, chosen in compare(tagger, sentence, document)
    ]


def score_words(outcomes: list[Outcome]) -> dict[str, float]:
    """Return the paper's table: accuracy and error rate, overall and on words that training did not see."""
    every = [outcome.gold == outcome.chosen for outcome in outcomes]
    unknown = [outcome.gold == outcome.chosen for outcome in outcomes if not outcome.seen]
    scores: dict[str, float] = {}
    for prefix, rights in (("", every), ("Unknown ", unknown)):
        scores |= {f"{prefix}tokens": len(rights), f"{prefix}differences": len(rights) - sum(rights)}
        if rights:
            accuracy = round(100 * sum(rights) / len(rights), 2)
            scores |= {f"{prefix}accuracy": accuracy, f"{prefix}error rate": round(100 - accuracy, 2)}
    return {name.capitalize(): value for name, value in scores.items()}


def _given(sentence: GoldSentence) -> list[GivenToken]:
    """A list of words and tags keeps della and farlo whole, so there the tagger may split them."""
    return [token.given(split=sentence.block is not None) for token in sentence.tokens]


def _against_pairs(tagger: Tagger, sentence: GoldSentence, document: Document) -> Iterator[tuple[str, str, str]]:
    for token, reading in zip(sentence.tokens, document.batch.chosen(document.rows), strict=True):
        true, chosen = token.words[0], reading.words[0]
        yield (token.form, true.upos, chosen.upos) if true.upos else (token.form, true.xpos, chosen.xpos)


def _against_treebank(tagger: Tagger, sentence: GoldSentence, document: Document) -> Iterator[tuple[str, str, str]]:
    """Compare UPOS or, for another tagset, one derived label for each of that tagset's units."""
    words = [word for token in sentence.tokens for word in token.words]
    if tagger.tagset == "ud":
        yield from ((true.form, true.upos, chosen.upos) for true, chosen in zip(words, document.words, strict=True))
        return
    labels = derive(tagger.tagset, sentence, tagger.frames)
    firsts = list(accumulate((len(token.words) for token in sentence.tokens), initial=0))
    scored = [firsts[start] for start, _ in units(tagger.tagset, *gold_tokens(sentence))]
    for index in range(len(words)) if tagger.tagset == "vest" else scored:
        yield words[index].form, labels[index], document.words[index].xpos
