"""The peer for speed, spaCy's small pipeline: a tok2vec under a tagger, a morphologizer, a lemmatizer and a senter.

spaCy keeps *della* and *farlo* whole. So that it does the same job as Parlata, a token's labels spell out those
of each of its words, and writing CoNLL-U splits them again.

It is what `spacy init config` gives for efficiency, of width 96 and depth 4. It is trained briefly, which does not
change its speed, and kept in benchmarks/.cache.
"""

import itertools
import json
import random
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import spacy
from spacy.cli.init_config import init_config
from spacy.tokens import Doc, Span, Token
from spacy.training import Example

if TYPE_CHECKING:
    import conllu
    from treebanks import Treebank

COMPONENTS = ["tagger", "morphologizer", "trainable_lemmatizer", "senter"]
SENTENCES_A_DOCUMENT = 5
DOCUMENTS_A_BATCH = 8
# The batch size of spaCy's released small pipelines.
TEXTS_A_BATCH = 256


def train(treebanks: list["Treebank"], folder: Path, minutes: float) -> None:
    spacy.util.fix_random_seed(0)
    nlp = spacy.util.load_model_from_config(init_config(lang="it", pipeline=COMPONENTS), auto_fill=True)
    splits: dict[str, list[str]] = {}
    examples = [
        _example(nlp, bank, sentences, splits)
        for bank in treebanks
        for sentences in spacy.util.minibatch(bank.sentences, SENTENCES_A_DOCUMENT)
    ]
    optimizer = nlp.initialize(lambda: examples)
    rate, start = optimizer.learn_rate, time.process_time()
    epochs = (random.sample(examples, len(examples)) for _ in itertools.count())
    for batch in spacy.util.minibatch(itertools.chain.from_iterable(epochs), DOCUMENTS_A_BATCH):
        left = 1 - (time.process_time() - start) / (60 * minutes)
        if left <= 0:
            break
        optimizer.learn_rate = 2 * rate * left
        nlp.update(batch, sgd=optimizer, drop=0.1)
    nlp.to_disk(folder)
    (folder / "splits.json").write_text(json.dumps(splits))


def _tokens(sentence: "conllu.TokenList") -> Iterator[tuple["conllu.Token", list["conllu.Token"]]]:
    rows = (row for row in sentence if isinstance(row["id"], int) or row["id"][1] == "-")
    for row in rows:
        whole = isinstance(row["id"], int)
        yield row, [row] if whole else list(itertools.islice(rows, row["id"][2] - row["id"][0] + 1))


def _example(
    nlp: spacy.Language, bank: "Treebank", sentences: list["conllu.TokenList"], splits: dict[str, list[str]]
) -> Example:
    """A training document. Columns that the treebank lacks stay unset, which spaCy reads as missing."""
    tokens = [(place == 0, *token) for sentence in sentences for place, token in enumerate(_tokens(sentence))]
    gold = Doc(
        nlp.vocab,
        words=[row["form"] for _, row, _ in tokens],
        spaces=["SpaceAfter" not in (row["misc"] or {}) for _, row, _ in tokens],
        sent_starts=[first for first, _, _ in tokens],
    )
    for token, (_, _, words) in zip(gold, tokens, strict=True):
        if len(words) > 1:
            splits[token.lower_] = [word["form"].lower() for word in words]
        if bank.has_xpos:
            token.tag_ = "+".join(f"{word['upos']}:{word['xpos']}" for word in words)
        if bank.has_morphology:
            token.pos_ = words[0]["upos"]
            token.lemma_ = " ".join(word["lemma"] for word in words)
            feats = [(word["feats"] or {}).items() for word in words]
            token.set_morph({f"{place}{name}": value for place, pairs in enumerate(feats) for name, value in pairs})
    return Example(nlp.make_doc(gold.text), gold)


def load(folder: Path) -> Callable[[Iterable[str]], Iterator[str]]:
    nlp = spacy.load(folder)
    words_of = partial(_words, splits=json.loads((folder / "splits.json").read_text()))

    def tag(texts: Iterable[str]) -> Iterator[str]:
        for doc in nlp.pipe(texts, batch_size=TEXTS_A_BATCH):
            yield "".join(conllu_sentence(sentence, words_of) for sentence in doc.sents)

    return tag


def conllu_sentence(sentence: Span, words_of: Callable[[Token], list[str]]) -> str:
    rows: list[str] = []
    count = 0
    for token in sentence:
        if token.is_space:
            continue
        words = words_of(token)
        if len(words) > 1:
            rows.append(f"{count + 1}-{count + len(words)}\t{token.text}" + "\t_" * 8)
        rows += [f"{count + place}\t{word}\t_\t_\t_\t_" for place, word in enumerate(words, 1)]
        count += len(words)
    return f"# text = {' '.join(sentence.text.split())}\n" + "\n".join(rows) + "\n\n" if rows else ""


def _words(token: Token, splits: dict[str, list[str]]) -> list[str]:
    """The columns FORM to FEATS of each word. A token that no training sentence splits stays whole."""
    tags = token.tag_.replace(":", "\t").split("+")
    forms = splits.get(token.lower_, [token.text]) if len(tags) > 1 else [token.text]
    lemmas = token.lemma_.split() + forms[1:]
    feats = str(token.morph).split("|")
    return [
        f"{form}\t{lemma}\t{tag}\t{'|'.join(feat[1:] for feat in feats if feat[:1] == place) or '_'}"
        for place, form, lemma, tag in zip("0123", forms, lemmas, tags, strict=False)
    ]
