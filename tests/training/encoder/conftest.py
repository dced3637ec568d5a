"""Tiny encoders with random weights, in the files that the real ones are published in, and posts to teach them."""

import json
import random
from functools import cache, partial

import pytest
import sentencepiece
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from parlata.formats.posts import Post
from parlata.training.encoder.recipe import Recipe

TOWNS = {
    "neh": ("Piemonte", 45.07, 7.68),
    "daje": ("Lazio", 41.89, 12.48),
    "bedda": ("Sicilia", 38.12, 13.36),
}
FILLERS = ["oggi", "domani", "casa", "mare", "sole", "pane", "sera", "vino", "festa", "piove"]
WORDS = [*TOWNS, *FILLERS, "Oggi", "inusata"]
SIZES = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 32,
    "initializer_range": 0.15,
}


def word_pieces(folder, **tokenizer_config):
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    if tokenizer_config:
        (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer_config))
    return {"vocab_size": len(vocabulary)}


def sentence_pieces(folder, kind="bpe", name="sentencepiece.bpe.model", **settings):
    """Only SentencePiece's own file."""
    chance = random.Random(0)
    lines = (" ".join(chance.sample(WORDS, 4)) for _ in range(200))
    with (folder / name).open("wb") as file:
        settings |= {"model_type": kind, "vocab_size": 100, "hard_vocab_limit": False, "minloglevel": 2}
        sentencepiece.SentencePieceTrainer.train(sentence_iterator=lines, model_writer=file, num_threads=1, **settings)
    return {"vocab_size": 105, "max_position_embeddings": 514, "pad_token_id": 1}


def bert_pieces(folder, name):
    return sentence_pieces(folder, "unigram", name, control_symbols=["[CLS]", "[SEP]", "[MASK]"])


def tokenizer_file(folder):
    special = ["<s>NOTUSED", "<pad>", "</s>NOTUSED", "<unk>", "<unk>NOTUSED", "<s>", "</s>"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in special + [f"▁{w}" for w in WORDS]], unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 5), ("</s>", 6)])
    tokenizer.save(str(folder / "tokenizer.json"))
    ids = {"pad_token_id": 1, "bos_token_id": 5, "eos_token_id": 6}
    return {"vocab_size": tokenizer.get_vocab_size(), "max_position_embeddings": 514, **ids}


def alberto_files(folder):
    (folder / "tokenizer.py").write_text("raise SystemExit('code from the encoder was run')")
    return word_pieces(folder)


# For each kind: its architecture, what writes its tokenizer, and whether its weights are in PyTorch's old format.
KINDS = {
    "umberto": ("camembert", sentence_pieces, True),
    "italian-bert": ("bert", lambda folder: word_pieces(folder, do_lower_case=False, max_len=512), False),
    "alberto": ("bert", alberto_files, True),
    "camembert": ("camembert", partial(sentence_pieces, kind="unigram"), False),
    "xlm-roberta": ("xlm-roberta", tokenizer_file, False),
    "xlm-roberta-pieces": ("xlm-roberta", sentence_pieces, False),
    "albert": ("albert", partial(bert_pieces, name="spiece.model"), False),
    "deberta": ("deberta-v2", partial(bert_pieces, name="spm.model"), False),
    "no-pooler": ("electra", word_pieces, False),
    "layer-types": ("modernbert", tokenizer_file, False),
}


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    @cache
    def build(kind="italian-bert"):
        folder = tmp_path_factory.mktemp(kind)
        architecture, write_tokenizer, old_format = KINDS[kind]
        config = transformers.AutoConfig.for_model(architecture, **SIZES, **write_tokenizer(folder))
        torch.manual_seed(0)
        model = transformers.AutoModelForMaskedLM.from_config(config)
        if old_format:
            config.save_pretrained(folder)
            torch.save(model.state_dict(), folder / "pytorch_model.bin")
        else:
            model.save_pretrained(folder)
        return str(folder)

    return build


@pytest.fixture(scope="session")
def recipe(tiny_encoder):
    """Settings under which a tiny encoder learns the posts."""
    return Recipe(tiny_encoder(), epochs=6, batch_size=16, learning_rate=6e-3, embedding_rate=3e-2, warmup=0.1)


@pytest.fixture(scope="session")
def posts():
    chance = random.Random(0)
    return [
        Post(" ".join(chance.sample([word, *chance.sample(FILLERS, 3)], 4)), *TOWNS[word]) for word in list(TOWNS) * 60
    ]


@pytest.fixture
def geolingit_b(tmp_path, posts):
    """The posts in the layout of GeoLingIt's subtask B, with an author column."""
    rows = [f'{n}\t[USER] "{p.text} 😂\t{p.latitude}\t{p.longitude}\tauthor{n % 10}\n' for n, p in enumerate(posts)]
    path = tmp_path / "train_b.tsv"
    path.write_text("id\ttext\tlatitude\tlongitude\tauthor\n" + "".join(rows), encoding="utf-8")
    return path


@pytest.fixture
def interrupt():
    """Makes a log that acts as Ctrl-C at the first line that holds a text."""

    def at(text):
        def log(line):
            if text in line:
                raise KeyboardInterrupt

        return log

    return at
