import random
from pathlib import Path

import pytest

from parlata import Tagger
from parlata.formats.tagged import Source, get_writer

TEXT = Path(__file__).parents[2] / "data" / "tagging" / "text"


@pytest.fixture(scope="session")
def silver(tmp_path_factory):
    """A folder with train.conllu and test.conllu: model-written sentences, labelled by the bundled tagger."""
    folder = tmp_path_factory.mktemp("silver")
    lines = random.Random(0).sample((TEXT / "everyday.txt").read_text("utf-8").splitlines(), 360)
    for name, part in ("train", lines[:300]), ("test", lines[300:]):
        sources = [Source(name, row) for row in range(len(part))]
        (folder / f"{name}.conllu").write_bytes(
            get_writer("conllu").encode(Tagger().tag_texts(part, lines=True), sources)
        )
    return folder


@pytest.fixture
def teacher(tmp_path):
    from tokenizers import Tokenizer, models, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    special = {f"{name}_token": f"[{name}]" for name in ("pad", "unk", "cls", "sep")}
    pieces = {piece: index for index, piece in enumerate([*special.values(), *"abcdefghilmnopqrstuvz"])}
    letters = Tokenizer(models.BPE(pieces, [], unk_token="[unk]"))
    letters.post_processor = processors.BertProcessing(("[sep]", 3), ("[cls]", 2))
    PreTrainedTokenizerFast(tokenizer_object=letters, **special).save_pretrained(tmp_path / "tiny")
    BertModel(BertConfig(vocab_size=len(pieces), hidden_size=12, intermediate_size=12)).save_pretrained(
        tmp_path / "tiny"
    )
    return tmp_path / "tiny"
