"""What a word says apart from where it is from: how surely it is dialect, how foreign it is, how common."""

from typing import NamedTuple

import numpy as np

from parlata.locating.words.spelling import MOST_STRENGTH
from parlata.locating.words.units import RARITY_STEPS, TRAIT_STEP, to_steps
from parlata.training.locator.background import Background, frequency, zipf

# Strength is a softplus of the logs of a word's share of the words where it is most used, of its share in standard
# Italian and of its uses, and of whether the dictionary has it and the atlas calls it nationwide.
BASE, PEAK, STANDARD, USES, IN_DICTIONARY, NATIONWIDE = -2.6, 0.77, -0.81, 0.31, -0.46, -0.8
PHRASE_STRENGTH, RARE_USES = 6.5, 1.7
# In less text than this, shares are too noisy to take as they are.
LEAST_SIZE = 100_000
FOREIGNNESS_RANGE, AT_HOME = (-3.25, 3.75), 1.1
# A town's name says nothing, unless the posts use it often for a town of its size: *sora* and *massa* are words too.
PEOPLE_PER_USE, LEAST_USES, MOST_USES, NAME_STRENGTH = 3000, 1.5, 15, 3.0
DIALECT_SHARE = 0.2  # of the words in hashtags


class Uses(NamedTuple):
    """Each of the background's words, in a text of the size of all the posts."""

    size: float
    standard: np.ndarray  # its uses if the text were standard Italian
    peaks: np.ndarray  # if the text were from the place that uses it most
    uses: np.ndarray  # in the posts themselves
    populations: np.ndarray  # of the town that it names


def word_traits(background: Background, usage: Uses) -> dict[str, np.ndarray]:
    size, standard, peaks, uses, populations = usage
    is_name = populations > 0
    only_a_name = is_name & ((uses < LEAST_USES) | (populations > PEOPLE_PER_USE * uses.clip(max=MOST_USES)))
    telling = (uses > 0) & ~only_a_name
    odds = BASE + PEAK * np.log(peaks / max(size, LEAST_SIZE) + 1e-6) + STANDARD * np.log(standard / size + 2e-8)
    odds += USES * np.log1p(uses) + IN_DICTIONARY * background.in_dictionary + NATIONWIDE * background.nationwide
    strengths = np.logaddexp(0, odds) * ~background.borrowed
    strengths[uses < RARE_USES] = strengths[uses < RARE_USES].clip(max=MOST_STRENGTH)
    strengths[is_name] = strengths[is_name].clip(max=NAME_STRENGTH)
    foreignness = np.log((frequency(background.foreign) + 1.7e-7) / ((standard + AT_HOME * peaks) / size + 1.5e-9))
    return {
        "telling": telling,
        "strengths": to_steps(strengths * telling, TRAIT_STEP),
        "foreignness": to_steps(foreignness.clip(*FOREIGNNESS_RANGE) * ~is_name, TRAIT_STEP),
        "rarities": np.rint(RARITY_STEPS * telling / (1 + uses)).astype(np.int8),
        "zipfs": np.maximum(background.commonness, zipf(DIALECT_SHARE * uses / size)),
    }
