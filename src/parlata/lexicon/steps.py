"""The steps of the cascade, and what kind of answer each gives."""

from enum import StrEnum


class Step(StrEnum):
    """In the order in which they run."""

    USER = "user"
    DIALECT = "dialect"  # it needs the words around a token, so it is in parlata.tagging.dialect
    INTEGER = "integer"
    ONE_TAG = "one-tag"  # grammatical words with one entry, and most articulated prepositions
    PUNCTUATION = "punctuation"  # also emoji, mentions, hashtags and links
    MULTIWORD = "multiword"  # one given as a single token; in running text they are found across tokens
    PLACE = "place"  # if capitalised
    TIME = "time"  # capitalised months, days and feasts
    LEMMA = "lemma"  # also listed names
    VERB = "verb"
    ABBREVIATION = "abbreviation"  # listed ones, initials, and other words with a dot
    FORMULA = "formula"
    CLITICS = "analyser:clitics"  # one to three pronouns after an infinitive, gerund, imperative, participle or ecco
    APOCOPE = "analyser:apocope"
    SPELLING = "analyser:spelling"
    OLD = "analyser:old"
    DERIVATION = "analyser:derivation"
    CONVERSION = "analyser:conversion"
    GUESSER = "guesser"  # the lemma is the form itself, unless the guess is a word in use or the ending leaves no doubt
    UNKNOWN = "nw"
    TREEBANK = "treebank"


# Every step is of one of these four kinds, from the surest to the least sure.
FINAL = frozenset({Step.USER, Step.DIALECT, Step.INTEGER, Step.PUNCTUATION, Step.MULTIWORD})
DICTIONARIES = frozenset({Step.ONE_TAG, Step.PLACE, Step.TIME, Step.LEMMA, Step.VERB, Step.ABBREVIATION, Step.FORMULA})
ANALYSERS = frozenset({Step.CLITICS, Step.APOCOPE, Step.SPELLING, Step.OLD, Step.DERIVATION})
FALLBACKS = frozenset({Step.CONVERSION, Step.GUESSER, Step.UNKNOWN, Step.TREEBANK})
STAGES = {step: stage for stage, kind in enumerate([FINAL, DICTIONARIES, ANALYSERS, FALLBACKS]) for step in kind}

RESPELT = frozenset({Step.SPELLING, Step.OLD})  # these read a token as another spelling of a word
AS_SPELT = DICTIONARIES | ANALYSERS - RESPELT  # these know a token as it is written
GUESSED = frozenset({Step.GUESSER, Step.UNKNOWN})
NONSTANDARD = RESPELT | GUESSED | {Step.DIALECT}
