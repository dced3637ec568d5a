"""How the uses of an ambiguous form divide among its entries."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from parlata.lexicon.marks import has_tag
from parlata.lexicon.reading import GRAMMATICAL, Entry
from parlata.training.lexicon.sources import read_rows

_ROUNDS = 40
_UNSEEN_USES = 2.0  # in a billion words, for a form that the frequency list lacks


def estimate_shares(path: Path, entries: list[Entry], zipfs: dict[str, float]) -> dict[Entry, float]:
    """Each entry's share of its form: as the table lists it, or else by expectation-maximisation.

    An entry is taken to be used in proportion to its lemma's frequency and to that of its inflection. The forms that
    have only one entry show both, so the rarity of dissare tells on dissi.
    """
    entries = list(dict.fromkeys(entries))
    forms = _numbered([entry.form for entry in entries])
    lemmas = _numbered([(entry.lemma, _word_class(entry)) for entry in entries])
    cells = _numbered([(entry.upos, entry.xpos, entry.feats, entry.form[-1] in "lmnr'") for entry in entries])
    uses = np.array([10 ** zipfs[entry.form] if entry.form in zipfs else _UNSEEN_USES for entry in entries])
    listed = _listed(path, entries)
    by_lemma, by_cell = np.ones(lemmas.max() + 1), np.ones(cells.max() + 1)
    for _ in range(_ROUNDS):
        rates = by_lemma[lemmas] * by_cell[cells]
        shares = np.where(np.isnan(listed), rates / np.bincount(forms, rates)[forms], listed)
        counts = uses * shares + 1e-3
        by_lemma = np.bincount(lemmas, counts) / np.bincount(lemmas, by_cell[cells])
        # Each lemma has an equal say, or essere and avere would set the rate of every inflection.
        weights = 1 / (by_lemma[lemmas] + np.median(by_lemma))
        by_cell = np.bincount(cells, counts * weights) / np.bincount(cells, by_lemma[lemmas] * weights)
    # Nothing tells apart the uses of a grammatical word, such as che, so they count alike.
    closed = np.bincount(forms, [entry.upos in GRAMMATICAL for entry in entries])[forms] > 0
    shares = np.where(closed & np.isnan(listed), 1 / np.bincount(forms)[forms], shares)
    return dict(zip(entries, shares.tolist(), strict=True))


def _word_class(entry: Entry) -> str:
    return "VERB" if entry.upos == "AUX" else entry.upos


def _numbered(keys: Sequence[object]) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _listed(path: Path, entries: list[Entry]) -> np.ndarray:
    """The table's share for each entry, or NaN where it lacks the form."""
    rows = defaultdict(list)
    for form, lemma, tag, share in read_rows(path):
        rows[form].append((lemma, tag, int(share) / 100))
    shares = np.full(len(entries), np.nan)
    for index, entry in enumerate(entries):
        if entry.form in rows:
            # A table's subjunctive is in the third person, and stands for the other two.
            alike = entry._replace(feats=entry.feats.replace("Person=1", "Person=3").replace("Person=2", "Person=3"))
            own = [(tag, share) for lemma, tag, share in rows[entry.form] if lemma == entry.lemma]
            shares[index] = sum(share for tag, share in own if has_tag(entry, tag)) or sum(
                share / 4 for tag, share in own if tag == "s3s" and has_tag(alike, tag)
            )
    return shares
