"""How well the lexicon's readings cover Morph-it! and the words of treebanks.

python benchmarks/lexicon.py --morphit morph-it_048.gz dev/*.conllu [--dictionary DIR] [--misses N]

A line of Morph-it! with clitics is judged on its verb, and pentirsi counts as pentire.
"""

import argparse
import gzip
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.reading import Entry

Analyser = Callable[[str], list[tuple[Entry, ...]]]

PARTS = {"VER": "VERB", "NOUN": "NOUN", "ADJ": "ADJ"}
MOODS = {"ind": "Ind", "sub": "Sub", "cond": "Cnd", "impr": "Imp"}
TENSES = {"pres": "Pres", "past": "Past", "impf": "Imp", "fut": "Fut"}
CODES = {
    **{code: {f"Mood={mood}", "VerbForm=Fin"} for code, mood in MOODS.items()},
    **{code: {f"Tense={tense}"} for code, tense in TENSES.items()},
    **{code: {f"VerbForm={code.title()}"} for code in ("inf", "ger", "part")},
    **{code: {f"Person={code}"} for code in "123"},
    **{"m": {"Gender=Masc"}, "f": {"Gender=Fem"}, "s": {"Number=Sing"}, "p": {"Number=Plur"}},
    **{"sup": {"Degree=Abs"}, "comp": {"Degree=Cmp"}},
}
AGREEMENT = ("Gender=", "Number=")


def morphit_lines(path: Path) -> Iterator[tuple[str, str, str, set[str]]]:
    """The verb, noun and adjective lines, as form, lemma, UPOS and UD features."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for form, lemma, tag in (line.split() for line in lines if line.count("\t") == 2 and " " not in line):
            kind, _, codes = tag.partition(":")
            part, _, gender = kind.partition("-")
            if part in PARTS:
                feats = set().union(*(CODES.get(code, ()) for code in [gender.lower(), *codes.split("+")]))
                if feats & {"VerbForm=Inf", "VerbForm=Ger"}:
                    feats.discard("Tense=Pres")
                yield form, lemma[:-2] + "e" if part == "VER" and lemma.endswith("rsi") else lemma, PARTS[part], feats


def gives(word: Entry, lemma: str, upos: str, feats: set[str]) -> bool:
    """ISDT leaves out a gender or number that the form does not show, where Morph-it! has a line for each."""
    ours = set(word.feats.split("|")) - {""}
    unmarked = tuple(name for name in AGREEMENT if name not in word.feats)
    return (word.lemma, word.upos) == (lemma, upos) and ours == {f for f in feats if not f.startswith(unmarked)}


def score_morphit(path: Path, analyse: Analyser, misses: int) -> None:
    by_form = defaultdict(list)
    for form, *line in morphit_lines(path):
        by_form[form].append(line)
    total, right, readings, extra = Counter(), Counter(), 0, 0
    missed = Counter()
    for form, lines in by_form.items():
        heads = [words[0] for words in analyse(form) if words[0].upos in PARTS.values()]
        readings += len(heads)
        extra += sum(not any(gives(head, *line) for line in lines) for head in heads)
        for line in lines:
            found = any(gives(head, *line) for head in heads)
            total.update((line[1], "all"))
            right.update({line[1]: found, "all": found})
            missed[line[0], line[1]] += not found
    for part in (*PARTS.values(), "all"):
        print(f"Morph-it! {part}: {right[part] / total[part]:.2%} of {total[part]:,} lines")
    print(f"Extra verb, noun and adjective readings: {extra:,} of {readings:,}, {extra / len(by_form):.3f} a form")
    print_misses(missed, misses)


def treebank_tokens(path: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Each token with the rows of its words."""
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line[:1].isdigit())
    for row in rows:
        first, _, last = row[0].partition("-")
        yield row[1], [next(rows) for _ in range(int(last) - int(first) + 1)] if last else [row]


def score_treebank(path: Path, analyse: Analyser, misses: int) -> None:
    """Lemmas are compared in lower case. ExtPos belongs to a phrase, not to a word, and is left out."""
    total = tokens = readings = 0
    right, missed = Counter(), Counter()
    for token, rows in treebank_tokens(path):
        found = analyse(token)
        tokens += 1
        readings += len(found)
        for place, (_, form, lemma, upos, _, feats, *_) in enumerate(rows):
            gold = upos, lemma.lower(), "|".join(f for f in feats.split("|") if f != "_" and "ExtPos" not in f)
            ours = [(w[place].upos, w[place].lemma.lower(), w[place].feats) for w in found if len(w) == len(rows)]
            total += 1
            right.update(depth for depth in (1, 2, 3) if any(word[:depth] == gold[:depth] for word in ours))
            missed[form.lower(), *gold] += gold not in ours
    shares = [right[depth] / total for depth in (1, 2, 3)]
    print(f"{path}: UPOS {shares[0]:.2%}, with lemma {shares[1]:.2%}, with features {shares[2]:.2%}", end=" ")
    print(f"of {total:,} words; {readings / tokens:.2f} readings a token")
    print_misses(missed, misses)


def print_misses(missed: Counter, count: int) -> None:
    for miss, times in (+missed).most_common(count):
        print(times, *miss, sep="\t")


def analyser(folder: Path | None) -> Analyser:
    if folder:
        dictionary = Dictionary.load(folder)
        return lambda token: [(entry,) for entry in dictionary.entries(token.lower())]
    from parlata.lexicon.cascade import Lexicon

    lexicon = Lexicon()
    return lambda token: [reading.words for reading in lexicon.readings(token)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="*", type=Path)
    parser.add_argument("--morphit", type=Path, help="Morph-it! 0.4.8, gzipped")
    parser.add_argument("--dictionary", type=Path, help="measure this dictionary alone, without the cascade")
    parser.add_argument("--misses", type=int, default=0, help="print this many of the commonest misses")
    options = parser.parse_args()
    analyse = analyser(options.dictionary)
    if options.morphit:
        score_morphit(options.morphit, analyse, options.misses)
    for path in options.treebanks:
        score_treebank(path, cache(analyse), options.misses)


if __name__ == "__main__":
    main()
