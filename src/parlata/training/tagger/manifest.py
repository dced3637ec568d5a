"""The manifest of a tagger's corpora and recipes. data/tagging/manifest.toml explains its fields."""

import hashlib
import tomllib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from parlata.errors import InputError
from parlata.formats.files import read_lines
from parlata.formats.gold import Treebank, read_gold
from parlata.formats.marked import parse_marked
from parlata.progress import note
from parlata.training.tagger.corpora import Corpus, masked, read_postwita
from parlata.training.tagger.overlap import HeldOut
from parlata.training.tagger.recipe import NetworkRecipe

_OPTIONS = ("weight", "retagged", "adds_readings", "tunes_teacher", "posts")
_RUN = 20  # consecutive lines that a sample keeps together


class Manifest:
    def __init__(self, path: Path, folder: Path) -> None:
        """`folder` holds the outside corpora. The project's own stand beside the manifest."""
        self._contents = tomllib.loads(path.read_text(encoding="utf-8"))
        self.entries: dict[str, dict[str, Any]] = self._contents["corpora"]
        self.dialect: dict[str, Any] = self._contents.get("dialect", {})
        self.parser: dict[str, Any] = self._contents.get("parser", {})
        self._paths = {n: (folder if "sha256" in e else path.parent) / e["path"] for n, e in self.entries.items()}

    def recipe(self, name: str) -> NetworkRecipe:
        """A recipe changes what it names of the one called full."""
        recipes = self._contents["recipes"]
        if name not in recipes:
            raise InputError(f"The manifest has no recipe {name!r}: choose {' or '.join(recipes)}")
        return NetworkRecipe(**recipes["full"] | recipes[name])

    def treebanks(self, split: str) -> list[Treebank]:
        return [self._treebank(name) for name, entry in self.entries.items() if entry.get("split") == split]

    def corpora(self, engine: str) -> list[Corpus]:
        """What an engine learns from, less whatever resembles a sentence of the dev or test sets."""
        tests, devs = self._texts("test"), self._texts("dev")
        test, both = HeldOut(tests), HeldOut(tests + devs)
        used = [name for name, e in self.entries.items() if engine in e.get("engines", [engine])]
        splits = {name: self.entries[name].get("split") for name in used}
        return [
            self._corpus(name, test if split == "dev" else both) for name, split in splits.items() if split != "test"
        ]

    def parser_corpora(self) -> list[Corpus]:
        """What the parser learns from, less whatever resembles a sentence of the test sets."""
        held_out = HeldOut(self._texts("test"))
        return [self._corpus(name, held_out, own) for name, own in self.parser["corpora"].items()]

    def lines(self, name: str, share: float = 1) -> list[str]:
        """A corpus of text as it stands, or a treebank's sentences, or a share of either."""
        if self.entries[name]["kind"] == "treebank":
            return _sample([sentence.text for sentence in self._treebank(name).sentences], share)
        self._checksum(name)
        return _sample([line for line in read_lines([self._paths[name]]) if line.strip()], share)

    def sources(self, names: Iterable[str]) -> list[dict[str, str]]:
        """The credits of some corpora, for a model's card."""
        entries = (self.entries[name] for name in names)
        credits = {e["credit"] + (f" ({e['source']}, {e['commit']})" if "source" in e else ""): e for e in entries}
        return [{"name": credit, "licence": entry["licence"]} for credit, entry in credits.items()]

    def _checksum(self, name: str) -> str:
        path, entry = self._paths[name], self.entries[name]
        if not path.exists():
            raise InputError(f"{path} is missing: get it from {entry.get('source', 'the repository')}")
        checksum = hashlib.sha256(path.read_bytes()).hexdigest()
        if checksum != entry.get("sha256", checksum):
            raise InputError(f"{path} has the checksum {checksum}, not the manifest's: get it again, or update that")
        return checksum

    def _treebank(self, name: str) -> Treebank:
        self._checksum(name)
        path, entry = self._paths[name], self.entries[name]
        return masked(
            read_postwita(path) if entry["kind"] == "postwita" else read_gold([path])[0], entry.get("mask", ())
        )

    def _texts(self, split: str) -> list[str]:
        return [sentence.text for treebank in self.treebanks(split) for sentence in treebank.sentences]

    def _corpus(self, name: str, held_out: HeldOut, changes: dict[str, Any] | None = None) -> Corpus:
        entry = self.entries[name] | (changes or {})
        corpus = Corpus(name, checksum=self._checksum(name), **{key: entry[key] for key in _OPTIONS if key in entry})
        posts = corpus.posts
        if entry["kind"] in ("treebank", "postwita"):
            treebank = self._treebank(name)
            # A treebank's own split stands, though its formulas of law may recur in a test set.
            is_held = held_out.has if entry["kind"] == "treebank" else lambda text: held_out.resembles(text, posts)
            sentences = [sentence for sentence in treebank.sentences if not is_held(sentence.text)]
            note(f"{name}: {len(sentences):,} of {len(treebank.sentences):,} sentences")
            return replace(corpus, treebank=treebank._replace(sentences=sentences))
        lines = self.lines(name, entry.get("share", 1))
        kept = [line for line in lines if not held_out.resembles(parse_marked(line)[0], posts)]
        note(f"{name}: {len(kept):,} of {len(lines):,} lines")
        return replace(corpus, marked=kept) if entry["kind"] == "marked" else replace(corpus, text=kept)


def _sample(lines: list[str], share: float) -> list[str]:
    """Runs of lines, spread evenly. A larger share keeps those of a smaller one, so their cached labels serve."""
    golden_ratio = (5**0.5 - 1) / 2
    return [line for number, line in enumerate(lines) if number // _RUN * golden_ratio % 1 < share]
