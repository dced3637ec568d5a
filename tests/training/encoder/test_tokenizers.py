"""An encoder that ships only a SentencePiece file reads text as SentencePiece does."""

import shutil
from pathlib import Path

import pytest
from sentencepiece import SentencePieceProcessor

from parlata import InputError
from parlata.training.encoder.pretrained import pretrained_encoder
from parlata.training.encoder.recipe import Recipe

TEXTS = ["Oggi daje", "  domare   la pianosa\tserafesta ", "ｄａｊｅ ﬁne", "casa жж mare", ""]


def tokenizers(folder):
    [file] = Path(folder).glob("*.model")
    return pretrained_encoder(Recipe(folder))[1], SentencePieceProcessor(str(file))


@pytest.mark.parametrize(
    ("kind", "offset", "start", "end"), [("umberto", 4, 5, 6), ("camembert", 4, 5, 6), ("xlm-roberta-pieces", 1, 0, 2)]
)
def test_tokens_have_fairseq_s_numbers(kind, offset, start, end, tiny_encoder):
    ours, theirs = tokenizers(tiny_encoder(kind))
    expected = [[start, *(number + offset if number else 3 for number in theirs.encode(text)), end] for text in TEXTS]
    assert [ours.encode(text).ids for text in TEXTS] == expected


@pytest.mark.parametrize("kind", ["albert", "deberta"])
def test_other_architectures_keep_the_file_s_numbers(kind, tiny_encoder):
    ours, theirs = tokenizers(tiny_encoder(kind))
    assert ours.encode("casa serafesta", add_special_tokens=False).ids == theirs.encode("casa serafesta")


@pytest.mark.parametrize("kept", [0, 200])
@pytest.mark.parametrize(
    ("kind", "name"),
    [("umberto", "sentencepiece.bpe.model"), ("albert", "spiece.model"), ("xlm-roberta", "tokenizer.json")],
)
def test_a_truncated_tokenizer_is_refused_in_one_line(kind, name, kept, tiny_encoder, tmp_path):
    file = shutil.copytree(tiny_encoder(kind), tmp_path / "encoder") / name
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(InputError, match=r"Cannot load the encoder .*(whole SentencePiece model|Tokenizer)"):
        pretrained_encoder(Recipe(str(file.parent)))
