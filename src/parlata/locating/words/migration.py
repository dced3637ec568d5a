"""Opening the `words` locators that earlier releases saved."""

from dataclasses import replace

import numpy as np

from parlata.locating.words.units import MOST_STEPS
from parlata.storage import FORMAT_VERSION, Model

_STRONGER = 1.3  # its strengths were set against a lower bar


def upgraded(model: Model) -> Model:
    """Format 1 had no loose spellings, atlas or languages, and its only phrases were pairs of words in towns' names."""
    if model.format == FORMAT_VERSION:
        return model
    arrays, nothing = dict(model.arrays), np.zeros(0, np.uint32)
    telling, is_name, rows = arrays.pop("telling"), arrays.pop("pair_is_name"), arrays["rows"]
    arrays |= {
        "rows": np.concatenate([np.zeros((1, rows.shape[1]), np.int8), rows, arrays.pop("pair_rows")]),
        "row_numbers": telling.cumsum(dtype=np.uint32) * telling,
        "pair_row_numbers": ((~is_name).cumsum(dtype=np.uint32) + len(rows)) * ~is_name,
        "pair_opens_phrase": is_name,
        "phrase_keys": arrays["pair_keys"][is_name],
        "rarities": np.zeros(len(telling), np.int8),
        "languages": np.full(len(telling), 2**16 - 1, np.uint16),
        **dict.fromkeys(["nationwide", "borrowed"], np.zeros(len(telling), bool)),
        "strengths": np.rint(arrays["strengths"] * _STRONGER).clip(max=MOST_STEPS).astype(np.int8),
        "loose_keys": nothing,
        "loose_row_numbers": nothing,
    }
    # Its sums were divided by a power of their size. These constants give nearly the same curve.
    tables = {"sharpness": 0.5 * model.tables["sharpness"], "saturation": 50, "fading": 8, "letters": 0.5}
    tables |= {"spellings": "\n".join(model.tables["spellings"])}
    return replace(model, tables=model.tables | tables, arrays=arrays, format=FORMAT_VERSION)
