"""Where the dialect words of a tagged text are from."""

from collections.abc import Iterator

from parlata.locating.guess import Guess
from parlata.locating.locator import Locator
from parlata.tagging.batch import TokenTable, objects
from parlata.tagging.document import Document, Sentence, documents

# A word that the tagger reads as standard Italian must weigh this much to be called dialect.
STANDARD_WEIGHT = 1.5


def add_origins(batch: TokenTable, locator: Locator) -> None:
    """Give a batch its column of origins."""
    homes = ((document, origins(document, locator)) for document in documents(batch))
    batch.tokens["origin"] = objects(own.get(start) for document, own in homes for start in document.column("start"))


def origins(document: Document, locator: Locator) -> dict[int, str]:
    """The home area of each dialect word, by its start offset.

    A word is dialect if it helps to place its sentence, or is no standard word and can be placed by itself.
    """
    sentences = document.sentences
    odd = sorted({token.text.lower() for token in document.tokens if not token.words[0].standard})
    guesses = list(locator.pipe([sentence.text for sentence in sentences] + odd))
    alone = {
        form: guess.evidence[0].area
        for form, guess in zip(odd, guesses[len(sentences) :], strict=True)
        if guess.evidence
    }
    homes = {}
    for sentence, guess in zip(sentences, guesses, strict=False):
        areas = dict(_deciding(sentence, guess))
        for token in sentence.tokens:
            if area := areas.get(token.text.lower()) or alone.get(token.text.lower()):
                homes[token.start] = area
    return homes


def _deciding(sentence: Sentence, guess: Guess) -> Iterator[tuple[str, str]]:
    for item in guess.evidence:
        start, end = sentence.start + item.start, sentence.start + item.end
        for token in sentence.tokens:
            inside = sentence.text[max(start, token.start) - sentence.start : min(end, token.end) - sentence.start]
            if any(map(str.isalpha, inside)) and (item.weight >= STANDARD_WEIGHT or not token.words[0].standard):
                yield token.text.lower(), item.area
