"""Making the bundled model small. The evidence of rare words is rounded, since coarse numbers compress well.

Common words keep theirs exactly, because errors in them add up over a text.
"""

import numpy as np

COARSE_STEPS = 5
COMMON_RARITY = 9  # steps, which is between two and three uses
_NUMBERS = ("row_numbers", "loose_row_numbers", "pair_row_numbers", "phrase_row_numbers")


def compressed(arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Rows that are then equal become one, and the first stays the one that says nothing."""
    rows = arrays["rows"].copy()
    rare = np.setdiff1d(
        np.append(arrays["row_numbers"], arrays["loose_row_numbers"]),
        arrays["row_numbers"][arrays["rarities"] <= COMMON_RARITY],
    )
    rows[rare] = np.rint(rows[rare] / COARSE_STEPS) * COARSE_STEPS
    rows[~np.isin(np.arange(len(rows)), np.concatenate([arrays[name] for name in _NUMBERS]))] = 0
    _, firsts, numbers = np.unique(rows.view(f"V{rows.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return arrays | {"rows": rows[firsts]} | {name: numbers[arrays[name]].astype(np.uint32) for name in _NUMBERS}
