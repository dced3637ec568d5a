"""From corpora to a parser's model."""

from collections.abc import Sequence

import numpy as np

from parlata.errors import require
from parlata.progress import track
from parlata.storage import Model
from parlata.tagging.parsing.features import FIRST_NAMED
from parlata.tagging.tagger import Tagger
from parlata.training.parser.examples import examples_of, parser_tables, tagged_texts, tagged_treebanks
from parlata.training.parser.recipe import ParserRecipe, TeacherRecipe
from parlata.training.tagger.corpora import Corpus


def train_parser(
    corpora: Sequence[Corpus], recipe: ParserRecipe, tagger: Tagger | None = None, teacher: TeacherRecipe | None = None
) -> Model:
    """It learns the treebanks' trees and, with a teacher, the teacher's trees for plain text."""
    require("train", "torch")
    require("encoder", *["transformers"] * bool(teacher))
    from parlata.training.parser.fitting import fitted

    tagger = tagger or Tagger()
    treebanks, texts = tagged_treebanks(corpora, tagger), tagged_texts(corpora, tagger) if teacher else []
    tables = parser_tables(treebanks + texts, recipe.features)
    examples = examples_of(treebanks + texts, tables)
    if teacher and texts:
        from parlata.training.parser.teacher import Teacher

        trees = Teacher(treebanks, tables, teacher).trees
        heads, relations = np.hstack([trees(part) for part in track(texts, "Parsing the text")])
        examples.heads[-len(heads) - 1 : -1], examples.relations[-len(heads) - 1 : -1] = heads, relations
    arrays = fitted(examples, tables, recipe).arrays(FIRST_NAMED + len(tables["features"]))
    described = recipe._asdict() | ({"teacher": teacher.encoder} if teacher else {})
    return Model("parser", "biaffine", tables, arrays, recipe=described)
