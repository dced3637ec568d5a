"""The glosses that each token of a stretch may have: listed ones, those that it sounds like, and stand-ins."""

from typing import NamedTuple

import numpy as np

from parlata.caching import RowCache, lazy
from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.glossary import COUNT_STEPS, LIKENESS_STEPS, Glossary
from parlata.lexicon.sounds import COST_STEPS, Matches, Sounds
from parlata.ranges import flatten, ranges
from parlata.storage import Model
from parlata.tagging.batch import Columns
from parlata.tagging.dialect.features import KEEP, numbered, of_glosses, option_features, token_features, type_features
from parlata.tagging.dialect.finding import inside_sentences
from parlata.tagging.dialect.forms import CAPITALISED, LOWER, MOST_CACHED, NAME, Describer
from parlata.tagging.dialect.surroundings import are_standard, likeliest_regions
from parlata.text.spelling import fold

# Before an Italian word that stands in for one that nothing explains: it lends its tags, and not its meaning.
STAND_IN_MARK = "?"
_MOST_LISTED, _MOST_BY_SOUND = 6, 3
_WELL_ATTESTED = 1.5  # uses in its region, from which a form needs no search by sound
_FAMILIAR_ZIPF = 3.5


class Options(NamedTuple):
    """A type is a form in a region, as a name or not, open to doubt or not. Its options stand together, KEEP first."""

    types: np.ndarray  # each token's
    regions: np.ndarray  # each type's
    are_strange: np.ndarray  # in lower case, and neither an Italian word nor a chat spelling
    counts: np.ndarray
    glosses: np.ndarray  # each option's
    classes: np.ndarray  # its likeliest part of speech
    is_listed: np.ndarray
    token_features: np.ndarray
    type_features: np.ndarray
    option_features: np.ndarray
    embeddings: int  # the number of distinct features

    def by_token(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """List the options of all the tokens: where each token's start, how many it has, and each one's row."""
        counts = self.counts[self.types]
        firsts, rows = flatten((self.counts.cumsum() - self.counts)[self.types], counts)
        return firsts, counts, rows


class Proposer:
    def __init__(self, model: Model, glossary: Glossary, lexicon: Lexicon) -> None:
        self._model, self._glossary = model, glossary
        self._describe = Describer(glossary, lexicon, model.tables["letters"])
        self._matched = RowCache(self._match, MOST_CACHED)

    @lazy
    def _sounds(self) -> Sounds:
        return Sounds(self._model)

    def __call__(self, forms: list[str], gaps: np.ndarray, strengths: np.ndarray) -> Options:
        numbering = {form: number for number, form in enumerate(dict.fromkeys(forms))}
        tokens = np.fromiter(map(numbering.__getitem__, forms), np.intp, len(forms))
        words = self._describe(list(numbering))
        is_name = words["case"][tokens] == CAPITALISED
        is_name[is_name] = inside_sentences(forms, gaps, np.flatnonzero(is_name))
        is_standard = are_standard(words, tokens, gaps, strengths)
        regions = likeliest_regions(self._glossary, words, tokens, gaps, strengths)
        shape = len(self._glossary.regions), 2, 2, len(numbering)
        keys = np.ravel_multi_index((regions, is_name, is_standard, tokens), shape)
        distinct, token_types = np.unique(keys, return_inverse=True)
        regions, names, standard, rows = np.unravel_index(distinct, shape)
        types = {name: column[rows] for name, column in words.items()} | {"region": regions}
        types["case"][names > 0] = NAME
        types["size"][standard > 0] = types["is_spelt"][standard > 0] = 0  # so that KEEP is their only option
        model, options = self._model, self._options(types)
        (by_token, by_type, by_option), size = numbered(
            token_features(strengths, gaps),
            type_features(model, types, options),
            option_features(model, types, options),
        )
        return Options(
            types=token_types,
            regions=regions,
            are_strange=(types["case"] == LOWER) & ~(types["is_word"] | types["is_chat"]),
            counts=np.bincount(options["type"]),
            glosses=options["gloss"],
            classes=of_glosses(model, "upos", options["word"]),
            is_listed=options["loose"] > 0,
            token_features=by_token,
            type_features=by_type,
            option_features=by_option,
            embeddings=size,
        )

    def _match(self, keys: list[str]) -> np.ndarray:
        """Each key is a region's number, as a character, and then a form. Where matches run out, the gloss is KEEP."""
        regions = np.array([ord(key[0]) for key in keys])
        found = self._sounds.matches([fold(key[1:]) for key in keys], regions, _MOST_BY_SOUND)
        rows = np.full(len(keys), KEEP, [("glosses", "i4", _MOST_BY_SOUND), ("costs", "i2", _MOST_BY_SOUND)])
        cells = found.words, np.arange(len(found.words)) - found.words.searchsorted(found.words)
        rows["glosses"][cells], rows["costs"][cells] = found.glosses, found.costs
        return rows

    def _by_sound(self, forms: np.ndarray, regions: np.ndarray) -> Matches:
        if not len(forms):
            return Matches(*np.zeros((3, 0), np.intp))
        rows = self._matched([chr(region) + form for region, form in zip(regions.tolist(), forms, strict=True)])
        cells = np.nonzero(rows["glosses"] != KEEP)
        return Matches(cells[0], rows["glosses"][cells], rows["costs"][cells])

    def _options(self, types: Columns) -> Columns:
        """A row for each type and gloss: its uses as spelt and however spelt, and the cost of reaching it by sound.

        A name gets only what is listed with its very spelling.
        """
        uses, everyone, is_name = self._glossary.uses, np.arange(len(types["form"])), types["case"] == NAME
        owners, rows = everyone.repeat(types["size"]), ranges(types["start"], types["size"])
        is_exact = uses["form"][rows] == types["form"][owners]
        owners, rows, is_exact = (column[is_exact | ~is_name[owners]] for column in (owners, rows, is_exact))
        likeness = self._glossary.likeness[uses["region"][rows], types["region"][owners]]
        loose = uses["count"][rows] / (COUNT_STEPS * LIKENESS_STEPS) * likeness
        is_italian = types["is_word"] & (types["zipf"] >= _FAMILIAR_ZIPF)
        is_open = types["is_spelt"] & (types["length"] > 2) & ~(is_italian | is_name | types["is_chat"])
        sought = np.flatnonzero(is_open & (np.bincount(owners, loose * is_exact, len(everyone)) < _WELL_ATTESTED))
        stand_ins, strangers = self._model.arrays["stand_ins"], sought[~types["is_word"][sought]]
        found = self._by_sound(types["text"][sought], types["region"][sought])
        owners = np.concatenate([owners, everyone, strangers.repeat(len(stand_ins)), sought[found.words]])
        glosses = np.concatenate(
            [uses["gloss"][rows], np.full(len(everyone), KEEP), np.tile(stand_ins, len(strangers)), found.glosses]
        )
        glosses[glosses == types["itself"][owners]] = KEEP
        pairs, places = np.unique(owners << 32 | glosses + 1, return_inverse=True)
        options = {
            "type": pairs >> 32,
            "gloss": (pairs & 0xFFFFFFFF) - 1,
            "exact": np.bincount(places[: len(rows)], loose * is_exact, len(pairs)),
            "loose": np.bincount(places[: len(rows)], loose, len(pairs)),
            "cost": np.full(len(pairs), np.inf),
        }
        options["cost"][places[len(places) - len(found.costs) :]] = found.costs / COST_STEPS
        options["word"] = np.where(options["gloss"] == KEEP, types["itself"][options["type"]], options["gloss"])
        return self._pruned(options)

    def _pruned(self, options: Columns) -> Columns:
        """Rank each type's options, and drop the least likely of those that are listed."""
        keeps = options["gloss"] == KEEP
        weights = options["exact"] + options["loose"] / 16 + 9 * np.exp(-options["cost"])
        weights *= keeps | (of_glosses(self._model, "upos", options["word"]) > 0)
        order = np.lexsort((-weights, options["type"]))
        options["rank"] = np.empty_like(order)
        options["rank"][order] = np.arange(len(order)) - options["type"].searchsorted(options["type"])
        is_kept = keeps | (options["loose"] == 0) | ((options["rank"] < _MOST_LISTED) & (weights > 0))
        return {name: column[is_kept] for name, column in options.items()}
