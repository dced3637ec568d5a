"""Labelled data reconciled with the lexicon: for each labelled token, the readings that agree with it best.

Treebanks differ in their conventions and their columns. Taking the nearest reading, not the gold one, lets all of
them teach one model whose output follows the lexicon's conventions.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from parlata.formats.gold import GoldSentence, GoldToken, Treebank
from parlata.formats.marked import Mark, parse_marked
from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.marks import has_tag
from parlata.lexicon.reading import VERBS, XPOS, Entry, Reading, Words, split_feats
from parlata.lexicon.steps import Step
from parlata.progress import track
from parlata.tagging.candidates import Candidates
from parlata.tagging.features import share_levels
from parlata.tagging.given import GivenToken, spell_out
from parlata.tagging.tagger import Tagger
from parlata.text.spelling import WordList, fold
from parlata.text.tokenizer import tokenize
from parlata.text.tokens import JOINED
from parlata.training.frames import learn_frames
from parlata.training.tagger.corpora import Corpus

_FAR_RARER = 1.5  # in Zipf units
_NEARLY_ALL, _HARDLY_EVER = 8, 1  # levels of a reading's share
_MOST_TAGGED_WORDS = 250_000  # of one text: each new word makes the model larger
_LEAST_SIGHTINGS = 2  # before a reading that the cascade lacks is learnt


class Example(NamedTuple):
    """One sentence."""

    forms: list[str]
    gaps: list[int]
    answers: list[list[Reading]]  # empty where a token has no label, or no reading fits it


@dataclass
class Examples:
    by_corpus: dict[str, list[Example]]
    tables: dict[str, Any]  # those that Candidates reads
    candidates: Candidates
    words: set[str]  # every form of a word in the treebanks

    def __iter__(self) -> Iterator[Example]:
        return (example for examples in self.by_corpus.values() for example in examples)


def prepare(corpora: list[Corpus]) -> Examples:
    treebanks = {corpus.name: corpus.treebank for corpus in corpora if corpus.treebank}
    main = [corpus.name for corpus in corpora if corpus.treebank and corpus.adds_readings]
    parsed = (treebanks[name] for name in main if treebanks[name].is_conllu and treebanks[name].has("lemma"))
    frames = learn_frames(sentence for bank in parsed for sentence in bank.sentences)
    tables: dict[str, Any] = {"frames": frames, "learnt": {}, "lemmas": {}}
    merged = _merged([bank.sentences if bank.has("upos") else _analysed(bank) for bank in treebanks.values()])
    banks = dict(zip(treebanks, merged, strict=True))
    tokens = Counter((token.form, token.words) for name in main for s in banks[name] for token in s.tokens)
    lemmas: Counter[str] = Counter()
    for (_, words), count in tokens.items():
        lemmas[words[0].lemma] += count
    tables["lemmas"] = {lemma: count for lemma, count in sorted(lemmas.items()) if lemma.isalpha()}
    tables["learnt"] = _missing_readings(tokens, Candidates(tables))
    if not all(bank.has("upos") for bank in treebanks.values()):
        tables["targets"] = _targets(tokens, Candidates(tables))
    candidates = Candidates(tables)
    readings = cache(candidates)
    answers = cache(lambda form, words: nearest(words, readings(form)))

    def example(sentence: GoldSentence) -> Example:
        gaps = spell_out([[token.given() for token in sentence.tokens]], "")[1].gaps.tolist()
        return Example([t.form for t in sentence.tokens], gaps, [answers(t.form, t.words) for t in sentence.tokens])

    by_corpus = {
        corpus.name: [*map(example, banks.get(corpus.name, ()))]
        + [_marked(line, readings, candidates.wordlist) for line in corpus.marked]
        for corpus in track([corpus for corpus in corpora if corpus.treebank or corpus.marked], "Matching readings")
    }
    given = {w.form for bank in treebanks.values() for s in bank.sentences for token in s.tokens for w in token.words}
    return Examples(by_corpus, tables, candidates, given)


def complete(examples: Examples, names: list[str]) -> None:
    """Give the unmarked tokens of some corpora the bundled tagger's readings, and settle what a mark leaves open."""
    readings = cache(examples.candidates)
    for own in map(examples.by_corpus.__getitem__, names):
        given = ([GivenToken(form, (), gap != JOINED) for form, gap in zip(*e[:2], strict=True)] for e in own)
        for (forms, _, answers), document in zip(own, Tagger(dialect=False).pipe_tokens(given), strict=True):
            for token, reading in enumerate(document.batch.chosen(document.rows)):
                answers[token] = nearest(reading.words, answers[token] or readings(forms[token])) or answers[token]


def add_tagged_text(examples: Examples, corpora: list[Corpus]) -> None:
    """Add a sample of each plain text, with the bundled tagger's readings.

    It shows how often each reading is really used, which marked sentences, written around the rare ones, do not.
    """
    answers = cache(lambda form, words: nearest(words, examples.candidates(form)))
    for corpus in track([corpus for corpus in corpora if corpus.text], "Tagging plain text"):
        sample = corpus.text[:: 1 + sum(line.count(" ") for line in corpus.text) // _MOST_TAGGED_WORDS]
        own = examples.by_corpus[corpus.name] = []
        for batch in Tagger(dialect=False).batches(sample):
            forms, gaps = batch.tokens["form"].tolist(), batch.tokens["gap"].tolist()
            found = [answers(form, reading.words) for form, reading in zip(forms, batch.chosen(), strict=True)]
            own += [Example(forms[a:b], gaps[a:b], found[a:b]) for a, b in pairwise(batch.sentence_bounds.tolist())]


def _marked(line: str, readings: Callable[[str], list[Reading]], wordlist: WordList) -> Example:
    text, marks = parse_marked(line)
    tokens = tokenize(text, wordlist, lines=True)
    answers: list[list[Reading]] = [[] for _ in tokens.forms]
    for mark in marks:
        token = tokens.starts.searchsorted(mark.offset, "right") - 1
        answers[token] = fitting(mark, readings(tokens.forms[token]))
    return Example(tokens.forms, tokens.gaps.tolist(), answers)


def fitting(mark: Mark, readings: list[Reading]) -> list[Reading]:
    """The readings that a mark allows. Between a participle and its adjective, the treebanks' habit decides."""
    tagged = [r for r in readings if has_tag(r.words[0], mark.tag)]
    tagged = [r for r in tagged if (len(r.words) > 1) == mark.has_pronouns or r.words[0].upos == "ADP"]
    found = [r for r in tagged if r.words[0].lemma.lower() == mark.lemma.lower()]
    found = found or (tagged if mark.tag in ("N", "A", "NP", "P", "D") else [])
    if other := found and {"A": "pp", "pp": "A"}.get(mark.tag):
        found += [r for r in readings if len(r.words) == 1 and has_tag(r.words[0], other) and r.words[0].upos != "DET"]
    return found


def nearest(gold: Words, readings: list[Reading]) -> list[Reading]:
    """Return the readings with the gold split and UPOS that agree most with the other columns that it has."""
    alike = [r for r in readings if len(r.words) == len(gold) and r.words[0].upos == gold[0].upos]
    alike = _without_rare_verbs(alike) if gold[0].upos == "VERB" and len(alike) > 1 else alike
    scores = [_agreement(gold[0], reading) for reading in alike]
    if not gold[0].lemma and len(alike) > 1:  # visto is surely from vedere, not vistare
        zipfs = [Dictionary.bundled().zipf(reading.words[0].lemma) for reading in alike]
        scores = [score - 0.05 * (zipf < max(zipfs) - _FAR_RARER) for score, zipf in zip(scores, zipfs, strict=True)]
    return [reading for reading, score in zip(alike, scores, strict=True) if score == max(scores)]


def _without_rare_verbs(readings: list[Reading]) -> list[Reading]:
    """Leave out a verb that the form hardly ever belongs to, when nearly all its uses are one other verb's.

    Treebanks' lemmas and features are partly automatic: the tweets have "ho capito" as the present of capitare.
    """
    levels = share_levels(readings[0].words[0].form, readings, Dictionary.bundled())
    usual = {r.words[0].lemma for r, level in zip(readings, levels, strict=True) if level == _NEARLY_ALL}
    pairs = zip(readings, levels, strict=True)
    return [r for r, level in pairs if not usual or r.words[0].lemma in usual or (level or 0) > _HARDLY_EVER]


def _agreement(gold: Entry, reading: Reading) -> float:
    entry = reading.words[0]
    score: float = 8 * (entry.xpos == gold.xpos) + 3 * (entry.lemma.lower() == gold.lemma.lower())
    if gold.feats or (gold.lemma and gold.xpos):
        true, offered = split_feats(gold.feats), split_feats(entry.feats)
        score += sum(-0.25 if name not in true else 1 if true[name] == value else -1 for name, value in offered.items())
    return score - 0.1 * (reading.step in (Step.SPELLING, Step.OLD))


def _merged(banks: list[list[GoldSentence]]) -> list[list[GoldSentence]]:
    """Keep one copy of a sentence that several treebanks have: the first, with the columns that it lacks filled in."""
    places: dict[tuple[str, ...], tuple[int, int]] = {}
    merged: list[list[GoldSentence]] = [[] for _ in banks]
    for number, bank in enumerate(banks):
        for sentence in bank:
            key = tuple(fold(token.form) for token in sentence.tokens)
            home, index = places.setdefault(key, (number, len(merged[number])))
            if home == number:
                merged[number].append(sentence)
            else:
                merged[home][index] = GoldSentence(list(map(_completed, merged[home][index].tokens, sentence.tokens)))
    return merged


def _completed(token: GoldToken, other: GoldToken) -> GoldToken:
    if token.words[0].lemma or [word.upos for word in token.words] != [word.upos for word in other.words]:
        return token
    pairs = zip(token.words, other.words, strict=True)
    return token._replace(words=tuple(word._replace(lemma=full.lemma, feats=full.feats) for word, full in pairs))


def _analysed(treebank: Treebank) -> list[GoldSentence]:
    """Give words that have only a tag of another tagset the bundled tagger's reading, with that tag as XPOS."""
    documents = Tagger(dialect=False).pipe_tokens(
        [GivenToken(t.form) for t in sentence.tokens] for sentence in treebank.sentences
    )
    return [
        GoldSentence(
            [
                token._replace(words=tuple(word._replace(xpos=token.words[0].xpos) for word in reading.words))
                for token, reading in zip(sentence.tokens, document.batch.chosen(document.rows), strict=True)
            ]
        )
        for sentence, document in zip(treebank.sentences, documents, strict=True)
    ]


def _targets(tokens: Counter[tuple[str, Words]], candidates: Candidates) -> dict[str, dict[str, list[str]]]:
    """Return the other tagset's tags that go with each form and each internal tag, commonest first."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for (form, words), count in tokens.items():
        tags[""][words[0].xpos] += count
        for reading in nearest(words, candidates(form))[:1]:
            forms[f"{fold(form)} {reading.tag}"][words[0].xpos] += count
            tags[reading.tag][words[0].xpos] += 1
    return {
        name: {key: [tag for tag, _ in counts.most_common(3)] for key, counts in table.items()}
        for name, table in (("forms", forms), ("tags", tags))
    }


def _missing_readings(tokens: Counter[tuple[str, Words]], candidates: Candidates) -> dict[str, list[list[list[str]]]]:
    """Return, by folded form, the gold readings whose split or UPOS the cascade does not offer."""
    sightings: dict[tuple[str, int, str], Counter[Words]] = defaultdict(Counter)
    totals: Counter[str] = Counter()
    for (form, words), count in track(tokens.items(), "Reading the treebanks"):
        totals[fold(form)] += count
        readings, upos = candidates(form), words[0].upos
        is_left_unsplit = upos in VERBS and any(reading.step == Step.CLITICS for reading in readings)
        if upos in XPOS and form[0] not in "@#" and not is_left_unsplit and not nearest(words, readings):
            sightings[fold(form), len(words), upos][_general(form, words, readings)] += count
    learnt = defaultdict(list)
    for (key, _, _), variants in sightings.items():
        if variants.total() >= max(_LEAST_SIGHTINGS, totals[key] / 1000):
            fullest = max(variants, key=lambda words: (bool(words[0].lemma), variants[words]))
            learnt[key].append([list(word) for word in fullest])
    return dict(learnt)


def _general(form: str, words: Words, readings: list[Reading]) -> Words:
    """Return a gold reading as it is stored: a whole token's own spelling left out, and missing columns filled."""
    if len(words) > 1:
        return tuple(word._replace(lemma=word.lemma or word.form.lower(), xpos=word.xpos or "X") for word in words)
    _, lemma, upos, xpos, feats = words[0]
    if not lemma and upos in (*VERBS, "ADJ", "DET", "NOUN", "PRON"):  # po' as a noun is still poco
        entries = (r.words[0] for r in readings if r.step in (Step.LEMMA, Step.VERB) and len(r.words) == 1)
        lemma = next((e.lemma for e in entries if (e.upos in VERBS) == (upos in VERBS) and e.upos != "PROPN"), "")
    keeps_spelling = upos in ("PROPN", "X", "SYM", "PUNCT", "NUM")
    return (Entry("", "" if keeps_spelling else lemma or fold(form), upos, xpos or XPOS[upos], feats),)
