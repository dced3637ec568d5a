"""A pretrained encoder, from the Hugging Face hub or a folder, as a network that is ready to fine-tune."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from safetensors import SafetensorError
from tokenizers import Tokenizer, normalizers
from transformers import (
    MODEL_FOR_MASKED_LM_MAPPING,
    AutoConfig,
    AutoModel,
    AutoTokenizer,
    PreTrainedConfig,
    PreTrainedModel,
)
from transformers.utils import cached_file, logging

from parlata.errors import InputError, require
from parlata.locating.encoder.network import ENCODER_OPTIONS, Head, Network
from parlata.training.encoder.recipe import ENCODERS, Recipe

_PIECES_FILES = ("sentencepiece.bpe.model", "sentencepiece.model", "spiece.model", "spm.model")


def pretrained_network(recipe: Recipe, outputs: int) -> Network:
    head = Head(outputs, recipe.head, recipe.activation, recipe.pooling, recipe.spelling)
    return Network(*pretrained_encoder(recipe), head)


def pretrained_encoder(recipe: Recipe) -> tuple[PreTrainedModel, Tokenizer]:
    config = encoder_config(recipe)
    with _loading(recipe.encoder) as name:
        encoder, report = AutoModel.from_pretrained(name, config=config, output_loading_info=True, **ENCODER_OPTIONS)
        tokenizer = _tokenizer(name, config.model_type)
    # A checkpoint of a masked language model has no pooler, which is then learnt from scratch.
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise InputError(f"The encoder {recipe.encoder} has no weights for {missing[0]}: name a whole checkpoint")
    if not len(tokenizer.get_added_tokens_decoder()) + 1 < tokenizer.get_vocab_size() <= config.vocab_size:
        raise InputError(f"The encoder {recipe.encoder} has no tokenizer that fits it: add its own tokenizer's files")
    if recipe.lowercase:
        own = [] if tokenizer.normalizer is None else [tokenizer.normalizer]
        tokenizer.normalizer = normalizers.Sequence([normalizers.Lowercase(), *own])
    tokenizer.no_padding()
    tokenizer.enable_truncation(recipe.max_tokens)
    return encoder, tokenizer


def encoder_config(recipe: Recipe) -> PreTrainedConfig:
    """The encoder's configuration, cut to the recipe's layers. It is quick, and refuses what cannot be trained."""
    with _loading(recipe.encoder) as name:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    if type(config) not in MODEL_FOR_MASKED_LM_MAPPING or config.is_encoder_decoder:
        raise InputError(f"{recipe.encoder} is a {config.model_type} model: name a text encoder of BERT's kind")
    longest = config.max_position_embeddings - 2  # RoBERTa's kind reserves two positions
    if recipe.max_tokens > longest:
        raise InputError(f"{recipe.encoder} reads at most {longest} tokens: lower --max-tokens")
    if recipe.layers:
        if recipe.layers > config.num_hidden_layers:
            raise InputError(f"{recipe.encoder} has only {config.num_hidden_layers} layers: lower --layers")
        config.num_hidden_layers = recipe.layers
        if getattr(config, "layer_types", None):
            config.layer_types = config.layer_types[: recipe.layers]
    return config


def encoder_source(recipe: Recipe) -> dict[str, str]:
    """The encoder's line in the model card."""
    name = _resolve(recipe.encoder)
    name = Path(name).resolve().name if Path(name).is_dir() else name
    return {"name": f"Pretrained encoder {name}", "licence": "as on its own model card"}


def _tokenizer(name: str, architecture: str) -> Tokenizer:
    # AutoTokenizer rebuilds a tokenizer from the defaults of its class, which for CamemBERT's (and so UmBERTo's) has
    # changed the tokens between releases. The file says what the encoder was trained with.
    if file := _first_file(name, "tokenizer.json"):
        return Tokenizer.from_buffer(file.read_bytes())
    if file := _first_file(name, *_PIECES_FILES):
        require("encoder", "sentencepiece")
        from parlata.training.encoder.sentence_pieces import FIRST_TOKENS, fairseq_tokenizer, read_pieces

        proto = read_pieces(file)  # transformers would take a damaged file for tiktoken's, and ask for that library
        if architecture in FIRST_TOKENS:
            return fairseq_tokenizer(proto, architecture)
    return AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer


def _first_file(name: str, *files: str) -> Path | None:
    for file in files:
        with suppress(OSError):
            if path := cached_file(name, file):
                return Path(path)
    return None


def _resolve(encoder: str) -> str:
    """The hub name or folder that `encoder` stands for. A mistyped folder must not become a download."""
    if encoder in ENCODERS:
        return ENCODERS[encoder]
    path = Path(encoder).expanduser()
    if path.is_dir():
        return str(path)
    if encoder.startswith(".") or len(path.parts) > 2 or (len(path.parts) == 2 and path.parent.is_dir()):
        raise InputError(f"{encoder} is not a folder: give an encoder's folder or its Hugging Face name")
    return encoder


@contextmanager
def _loading(encoder: str) -> Iterator[str]:
    """Give the name to load, hide transformers' table of unused weights, and turn its failures into one line."""
    name, verbosity = _resolve(encoder), logging.get_verbosity()
    logging.set_verbosity_error()
    if not sys.stderr.isatty():
        logging.disable_progress_bar()
    try:
        yield name
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(
            f"Cannot load the encoder {name} ({cause}): check its name and your connection, or name its folder"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
