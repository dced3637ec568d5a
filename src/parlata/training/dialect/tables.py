"""From glossed texts to the arrays of a glossary."""

import re
from collections import Counter
from collections.abc import Sequence

import marisa_trie
import numpy as np
from scipy.sparse import csr_array

from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.glossary import CLITIC_MARK, COUNT_STEPS, LIKENESS_STEPS, loose_keys
from parlata.lexicon.reading import XPOS, split_feats
from parlata.lexicon.sounds import ITALIAN_LETTERS
from parlata.lexicon.steps import AS_SPELT, DICTIONARIES
from parlata.storage import Model
from parlata.tagging.dialect.options import STAND_IN_MARK
from parlata.tagging.dialect.surroundings import EXACT_WEIGHT
from parlata.text.spelling import fold
from parlata.training.dialect.correspondences import commonest_letters, rule_arrays, trie_arrays
from parlata.training.dialect.glossed import Glossed, count_uses, is_italian
from parlata.training.dialect.signs import foreign_strengths, strengths

STAND_INS = (
    *("bicchiere", "sedia", "bicchieri", "sedie", "strano", "strana", "strani", "strane", "lentamente"),
    *("trov" + ending for ending in ("are", "ando", "ato", "o", "a", "iamo", "ano", "ava", "avano", "ò", "arono")),
)
UPOS = ["", *XPOS]
_SOUGHT_ZIPF, _COMMON_VERB_ZIPF, _RARE_FORM = 1.5, 2.5, 2.2
_SELDOM_USED = re.compile(r"Plur\|Person=[12]\|Tense=(?:Past|Imp|Fut)|Cnd.*Plur|Sub.*Plur")
_OWN_ROW = 6  # sightings, from which a form or a gloss has its own embedding
_LEAST_LIKENESS, _MOST_LIKENESS = 0.004, 0.5
_REGION_PRIOR = 60_000  # added to each region's uses, or the smallest would claim every word that it has
_RATE_SCALE = 1e6  # a form that a region lacks is taken to be one word in so many


def gloss_tags(gloss: str) -> tuple[str, str, str]:
    """A gloss's likeliest UPOS, the tags that it may have, and what its likeliest reading agrees in."""
    first, *others = gloss.removeprefix(STAND_IN_MARK).split() or [""]
    if first.startswith(CLITIC_MARK):
        return "PRON", " ".join([CLITIC_MARK, *(gloss_tags(word)[0] for word in others[-1:])]), first
    lexicon = Lexicon.bundled()
    is_name = not lexicon.wordlist.is_word(first) and (
        first in lexicon.wordlist.places or first in lexicon.wordlist.names
    )
    readings = [r for r in lexicon.readings(first.title() if is_name else first) if r.step in AS_SPELT]
    if not readings:
        return "", "", ""
    shares = lexicon.dictionary.shares(first)
    readings.sort(key=lambda reading: -shares.get(reading.words[0][1:], 7 * (reading.step in DICTIONARIES)))
    likely = [r for r in readings[:1] + readings[1:4] if r is readings[0] or shares.get(r.words[0][1:], 8) >= 4]
    tags = dict.fromkeys(r.words[0].xpos + "+" * (len(r.words) > 1) for r in likely)
    features = split_feats(readings[0].words[-(readings[0].words[0].upos == "ADP")].feats)
    agreement = [features.get(name, "") for name in ("Gender", "Number", "Person", "VerbForm", "Mood", "Tense")]
    return (
        readings[0].words[0].upos,
        " ".join([*tags, *(">" + gloss_tags(w)[0] for w in others[-1:])]),
        " ".join(agreement),
    )


def vocabulary(texts: Sequence[Glossed]) -> Model:
    """What the glossaries of all the folds share: the forms, the glosses and their features."""
    dictionary, uses = Lexicon.bundled().dictionary, count_uses(texts)
    zipfs = sought_words()
    stand_ins = [STAND_IN_MARK + word for word in STAND_INS]
    sightings = Counter(fold(form) for text in texts if text.is_text and text.region for form in text.forms)
    forms = marisa_trie.Trie(
        sorted(
            {form for form, _, _ in uses}
            | set(foreign_strengths())
            | {f for f, n in sightings.items() if n >= _OWN_ROW}
        )
    )
    glosses = marisa_trie.Trie(sorted({*zipfs, *stand_ins, *(gloss for _, gloss, _ in uses)}))
    form_list, gloss_list = ([trie.restore_key(number) for number in range(len(trie))] for trie in (forms, glosses))
    upos, tags, agreements = zip(*map(gloss_tags, gloss_list), strict=True)
    given = Counter(gloss for text in texts if text.is_text and text.region for gloss in text.glosses)
    given.update(stand_ins * 4 * _OWN_ROW)
    arrays = {
        "forms": np.frombuffer(forms.tobytes(), np.uint8),
        "glosses": np.frombuffer(glosses.tobytes(), np.uint8),
        "form_rows": _rows(form_list, sightings, 2 * _OWN_ROW),
        "glosses.word": _rows(gloss_list, given, 4 * _OWN_ROW),
        "glosses.tags": _rows(
            tags,
            Counter(tags)
            + Counter({own: given[g] for g, own in zip(gloss_list, tags, strict=True) if given[g] > _OWN_ROW}),
            _OWN_ROW,
        ),
        "glosses.agreement": _rows(agreements, Counter(agreements), 1),
        "glosses.upos": np.array(list(map(UPOS.index, upos)), np.uint8),
        "glosses.zipf": np.array(
            [2 * min(dictionary.zipf(word.lstrip(CLITIC_MARK)) for word in gloss.split()) for gloss in gloss_list],
            np.uint8,
        ),
        "stand_ins": np.array([glosses[word] for word in stand_ins], np.int32),
        **trie_arrays(zipfs, glosses),
    }
    sizes = {name: int(arrays[f"glosses.{name}"].max()) + 1 for name in ("word", "tags", "agreement")}
    tables = {
        "regions": sorted({region for _, _, region in uses}),
        "letters": commonest_letters(form_list),
        "feature_sizes": sizes | {"form": int(arrays["form_rows"].max()) + 1},
    }
    return Model("dialect", "glossary", tables, arrays)


def sought_words() -> dict[str, float]:
    """The Italian words that a search by sound can reach. A common verb's rare forms borrow from its frequency."""
    dictionary = Lexicon.bundled().dictionary
    zipfs = {word: zipf for word, zipf in dictionary.frequencies() if zipf >= _SOUGHT_ZIPF}
    for word in dictionary.forms():
        verbs = (e for e in dictionary.entries(word) if e.upos == "VERB" and not _SELDOM_USED.search(e.feats))
        if (zipf := max((dictionary.zipf(entry.lemma) for entry in verbs), default=0)) >= _COMMON_VERB_ZIPF:
            zipfs[word] = max(dictionary.zipf(word), min(zipf - _RARE_FORM, _SOUGHT_ZIPF + 0.3))
    spelt = (word for word in zipfs if set(word) <= set(ITALIAN_LETTERS[1:]))
    return {word: zipfs[word] for word in spelt if word in dictionary or (len(word) > 3 and is_italian(word))}


def _rows(values: Sequence[str], counts: Counter, least: int) -> np.ndarray:
    """Number the common values from 1, and give the others 0."""
    numbers = {value: number for number, value in enumerate(dict.fromkeys(v for v in values if counts[v] >= least), 1)}
    return np.array([numbers.get(value, 0) for value in values], np.uint16)


def with_uses(shared: Model, texts: Sequence[Glossed]) -> Model:
    """Add the glossary and the sound correspondences of some texts."""
    regions: list[str] = shared.tables["regions"]
    forms, glosses = (marisa_trie.Trie().frombytes(shared.arrays[name].tobytes()) for name in ("forms", "glosses"))
    uses = count_uses(texts)
    italian = Counter(gloss for text in texts if not text.region for gloss in text.glosses if gloss)
    keys = loose_keys(form for form, _, _ in uses)
    loose = marisa_trie.Trie(sorted(set(keys)))
    rows = np.array(
        [
            (loose[key], forms[form], glosses[gloss], regions.index(region), form != gloss)
            for key, (form, gloss, region) in zip(keys, uses, strict=True)
        ]
    )
    counts, order = np.array(list(uses.values())), np.lexsort(rows.T[::-1])
    dialect = rows[rows[:, 4] > 0]
    likeness = _likeness(dialect, counts[rows[:, 4] > 0], len(regions))
    totals = np.bincount(rows[:, 3], counts, len(regions)) @ likeness + _REGION_PRIOR
    pairs = [
        (form, gloss, regions.index(region))
        for form, gloss, region in uses
        if form != gloss or form in Lexicon.bundled().dictionary
    ]
    arrays = {
        "loose_keys": np.frombuffer(loose.tobytes(), np.uint8),
        "loose_sizes": np.bincount(rows[:, 0]).astype(np.uint16),
        "uses.form": rows[order, 1].astype(np.int32),
        "uses.gloss": rows[order, 2].astype(np.int32),
        "uses.region": rows[order, 3].astype(np.uint8),
        "uses.count": np.rint(counts[order] * COUNT_STEPS).clip(1, 65_535).astype(np.uint16),
        "likeness": np.rint(likeness * LIKENESS_STEPS).astype(np.uint16),
        "region_scales": _RATE_SCALE / (EXACT_WEIGHT * COUNT_STEPS * LIKENESS_STEPS * totals),
        "strengths": strengths(uses, italian, forms),
        **rule_arrays(pairs, shared.tables["letters"], likeness),
    }
    return Model(shared.kind, shared.engine, shared.tables, shared.arrays | arrays)


def _likeness(rows: np.ndarray, counts: np.ndarray, regions: int) -> np.ndarray:
    """How much two regions use the same forms with the same meanings."""
    pairs = np.unique(rows[:, 1] * len(rows) * 9 + rows[:, 2], return_inverse=True)[1]
    profiles = csr_array((np.log1p(counts) ** 2, (rows[:, 3], pairs)), (regions, pairs.max() + 1))
    products = (profiles @ profiles.T).toarray() + 1e-9
    cosines = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    return np.maximum((cosines**2).clip(_LEAST_LIKENESS, _MOST_LIKENESS), np.eye(regions))
