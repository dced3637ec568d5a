"""From corpora to a tagger's model."""

from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import marisa_trie
import numpy as np

from parlata.errors import require
from parlata.storage import BUNDLED, Model, load_model
from parlata.tagging.network import FeatureIndex
from parlata.tagging.stored import Profile
from parlata.tagging.vest import exceptions
from parlata.training.tagger.corpora import Corpus
from parlata.training.tagger.examples import Examples, add_tagged_text, complete, prepare
from parlata.training.tagger.profiles import common_tokens, store_profiles
from parlata.training.tagger.recipe import NetworkRecipe

_LEXICON_SOURCE = {"name": "Parlata's lexicon", "licence": "see its own card"}
# Common words stored for each labelled token, so that small trainings stay quick.
_STORED_BY_VEST = 0.25


def vest_model(corpora: list[Corpus], rules: list[str] | None = None, paper: bool = False) -> Model:
    """Train the `vest` engine. The exception rules default to the bundled model's."""
    from parlata.training.tagger.vest import ends_at_clauses, train_vest

    rules = load_model(BUNDLED / "tagger-vest", "tagger").tables["rules"] if rules is None else rules
    exceptions.parse(rules)
    examples = prepare(corpora)
    counts, clauses = Counter(form for example in examples for form in example.forms), ends_at_clauses(examples)
    complete(examples, [corpus.name for corpus in corpora if corpus.marked])
    add_tagged_text(examples, corpora)
    model, frequencies = train_vest(examples, rules, paper, clauses)
    model.recipe = {"paper": paper, "corpora": _described(corpora)}
    return _finished(
        model, examples, frequencies.profile, common_tokens(counts, round(_STORED_BY_VEST * counts.total()))
    )


def network_model(corpora: list[Corpus], recipe: NetworkRecipe, work: Path | None = None) -> Model:
    """Train the `network` engine. With a teacher, it also learns from the teacher's tags for plain text.

    In `work`, the teacher, its labels and the network's checkpoints outlast the run, and a later one resumes.
    """
    require("train", "torch")
    require("encoder", *["transformers"] * bool(recipe.teacher))
    from parlata.training.tagger.dataset import Dataset
    from parlata.training.tagger.student import train_student

    examples = prepare(corpora)
    dataset = Dataset(examples, corpora)
    if recipe.teacher:
        from parlata.training.tagger.labels import teach, teacher_labels

        with nullcontext(work) if work else TemporaryDirectory() as folder:
            teach(dataset, teacher_labels(dataset, recipe, Path(folder)))
    model = train_student(dataset, recipe, work)
    model.tables |= examples.tables
    model.recipe = recipe._asdict() | {"corpora": _described(corpora)}
    tokens = common_tokens(dataset.token_counts, round(recipe.stored * sum(len(example.forms) for example in examples)))
    return _finished(model, examples, FeatureIndex(model.tables, examples.candidates).profile, tokens)


def _described(corpora: list[Corpus]) -> dict[str, str]:
    return {corpus.name: f"weight {corpus.weight}, sha256 {corpus.checksum[:12] or 'unknown'}" for corpus in corpora}


def _finished(model: Model, examples: Examples, profile: Callable[[str], Profile], tokens: set[str]) -> Model:
    store_profiles(model, tokens, profile)
    model.arrays["seen_words"] = np.frombuffer(marisa_trie.Trie(sorted(examples.words)).tobytes(), np.uint8)
    model.sources = [_LEXICON_SOURCE]
    return model
