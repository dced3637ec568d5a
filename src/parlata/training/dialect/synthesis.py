"""Made-up texts for the chooser: Italian put word for word into dialect, other languages, and other ways of typing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from random import Random

import wordfreq

from parlata.lexicon.glossary import CLITIC_MARK
from parlata.text.spelling import cased_like, fold, unaccented
from parlata.text.tokens import BOUNDARY, JOINED, SPACE
from parlata.training.dialect.glossed import SUBJECTS, Glossed, is_spelt
from parlata.training.dialect.signs import LANGUAGES
from parlata.training.tagger.noise import with_apostrophe

_LEAST_DIALECT = 0.4  # the share of a text's words, from which its region's spellings are drawn
_SPRINKLED = 0.45  # the share of sentences that stay Italian but for a word or two
_FOREIGN_WORDS = 14  # the most in one text
_TYPINGS: dict[Callable[[str], str], float] = {str: 0.76, with_apostrophe: 0.12, unaccented: 0.08, str.upper: 0.04}


class Writer:
    """Writes as one region's texts do. Each list has an item for every use, so a draw follows their shares."""

    def __init__(self, texts: Iterable[Glossed]) -> None:
        self.forms: dict[str, list[str]] = defaultdict(list)
        self._before: dict[str, list[tuple[str, str] | None]] = defaultdict(list)  # a gloss's subject clitics
        for text in texts:
            pairs = [
                (fold(form), gloss)
                for form, gloss in zip(text.forms, text.glosses, strict=True)
                if gloss and is_spelt(form)
            ]
            if sum(form != gloss for form, gloss in pairs) >= _LEAST_DIALECT * len(pairs) and text.weight > 0.5:
                for form, gloss in pairs:
                    self.forms[gloss].append(form)
                for before, (_, gloss) in pairwise([("", ""), *pairs]) if text.is_text else ():
                    self._before[gloss].append(before if before[1] in SUBJECTS else None)

    def write(self, text: Glossed, region: str, random: Random) -> Glossed:
        tokens: list[tuple[str, int, str | None]] = []
        for form, gap in zip(text.forms, text.gaps, strict=True):
            key = fold(form)
            clitic = random.choice(self._before.get(key) or [None])
            if clitic and not (tokens and (tokens[-1][2] or "").startswith(CLITIC_MARK)):
                tokens.append((cased_like(form, clitic[0]), JOINED if clitic[0].endswith("'") else SPACE, clitic[1]))
                form = key
            is_name = tokens and not form.islower() and is_spelt(tokens[-1][0])
            spelt = key if is_name else random.choice(self.forms.get(key) or [key])
            is_left = key.isalpha() and not is_name and key not in self.forms  # a real writer might have changed it
            tokens.append((form if spelt == key else cased_like(form, spelt), gap, None if is_left else key))
        forms, gaps, glosses = map(list, zip(*tokens, strict=True))
        return Glossed(region, forms, gaps, glosses, 0)

    def sprinkle(self, text: Glossed, region: str, random: Random) -> Glossed:
        """Change a word or two, as people do in Italian. The rest must stay, whatever it might mean in dialect."""
        forms = list(text.forms)
        places = [place for place, form in enumerate(forms) if len(form) > 3 and form in self.forms]
        for place in random.sample(places, min(len(places), random.choice((1, 2, 2)))):
            forms[place] = random.choice(self.forms[forms[place]])
        return Glossed(region, forms, text.gaps, text.glosses, 0)


def made_up(italian: Sequence[Glossed], examples: Sequence[Glossed], random: Random) -> Iterator[Glossed]:
    """Each sentence goes to one region, drawn by how much the examples have of it."""
    sizes = Counter(text.region for text in examples if text.region and text.weight > 0.5)
    writers = {region: Writer(text for text in examples if text.region == region) for region in sizes}
    for text, region in zip(italian, random.choices(list(sizes), list(sizes.values()), k=len(italian)), strict=True):
        writer = writers[region]
        yield (writer.sprinkle if random.random() < _SPRINKLED else writer.write)(text, region, random)


def foreign(count: int, random: Random) -> Iterator[Glossed]:
    """Strings of other languages' words, drawn by frequency. Those that look like dialect teach that they are not."""
    for language in LANGUAGES:
        shares = {word: share for word, share in wordfreq.get_frequency_dict(language).items() if share > 1e-5}
        words = random.choices(list(shares), list(shares.values()), k=count * _FOREIGN_WORDS)
        for start in range(0, len(words), _FOREIGN_WORDS):
            forms = words[start : start + random.randint(4, _FOREIGN_WORDS)]
            yield Glossed(None, forms, [SPACE] * (len(forms) - 1) + [BOUNDARY], list(map(fold, forms)))


def retyped(text: Glossed, random: Random) -> Glossed:
    """Now and then in capitals, or as on a keyboard with no accents."""
    (typing,) = random.choices(list(_TYPINGS), list(_TYPINGS.values()))
    forms = list(map(typing, text.forms))
    rows = zip(text.forms, forms, text.glosses, strict=True)
    return text._replace(forms=forms, glosses=[fold(new) if gloss == fold(old) else gloss for old, new, gloss in rows])
