"""A larger parser that also reads a pretrained encoder's vectors. The small one learns its trees for plain text.

The encoder is not fine-tuned, so it reads each sentence once, however many epochs follow.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from parlata.devices import best_device, half_precision
from parlata.progress import track
from parlata.ranges import blocks
from parlata.tagging.batch import TokenTable
from parlata.tagging.parsing.decoding import best_heads
from parlata.tagging.parsing.features import padded_places
from parlata.training.encoder.pretrained import pretrained_encoder
from parlata.training.encoder.recipe import Recipe as EncoderRecipe
from parlata.training.parser.examples import TaggedCorpus, examples_of
from parlata.training.parser.fitting import fitted
from parlata.training.parser.recipe import TeacherRecipe

_AVERAGED_LAYERS = 3
_BLOCK = 1200  # pieces or words


class WordEncoder:
    """Gives each word the mean vector of its token's pieces, read in their sentence."""

    def __init__(self, recipe: TeacherRecipe) -> None:
        self._device = best_device()
        encoder, self._tokenizer = pretrained_encoder(EncoderRecipe(encoder=recipe.encoder, layers=recipe.layers))
        self._tokenizer.enable_truncation(encoder.config.max_position_embeddings - 4)
        self._encoder = encoder.to(self._device, half_precision(self._device)).eval()

    @torch.no_grad()
    def __call__(self, batch: TokenTable) -> Tensor:
        bounds, starts, ends = batch.sentence_bounds, batch.tokens["start"], batch.tokens["end"]
        texts = [
            batch.texts[batch.tokens["text"][first]][starts[first] : ends[stop - 1]] for first, stop in pairwise(bounds)
        ]
        encodings = self._tokenizer.encode_batch(texts)
        sizes = np.array([len(encoding) for encoding in encodings])
        order, spare = np.argsort(sizes), len(starts)  # the spare row takes what belongs to no token
        sums, counts = torch.zeros(spare + 1, self._encoder.config.hidden_size), np.zeros(spare + 1, np.float32)
        for block in filter(len, blocks(order, sizes[order], _BLOCK)):
            is_piece = np.arange(sizes[block].max()) < sizes[block, None]
            ids, owners = np.zeros_like(is_piece, int), np.full(is_piece.shape, spare)
            for row, sentence in enumerate(block):
                first, stop, encoding = bounds[sentence], bounds[sentence + 1], encodings[sentence]
                ids[row, : len(encoding)] = encoding.ids
                piece_ends = [starts[first] + end for _, end in encoding.offsets[1:-1]]
                owners[row, 1 : len(encoding) - 1] = first + ends[first : stop - 1].searchsorted(piece_ends)
            inputs = (torch.from_numpy(column).to(self._device) for column in (ids, is_piece))
            layers = self._encoder(*inputs, output_hidden_states=True).hidden_states[-_AVERAGED_LAYERS:]
            sums.index_add_(0, torch.from_numpy(owners.ravel()), sum(layers[1:], layers[0]).flatten(0, 1).float().cpu())
            np.add.at(counts, owners, 1)
        return (sums / torch.from_numpy(counts.clip(1))[:, None])[batch.words["token"]].bfloat16()


class Teacher:
    def __init__(self, treebanks: Sequence[TaggedCorpus], tables: dict[str, list[str]], recipe: TeacherRecipe) -> None:
        self._encode, self._tables = WordEncoder(recipe), tables
        vectors = torch.cat([self._encode(part.batch) for part in track(treebanks, "Encoding the treebanks")])
        # A few of an encoder's dimensions dwarf the others, so each is standardised.
        self._deviation, self._mean = torch.std_mean(vectors, 0)
        self._network = fitted(examples_of(treebanks, tables), tables, recipe.network, self._scaled(vectors))

    def _scaled(self, vectors: Tensor) -> Tensor:
        """With a last row for the root and for padding."""
        return torch.nn.functional.pad((vectors - self._mean) / self._deviation, (0, 0, 0, 1))

    @torch.no_grad()
    def trees(self, part: TaggedCorpus) -> np.ndarray:
        """A row of the words' heads, and one of their relations."""
        examples, vectors = examples_of([part], self._tables), self._scaled(self._encode(part.batch))
        order, device = np.argsort(examples.sizes), best_device()
        trees = np.zeros((2, len(examples.heads)), int)
        for block in filter(len, blocks(order, examples.sizes[order], _BLOCK)):
            words, mirrors = padded_places(examples.starts[block], examples.sizes[block])
            inputs = torch.from_numpy(examples.features[words]), torch.from_numpy(mirrors), vectors[words]
            roles = self._network(*(column.to(device) for column in inputs))
            heads = best_heads(roles.scores.cpu().numpy(), examples.sizes[block])
            labels = self._network.relations(roles, torch.from_numpy(np.where(words.T < 0, -1, heads)).to(device))
            trees[:, words.T[words.T >= 0]] = heads[words.T >= 0], labels.argmax(1).cpu().numpy()
        return trees[:, :-1]
