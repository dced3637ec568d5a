"""The paper's cleaning of a post."""

import unicodedata

import regex

from parlata.text.cleaning import clean

_TAGS = r"\[[A-Z_]+\]|(?<!\w)@\w+|(?:https?://|\bwww\.)\S+"
_EMOJI = (
    r"[#*\d]\ufe0f?\u20e3"
    r"|[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\u200d\ufe0e\ufe0f\U000e0020-\U000e007f]"
    r"|\p{Cs}"  # half of an emoji that was cut in two
)
_UNWANTED = regex.compile(f"{_TAGS}|{_EMOJI}")


def strip_emoji_and_tags(text: str) -> str:
    """Drop emoji, masks such as [USER], and the mentions and links that such masks stand for."""
    return " ".join(_UNWANTED.sub(" ", unicodedata.normalize("NFC", clean(text).text)).split())
