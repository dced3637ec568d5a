"""Making Italian of a sentence whose words have their standard forms. Only the words around a change are touched."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from parlata.lexicon.agreement import agreeing, form_before
from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.norms import written
from parlata.lexicon.reading import Entry, split_feats
from parlata.text.spelling import cased_like, fold

_QUESTION_WORDS = ("dove", "quando", "come", "perché", "chi", "mentre")
_MOSTLY_DIALECT = 0.2  # the share of a sentence's tokens from which its elisions, as in m'ha, are the dialect's
_MODIFIERS = 3  # the most that stand before a noun: tutta la mia


@dataclass(slots=True)
class Piece:
    """A token on its way to standard Italian."""

    text: str
    space: str  # all that lies between it and the next
    words: list[Entry]  # with their standard forms
    is_changed: bool
    is_dialect: bool


def rewritten(pieces: list[Piece]) -> str:
    _drop_extra_words(pieces)
    opening, pieces = _without_empty(pieces)
    _reorder(pieces)
    _make_agree(pieces)
    _fit_neighbours(pieces)
    pieces = [piece for piece in pieces if piece.words]
    for piece in pieces:
        if piece.is_changed:
            breaks = "\n" * piece.text.count("\n")  # it was broken at a line's end
            piece.text = written(tuple(piece.words), [word.form for word in piece.words])
            piece.space = breaks + piece.space.lstrip(" ") if breaks else piece.space
    for left, right in pairwise(pieces):
        if left.is_changed and _is_elided(left.text, right.text):
            left.space = left.space.strip(" ")
        elif (left.is_changed or right.is_changed) and left.text[-1].isalpha() and right.text[0].isalnum():
            left.space = left.space or " "
    return opening + "".join([piece.text + piece.space for piece in pieces])


def _is_elided(text: str, following: str) -> bool:
    """L' joins the next word, and po' does not."""
    return text[-1] == "'" and text[-2:-1].lower() not in "aeiou" and following[0].isalnum()


def _drop_extra_words(pieces: list[Piece]) -> None:
    """Dialects say ci ho for ho, dove che for dove, in del for nel, and non twice."""
    words = [(piece, word) for piece in pieces for word in piece.words]
    for (left, first), (right, second) in pairwise(words):
        is_dialect = left.is_dialect or right.is_dialect
        is_doubled = first.lemma == second.lemma == "non" and is_dialect
        is_doubled |= (first.lemma, second.lemma) == ("in", "di") and is_dialect
        means_us = second.upos == "AUX" and left.text[0] not in "gG"  # ce ha visti, unlike gh'ha dormì
        if (first.lemma, second.lemma) == ("ci", "avere") and left.is_dialect and not means_us:
            left.words.remove(first)
        elif is_doubled or (first.lemma in _QUESTION_WORDS and second.lemma == "che" and is_dialect):
            right.words.remove(second)
            right.is_changed = True


def _reorder(pieces: list[Piece]) -> None:
    """A possessive goes before its noun, and a negation that follows its verb goes before it and its pronouns."""
    for place, piece in enumerate(pieces):
        if not piece.is_dialect:
            continue
        if [word.upos for word in piece.words] == ["NOUN", "DET"]:
            piece.words = _recased(piece.words[0], piece.words[::-1])
        elif place and piece.words[0].lemma in ("non", "mica") and len(piece.words) == 1:
            verb = start = place - 1
            while start and "Clitic=Yes" in pieces[start - 1].words[-1].feats:
                start -= 1
            is_negated = any(word.lemma == "non" for own in pieces[max(0, start - 1) : place] for word in own.words)
            is_next_verb = any(_opens_verb(own.words[0]) for own in pieces[place + 1 : place + 2])
            is_plain = all(own.space.strip(" ") == "" for own in pieces[start:place])
            if "VerbForm=Fin" in pieces[verb].words[-1].feats and is_plain and not (is_negated or is_next_verb):
                first = pieces[start]
                negation = Entry("non", "non", "ADV", "BN", "PronType=Neg")
                moved, *first.words = _recased(first.words[0], [negation, *first.words])
                piece.words, first.is_changed = [moved], True
                pieces[verb].space, piece.space = piece.space, " "
                pieces.insert(start, pieces.pop(place))


def _opens_verb(word: Entry) -> bool:
    return "VerbForm=Fin" in word.feats or "Clitic=Yes" in word.feats


def _recased(opener: Entry, words: list[Entry]) -> list[Entry]:
    """Pass the capitals of the word that came first to the one that now does."""
    lowered = [word if opener.form[1:].isupper() else word._replace(form=word.form.lower()) for word in words[1:]]
    return [words[0]._replace(form=cased_like(opener.form, words[0].form)), *lowered]


def _without_empty(pieces: list[Piece]) -> tuple[str, list[Piece]]:
    """A dropped token leaves its capital to the next word, and a line break after it to the one before."""
    kept, has_capital = [Piece("", "", [], False, False)], False
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        has_capital |= piece.is_changed and cased_like(piece.text, "a") == "A"
        if not piece.words:
            if piece.space.strip(" ") or not following or (following.text[0] in ".,;:!?" and not piece.space):
                kept[-1].space = kept[-1].space.rstrip(" ") + piece.space
            continue
        if has_capital and piece.words[0].form[0].islower():
            piece.words[0], piece.is_changed = piece.words[0]._replace(form=cased_like("A", piece.words[0].form)), True
        kept.append(piece)
        has_capital = False
    return kept[0].space, kept[1:]


def _make_agree(pieces: list[Piece]) -> None:
    """A gloss may have another gender than its dialect word, and many dialects show number only in the article."""
    dictionary = Lexicon.bundled().dictionary
    for place, piece in enumerate(pieces):
        noun = piece.words[0]
        if noun.upos != "NOUN" or not noun.form.isalpha() or fold(noun.form) not in dictionary:
            continue
        modifiers = [other for other in _modifiers(pieces, place) if piece.is_dialect or other.is_dialect]
        if not modifiers:
            continue
        features = split_feats(noun.feats)
        gender, number = features.get("Gender", ""), features.get("Number", "")
        article = next((own.words[-1] for own in modifiers if "PronType=Art" in own.words[-1].feats), None)
        if article and piece.is_dialect and article.form[-1] != "'":
            number = split_feats(article.feats).get("Number", number)
            piece.words[0] = agreeing(noun, gender, number) or noun
        for other in modifiers:
            is_free = other.is_dialect and "PronType=Art" not in other.words[-1].feats
            if word := agreeing(other.words[-1], gender, number * is_free):
                other.words[-1], other.is_changed = word, True


def _modifiers(pieces: list[Piece], noun: int) -> Iterator[Piece]:
    for piece in reversed(pieces[max(0, noun - _MODIFIERS) : noun]):
        if piece.words[-1].upos not in ("DET", "ADJ"):
            break
        yield piece
        if len(piece.words) > 1:
            break
    after = pieces[noun + 1 : noun + 2]
    yield from (piece for piece in after if piece.words[0].upos == "ADJ" and len(piece.words) == 1)


def _fit_neighbours(pieces: list[Piece]) -> None:
    """Articles, elisions and pairs of pronouns follow the next word, and a preposition joins its article."""
    joined, has_dialect = Lexicon.bundled().splitter.joined, any(piece.is_dialect for piece in pieces)
    is_dialect = sum(piece.is_dialect for piece in pieces) >= _MOSTLY_DIALECT * len(pieces)
    for left, right in reversed(list(pairwise(pieces))):
        word, following = left.words[-1], right.words[0]
        if left.is_changed or right.is_changed or (is_dialect and fold(word.form).endswith("'")):
            form = form_before(word, following)
        elif has_dialect and word.upos == "ADP" and following.form.islower():
            form = fold(word.form)
        else:
            continue
        if form != fold(word.form):
            left.words[-1], left.is_changed = word._replace(form=cased_like(word.form, form)), True
        is_contracted = word.upos == "ADP" and following.upos == "DET" and (form, fold(following.form)) in joined
        if (is_contracted or form == "glie") and left.space in ("", " "):
            left.words, left.space, left.is_changed, right.words = left.words + right.words, right.space, True, []
