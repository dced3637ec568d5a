"""The tokenizer of an encoder of CamemBERT's or XLM-RoBERTa's kind that ships only its SentencePiece file.

transformers' own conversion fails for CamemBERT's kind, which is UmBERTo's, and reads any model as a unigram one.
"""

from pathlib import Path

from google.protobuf.message import DecodeError
from sentencepiece.sentencepiece_model_pb2 import ModelProto, TrainerSpec  # type: ignore[attr-defined]
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

# These encoders were trained with fairseq, which numbers its own tokens first. Here is what takes the place of
# SentencePiece's first three pieces: <unk>, <s> and </s>.
FIRST_TOKENS = {
    "camembert": ["<s>NOTUSED", "<pad>", "</s>NOTUSED", "<unk>", "<unk>NOTUSED", "<s>", "</s>"],
    "xlm-roberta": ["<s>", "<pad>", "</s>", "<unk>"],
}


def read_pieces(file: Path) -> ModelProto:
    try:
        proto = ModelProto.FromString(file.read_bytes())
    except DecodeError:
        proto = ModelProto()
    if not proto.HasField("normalizer_spec"):  # which comes after the pieces
        raise ValueError(f"{file.name} is not a whole SentencePiece model")
    return proto


def fairseq_tokenizer(proto: ModelProto, architecture: str) -> Tokenizer:
    first, pieces = FIRST_TOKENS[architecture], [(piece.piece, piece.score) for piece in proto.pieces[3:]]
    vocabulary = [*((token, 0.0) for token in first), *pieces, ("<mask>", 0.0)]
    ids = {token: number for number, (token, _) in enumerate(vocabulary)}
    if proto.trainer_spec.model_type == TrainerSpec.BPE:
        tokenizer = Tokenizer(models.BPE(ids, _merges(dict(pieces)), unk_token="<unk>", fuse_unk=True))
    else:
        tokenizer = Tokenizer(models.Unigram(vocabulary, ids["<unk>"]))
    if characters := proto.normalizer_spec.precompiled_charsmap:
        tokenizer.normalizer = normalizers.Precompiled(characters)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    ends = [(token, ids[token]) for token in ("<s>", "</s>")]
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=ends)
    tokenizer.add_special_tokens([*first, "<mask>"])
    return tokenizer


def _merges(scores: dict[str, float]) -> list[tuple[str, str]]:
    """Every way of making a piece from two others, the best piece's first."""
    pieces = sorted(scores, key=lambda piece: -scores[piece])
    pairs = ((piece[:cut], piece[cut:]) for piece in pieces for cut in range(1, len(piece)))
    return [(left, right) for left, right in pairs if left in scores and right in scores]
