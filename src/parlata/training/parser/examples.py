"""Sentences as the parser's network reads them. They have the tagger's own tags, which is what it will be given."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parlata.errors import InputError
from parlata.formats.gold import Node
from parlata.tagging.batch import TokenTable, objects
from parlata.tagging.parsing.features import FIRST_NAMED, KINDS, ROOT, UNKNOWN, layouts, named_features
from parlata.tagging.parsing.parser import LONGEST_STRETCH
from parlata.tagging.tagger import Tagger
from parlata.training.tagger.corpora import Corpus

_LEAST_USES = {"f": 12, "l": 3, "e": 12, "t": 3}  # by a feature's first letter, for it to have an embedding


class TaggedCorpus(NamedTuple):
    """Some of a corpus. Plain text has no nodes."""

    corpus: Corpus
    batch: TokenTable
    nodes: list[Node]


class Examples(NamedTuple):
    """The first three have a row for each word, and one more for the root and for padding."""

    features: np.ndarray
    heads: np.ndarray
    relations: np.ndarray
    starts: np.ndarray  # of each sentence
    sizes: np.ndarray
    weights: np.ndarray  # how often each is drawn in an epoch


def tagged_treebanks(corpora: Sequence[Corpus], tagger: Tagger) -> list[TaggedCorpus]:
    """Sentences with no tree are left out."""
    found = []
    for corpus in corpora:
        trees = [(s, s.tree()) for s in corpus.treebank.sentences] if corpus.treebank else []
        if trees := [(sentence, tree) for sentence, tree in trees if 0 < len(tree) <= LONGEST_STRETCH]:
            batch = tagger.tag_given([[token.given() for token in sentence.tokens] for sentence, _ in trees])
            found.append(TaggedCorpus(corpus, batch, [node for _, tree in trees for node in tree]))
    if not any(node.head for part in found for node in part.nodes):
        raise InputError("The treebanks have no trees: give CoNLL-U in which each word has its HEAD and DEPREL")
    return found


def tagged_texts(corpora: Sequence[Corpus], tagger: Tagger) -> list[TaggedCorpus]:
    return [
        TaggedCorpus(corpus, batch, []) for corpus in corpora for batch in tagger.batches(corpus.text, corpus.posts)
    ]


def parser_tables(parts: Sequence[TaggedCorpus], most: int) -> dict[str, list[str]]:
    """The features that get an embedding, and the relations."""
    uses: Counter[str] = Counter()
    for part in parts:
        uses.update(_named(part.batch)[part.batch.words["entry"]].ravel().tolist())
    worth = Counter({name: count / _LEAST_USES.get(name[0], 1) for name, count in uses.items()})
    return {
        "features": sorted(name for name, value in worth.most_common(most) if value >= 1),
        "relations": sorted({_relation(node) for part in parts for node in part.nodes}),
    }


def examples_of(parts: Sequence[TaggedCorpus], tables: dict[str, list[str]]) -> Examples:
    """Words of plain text have the head 0 until a teacher gives them theirs.

    A treebank with conventions of its own gives its words one more feature, past the named ones. The network puts those
    conventions down to it, and so follows the others' when it is absent, as it always is in parsing.
    """
    rows = {name: row for row, name in enumerate(tables["features"], FIRST_NAMED)}
    relations = {name: number for number, name in enumerate(tables["relations"])}
    features, trees, sizes, weights = [], [], [], []
    for number, (corpus, batch, nodes) in enumerate(parts, FIRST_NAMED + len(rows)):
        named = np.reshape([rows.get(name, UNKNOWN) for name in named_features(batch)], (-1, len(KINDS)))
        entries = batch.words["entry"]
        conventions = np.full(len(entries), number if nodes and corpus.retagged else UNKNOWN)
        features.append(np.column_stack([named[entries], layouts(batch), conventions]).astype(np.int32))
        trees.append(
            np.array([(node.head, relations[_relation(node)]) for node in nodes] or np.zeros((len(entries), 2), int))
        )
        sizes.append(np.diff(batch.word_bounds[batch.sentence_bounds]))
        weights.append(corpus.weight * (sizes[-1] <= LONGEST_STRETCH))
    heads, labels = np.vstack([*trees, [-1, 0]]).T
    lengths = np.concatenate(sizes)
    root = np.array([ROOT] + [UNKNOWN] * (len(KINDS) + 1), np.int32)
    starts = lengths.cumsum() - lengths
    return Examples(np.vstack([*features, root]), heads, labels, starts, lengths, np.concatenate(weights))


def _named(batch: TokenTable) -> np.ndarray:
    return objects(named_features(batch)).reshape(-1, len(KINDS))


def _relation(node: Node) -> str:
    return node.deprel if node.head else "root"
