"""Characters to symbols that are the same in any case and Unicode form.

A symbol's low byte is its letter, or zero. Its high byte has a letter's marks, or says what else the character is.
"""

import unicodedata
from functools import lru_cache

import numpy as np

from parlata.locating.words.noise import SIGNS, find_noise

GAP, APOSTROPHE, HASH, DIGIT, _IRREGULAR, _UNSEEN, STOP, _DOT, _SIGN = range(0, 9 << 8, 1 << 8)
STRESS, _CIRCUMFLEX, _DOTS, _OTHER_MARK, ELIDED_BEFORE, ELIDED_AFTER, _NO_LETTER = (1 << bit for bit in range(8, 15))
# The letters a to z are 1 to 26. A diaeresis makes another vowel, and so another letter. All others share the rest.
DIAERESIS, _OTHER_LETTERS = 32, range(64, 256)
LETTERS = {letter: code for code, letter in enumerate("abcdefghijklmnopqrstuvwxyz", 1)}
_IS_VOWEL = np.isin(np.arange(256), [LETTERS[vowel] | mark for vowel in "aeiou" for mark in (0, DIAERESIS)])

_MARKS = {"\u0300": STRESS, "\u0301": STRESS, "\u0302": _CIRCUMFLEX, "\u0308": _DOTS | DIAERESIS}
_SIGNS = dict.fromkeys("'’‘`´ʼ′＇", APOSTROPHE) | dict.fromkeys("#＃", HASH) | dict.fromkeys(SIGNS, _SIGN) | {"ℹ": GAP}
_SIGNS |= dict.fromkeys("!?…", STOP) | {".": _DOT}
_SIGNS |= {"~": DIGIT}  # transcripts mark a word that was cut short with it, which is then no more a word than 3x is
_LOOK_ALIKES = str.maketrans({"ə": "e\u0308", "ǝ": "e\u0308", "ı": "i", "ł": "l\u0335", "ƚ": "l\u0335"})
# Filled as characters are met. Threads that race write the same values.
_table = np.full(0x110000, _UNSEEN, np.uint16)


def to_symbols(text: str) -> tuple[np.ndarray, np.ndarray]:
    """The symbols of a text that starts and ends with white space, with gaps for its noise, and their offsets in it.

    A stretched letter is cut back: *daiii* is *dai*.
    """
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    symbols = _table.take(codes)
    if (unseen := symbols == _UNSEEN).any():
        for code in np.unique(codes[unseen]).tolist():
            spelling = _spelling(chr(code))
            _table[code] = spelling[0] if len(spelling) == 1 and spelling[0] < _NO_LETTER else _IRREGULAR
        symbols = _table.take(codes)
    signs = np.flatnonzero((symbols == _SIGN) | (symbols == _DOT))
    symbols[signs] = np.where(symbols.take(signs) == _DOT, STOP, GAP)
    symbols[find_noise(codes, signs)] = GAP
    offsets = np.arange(len(symbols), dtype=np.int32)
    if (irregular := np.flatnonzero(symbols == _IRREGULAR)).size:
        symbols, offsets = _respelt(symbols, offsets, irregular, [_spelling(text[at]) for at in irregular.tolist()])
    kept = _unstretched(symbols)
    return symbols[kept], offsets[kept]


def bare(symbols: np.ndarray) -> np.ndarray:
    """The letters, without the marks that people leave out. The mute *ë* is *e*."""
    letters = symbols.astype(np.uint8)
    letters[letters == LETTERS["e"] | DIAERESIS] = LETTERS["e"]
    return letters


def are_vowels(symbols: np.ndarray) -> np.ndarray:
    return _IS_VOWEL.take(symbols & 255)


@lru_cache(maxsize=1024)
def _spelling(character: str) -> list[int]:
    """One symbol for most characters; several for a ligature; a mark with no letter for a combining accent."""
    if character in _SIGNS:
        return [_SIGNS[character]]
    if character.isdigit():
        return [DIGIT]
    if not (character.isalpha() or unicodedata.combining(character)):
        return [GAP]
    symbols = [_NO_LETTER]
    for part in unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold()).translate(
        _LOOK_ALIKES
    ):
        if part.isalpha():
            symbols.append(LETTERS.get(part) or _OTHER_LETTERS[ord(part) % len(_OTHER_LETTERS)])
        elif unicodedata.combining(part):
            symbols[-1] |= _MARKS.get(part, _OTHER_MARK)
    return symbols[1:] or symbols


def _respelt(
    symbols: np.ndarray, offsets: np.ndarray, irregular: np.ndarray, spellings: list[list[int]]
) -> tuple[np.ndarray, np.ndarray]:
    """Write out ligatures, and join each combining mark to the letter before it."""
    symbols[irregular] = [spelling[-1] for spelling in spellings]
    at = np.repeat(irregular, [len(spelling) - 1 for spelling in spellings])
    symbols = np.insert(symbols, at, [symbol for spelling in spellings for symbol in spelling[:-1]])
    offsets = np.insert(offsets, at, at)
    lone = symbols >= _NO_LETTER
    marks, symbols, offsets = symbols[lone] - _NO_LETTER, symbols[~lone], offsets[~lone]
    bearers = np.flatnonzero(lone) - np.arange(len(marks)) - 1
    np.bitwise_or.at(symbols, bearers, marks * (symbols[bearers] & 255 > 0))
    return symbols, offsets


def _unstretched(symbols: np.ndarray) -> np.ndarray:
    """Which symbols are left when three or more of a letter become two consonants or one vowel."""
    same = symbols[1:] == symbols[:-1]
    thirds = np.flatnonzero(same[1:] & same[:-1] & (symbols[2:] & 255 > 0)) + 2
    keep = np.ones(len(symbols), bool)
    keep[thirds] = False
    keep[thirds[are_vowels(symbols[thirds])] - 1] = False
    return keep
