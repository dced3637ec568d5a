"""What the chooser sees of each token and of each gloss that it may have. `options` makes the columns read here."""

import numpy as np

from parlata.lexicon.sounds import LETTER_BITS
from parlata.storage import Model
from parlata.tagging.batch import Columns
from parlata.tagging.dialect.finding import ENOUGH, sums_around

KEEP = -1  # in place of a gloss: the token is read as it stands
_DENSITY_REACH = 8  # tokens
_ENDINGS = 4093  # rows that the endings of one length are hashed into
_CASES, _ZIPFS, _SOURCES, _LEVELS = 4, 8, 5, 16

Feature = tuple[np.ndarray, int]  # a value for every row, and the number of possible values


def of_glosses(model: Model, name: str, glosses: np.ndarray) -> np.ndarray:
    return model.arrays[f"glosses.{name}"][glosses].astype(np.intp) * (glosses >= 0)


def token_features(strengths: np.ndarray, gaps: np.ndarray) -> list[Feature]:
    near = sums_around(np.ones_like(strengths), gaps, _DENSITY_REACH)
    density = 8 * sums_around(strengths, gaps, _DENSITY_REACH) // near
    return [_crossed((density, _LEVELS), (strengths, ENOUGH + 1)), _crossed((np.roll(gaps, 1), 3), (gaps, 3))]


def type_features(model: Model, types: Columns, options: Columns) -> list[Feature]:
    """A form's own, and those of its two likeliest glosses."""
    regions = types["region"], len(model.tables["regions"])
    features = [
        (model.arrays["form_rows"][types["form"]] * (types["form"] >= 0), model.tables["feature_sizes"]["form"]),
        regions,
        _familiarity(types),
        (types["end2"] % _ENDINGS, _ENDINGS),
        (types["end3"] % _ENDINGS, _ENDINGS),
        _crossed(regions, (types["end2"] >> LETTER_BITS, 1 << LETTER_BITS)),
    ]
    keeps = options["gloss"] == KEEP
    is_real = keeps | (options["loose"] > 0) | (options["cost"] < np.inf)
    for rank in 0, 1:
        ranked = np.flatnonzero(is_real & (options["rank"] == rank))
        glosses, support = np.full(len(types["form"]), KEEP), np.zeros_like(types["form"])
        glosses[options["type"][ranked]] = options["word"][ranked]
        support[options["type"][ranked]] = 1 + 2 * _level(options["exact"][ranked]) + keeps[ranked]
        features += [*_gloss_features(model, glosses), (support, 1 + 2 * _LEVELS)]
    return features


def option_features(model: Model, types: Columns, options: Columns) -> list[Feature]:
    owners, keeps, by_sound = options["type"], options["gloss"] == KEEP, options["cost"] < np.inf
    source = np.select([keeps, options["exact"] > 0, options["loose"] > 0, by_sound], [0, 1, 2, 3], 4), _SOURCES
    firsts, costs = np.flatnonzero(keeps), options["cost"].clip(max=19)
    least = np.minimum.reduceat(costs, firsts)[owners]
    zipfs = np.where(keeps, 2 * types["zipf"][owners], of_glosses(model, "zipf", options["word"]))
    familiarity, size = _familiarity(types)
    features = [
        _crossed(source, (familiarity[owners], size)),
        _crossed(source, (zipfs, _LEVELS)),
        _crossed(source, (np.where(by_sound, costs, least), 20), (types["length"][owners] // 3 - 1, 4)),
        _crossed(source, (by_sound * (1 + 2 * (costs - least)), _LEVELS)),
        *_gloss_features(model, options["word"]),
    ]
    for uses in options["exact"], options["loose"]:
        totals = np.add.reduceat(uses, firsts)[owners]
        rarity = np.where(uses > 0, -1.5 * np.log2((uses + 1e-9) / (totals + 1e-9)), 11)
        features += [
            _crossed(source, (_level(uses), _LEVELS)),
            _crossed((keeps, 2), (_level(totals) // 2, _LEVELS // 2), (rarity, 12)),
        ]
    return features


def numbered(*groups: list[Feature]) -> tuple[list[np.ndarray], int]:
    """Give every feature its own range of numbers. Return a matrix for each group, and how many numbers there are."""
    tables, size = [], 0
    for group in groups:
        offsets = size + np.cumsum([0, *(own for _, own in group)])
        tables.append(np.stack([values for values, _ in group], dtype=np.intp) + offsets[:-1, None])
        size = offsets.item(-1)
    return tables, size


def _familiarity(types: Columns) -> Feature:
    return _crossed((types["case"], _CASES), (types["is_word"], 2), (types["zipf"], _ZIPFS))


def _gloss_features(model: Model, glosses: np.ndarray) -> list[Feature]:
    sizes = model.tables["feature_sizes"]
    return [(of_glosses(model, name, glosses), sizes[name]) for name in ("word", "tags", "agreement")]


def _crossed(*features: Feature) -> Feature:
    """One feature for every combination. Values are rounded down and held within their range."""
    columns, sizes = zip(*features, strict=True)
    return np.ravel_multi_index([column.astype(np.intp) for column in columns], sizes, "clip"), int(np.prod(sizes))


def _level(uses: np.ndarray) -> np.ndarray:
    """0 for no uses, and up to 15 by their logarithm."""
    return np.where(uses > 0, (np.log2(uses + 1e-9) + 8).clip(1, _LEVELS - 1), 0).astype(np.intp)
