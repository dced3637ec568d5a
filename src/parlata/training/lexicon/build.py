"""Building the dictionary from lemma lists, paradigm tables and word frequencies."""

from collections.abc import Iterator
from pathlib import Path

from parlata.lexicon.dictionary import pack
from parlata.lexicon.reading import Entry
from parlata.progress import track
from parlata.storage import Model
from parlata.training.lexicon.discovery import adverbs, converted, discovered
from parlata.training.lexicon.numerals import numeral_entries
from parlata.training.lexicon.paradigms import Morphology
from parlata.training.lexicon.shares import estimate_shares
from parlata.training.lexicon.sources import listed_forms, read_rows, word_zipfs

SOURCES = [
    {
        "name": "Lemma lists from Morph-it! (Marco Baroni and Eros Zanchetta), by way of spacy-lookups-data",
        "licence": "CC BY-SA 2.0 or LGPL",
    },
    {"name": "Word frequencies from wordfreq (Robyn Speer)", "licence": "CC BY-SA 4.0"},
    {"name": "The choice of old words to define, from UD Italian Old", "licence": "CC BY-SA 4.0"},
    {"name": "Parlata's model-written paradigms and word tables", "licence": "MIT"},
]
PARTS = {"VERB": "verb", "NOUN": "noun", "ADJ": "adj"}


def train_lexicon(folder: Path) -> Model:
    """Build the dictionary from a folder laid out like data/lexicon."""
    sources = folder / "morphology"
    morphology = Morphology(sources)
    entries = _lemma_entries(sources, morphology)
    zipfs = word_zipfs()
    unwanted = {word for _, words in read_rows(sources / "excluded.tsv") for word in words.split()}
    entries = [entry for entry in entries if entry.lemma not in unwanted]
    candidates = {word: zipf for word, zipf in zipfs.items() if word not in unwanted}
    entries += discovered(sources / "discoveries.tsv", morphology, candidates, {entry.form for entry in entries})
    entries += converted(sources / "conversions.tsv", morphology, zipfs, entries)
    entries += adverbs({*listed_forms("adv")}, zipfs, entries)
    entries += list(_auxiliaries(sources / "auxiliaries.tsv", entries))
    tables = {path.stem: read_rows(path) for path in sorted(folder.glob("*.tsv"))}
    model = pack(estimate_shares(sources / "shares.tsv", entries, zipfs), zipfs, tables)
    model.sources = SOURCES
    return model


def _lemma_entries(folder: Path, morphology: Morphology) -> list[Entry]:
    """The entries of our own word tables, then of the listed lemmas that those leave open."""
    closed = [*_written(folder / "words.tsv", morphology), *numeral_entries(folder / "numerals.tsv", morphology)]
    named = list(_named(folder / "lemmas.tsv", morphology))
    settled = {(entry.lemma, entry.upos) for entry in named}
    # Morph-it! counts determiners and numbers among its adjectives.
    settled |= {(entry.form, "ADJ") for entry in closed if entry.upos in ("DET", "NUM") or entry.xpos == "NO"}
    return [*closed, *named, *(entry for upos in PARTS for entry in _listed(upos, morphology, settled))]


def _written(path: Path, morphology: Morphology) -> Iterator[Entry]:
    for upos, xpos, feats, name, words in read_rows(path):
        for word in words.split():
            if name:
                for entry in morphology[name].entries(word):
                    yield Entry(entry.form, word, upos, xpos, morphology.feats("", f"{entry.feats}|{feats}"))
            else:
                spelling, _, agreement = word.partition(":")
                form, _, lemma = spelling.partition("=")
                yield Entry(form, lemma or form, upos, xpos, morphology.feats(agreement, feats))


def _named(path: Path, morphology: Morphology) -> Iterator[Entry]:
    for name, lemmas in read_rows(path):
        for lemma in lemmas.split():
            yield from morphology[name].entries(lemma)


def _listed(upos: str, morphology: Morphology, settled: set[tuple[str, str]]) -> Iterator[Entry]:
    lemmas = listed_forms(PARTS[upos])
    known = set().union(*lemmas.values())
    for listed, own in track(lemmas.items(), f"Inflecting {PARTS[upos]} lemmas", len(lemmas)):
        lemma = listed[:-2] + "e" if upos == "VERB" and listed.endswith("rsi") else listed  # pentirsi is pentire
        if (lemma, upos) not in settled and (paradigm := morphology.best_class(lemma, upos, own, known)):
            yield from paradigm.entries(lemma)


def _auxiliaries(path: Path, entries: list[Entry]) -> Iterator[Entry]:
    rows = read_rows(path)
    lemmas = {lemma for lemma, _ in rows}
    for entry in entries:
        if entry.lemma in lemmas and entry.upos == "VERB":
            yield from (entry._replace(upos="AUX", xpos=xpos) for lemma, xpos in rows if lemma == entry.lemma)
