"""From glossed tables, translations and standard text to the dialect model.

Translations add literary spellings. Standard text and strings of foreign words teach when to leave a word alone. Put
into made-up dialect, standard text also teaches which Italian makes sense.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from parlata.lexicon.glossary import Glossary
from parlata.lexicon.sounds import LONGEST_WORD, Sounds
from parlata.progress import track
from parlata.storage import Model
from parlata.text.spelling import fold
from parlata.training.dialect.alignment import aligned
from parlata.training.dialect.chooser import Example, chooser_arrays, examples
from parlata.training.dialect.glossed import Glossed, count_uses, read_glossed, tokenized, without_synonyms
from parlata.training.dialect.synthesis import foreign, made_up, retyped
from parlata.training.dialect.tables import vocabulary, with_uses

_FOLDS = 4
_MOST_COGNATES = 4
_FOREIGN_TEXTS = 1_000  # of each language, in each fold
_LONGEST_MADE_UP = 25  # tokens


def glossed_texts(tables: Iterable[Path], translations: Mapping[str, list[tuple[str, str]]]) -> list[Glossed]:
    """`translations` has each region's sentences with their Italian."""
    texts = without_synonyms([text for path in tables for text in read_glossed(path)])
    known: dict[str, dict[str, dict[str, float]]] = defaultdict(dict)
    for (form, gloss, region), count in count_uses(texts).items():
        known[region].setdefault(form, {})[gloss] = count
    first = with_uses(vocabulary(texts), texts)
    for region, pairs in track(translations.items(), "Aligning translations"):
        texts += aligned(region, pairs, known[region], partial(_by_sound, first, region))
    return texts


def _by_sound(model: Model, region: str, keys: list[str]) -> dict[str, list[str]]:
    glossary, found = Glossary(model), defaultdict(list)
    keys = [key for key in keys if 3 < len(key) <= LONGEST_WORD]
    matches = Sounds(model).matches(keys, np.full(len(keys), glossary.regions.index(region)), _MOST_COGNATES)
    for word, gloss in zip(matches.words.tolist(), matches.glosses.tolist(), strict=True):
        found[keys[word]].append(glossary.glosses.restore_key(gloss))
    return found


def standard_texts(lines: list[str]) -> list[Glossed]:
    """Lines with no dialect, in Italian or another language."""
    return [Glossed(None, forms, gaps, list(map(fold, forms))) for forms, gaps in tokenized(lines)]


def dialect_model(texts: Sequence[Glossed], epochs: int, made_up_share: float) -> Model:
    """`made_up_share` of the short standard lines are also put into made-up dialect."""
    shared, random = vocabulary(texts), np.random.default_rng(0)
    folds = [zlib.crc32(" ".join(filter(None, text.glosses)).encode()) % _FOLDS for text in texts]
    batches: list[Example] = []
    for number in track(range(_FOLDS), "Proposing glosses"):
        others = with_uses(shared, [text for text, own in zip(texts, folds, strict=True) if own != number])
        held = [text for text, own in zip(texts, folds, strict=True) if own == number]
        short = [text for text in held if not text.region and len(text.forms) <= _LONGEST_MADE_UP]
        draws = Random(number)
        invented = made_up([text for text in short if draws.random() < made_up_share], held, draws)
        seen = [*(text for text in held if text.is_text), *invented, *foreign(min(len(held), _FOREIGN_TEXTS), draws)]
        batches += examples(others, [retyped(text, draws) for text in seen], random)
    model = with_uses(shared, texts)
    tables, arrays = chooser_arrays(batches, epochs)
    recipe = {"epochs": epochs, "made_up_share": made_up_share}
    return Model(model.kind, model.engine, model.tables | tables, model.arrays | arrays, recipe=recipe)
