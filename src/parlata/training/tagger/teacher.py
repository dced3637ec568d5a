"""A pretrained encoder, fine-tuned on the treebanks, whose tags for plain text the small network learns from.

The bundled teacher follows ISDT and the dev sets. The other treebanks' conventions differ: the older tweets have RT as
X or NOUN, where UD now has SYM. So while it learns, a vector tells it a sentence's corpus, and it tags without that.
"""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from parlata.devices import best_device, half_precision, mixed_precision
from parlata.progress import track
from parlata.ranges import blocks, flatten
from parlata.staging import write_whole
from parlata.training.encoder.pretrained import pretrained_encoder
from parlata.training.encoder.recipe import Recipe as EncoderRecipe
from parlata.training.layers import schedule
from parlata.training.tagger.dataset import Dataset
from parlata.training.tagger.recipe import NetworkRecipe
from parlata.training.tagger.scoring import ReadingHead, TokenTables, reading_loss

_PIECES = 5  # of one token: its first ones and its last
_SPACE_PIECE = "▁"  # SentencePiece puts it before punctuation that is encoded on its own
_WIDTH = 256
_MASKED = re.compile(r"(@)\w.*|(http)s?:.*")  # some treebanks mask mentions, so their spelling would betray the source
_TEMPERATURE = 1.2  # fine-tuning leaves an encoder too sure of itself


class Teacher(nn.Module):
    def __init__(self, dataset: Dataset, recipe: NetworkRecipe) -> None:
        super().__init__()
        assert recipe.teacher
        self.encoder, tokenizer = pretrained_encoder(
            EncoderRecipe(encoder=recipe.teacher, layers=recipe.teacher_layers)
        )
        opening, *_, closing = tokenizer.encode("a").ids
        self._open, self._close, self._pad = opening, closing, self.encoder.config.pad_token_id or 0
        tokens = [_MASKED.sub(r"\1\2", token) for token in dataset.tokens]
        encodings = tokenizer.encode_batch(tokens, add_special_tokens=False)
        cut = [encoding.ids[encoding.tokens[:1] == [_SPACE_PIECE] :] for encoding in encodings]
        pieces = [own[:-1][: _PIECES - 1] + own[-1:] or [closing] for own in cut]
        self._piece_counts = np.array(list(map(len, pieces)))
        self._piece_starts = self._piece_counts.cumsum() - self._piece_counts
        self._pieces = np.concatenate(pieces)
        self._longest = self.encoder.config.max_position_embeddings - 4
        self._dataset = dataset
        self.line_pieces = np.add.reduceat(self._piece_counts[dataset.types], dataset.starts)
        # Each retagged corpus has conventions of its own. The model's are number 0.
        retagged = np.array([corpus.retagged for corpus in dataset.corpora])
        self._line_conventions = retagged.cumsum()[dataset.line_corpora] * retagged[dataset.line_corpora]
        self.conventions = nn.Embedding(retagged.sum().item() + 1, self.encoder.config.hidden_size, 0)
        nn.init.normal_(self.conventions.weight[1:], std=0.02)
        self.tables = TokenTables(dataset)
        self.features = nn.Embedding(len(dataset.feature_sightings), _WIDTH, padding_idx=0)
        nn.init.normal_(self.features.weight[1:], std=0.02)
        self.join = nn.Linear(2 * self.encoder.config.hidden_size, _WIDTH)
        self.context = nn.Conv1d(_WIDTH, _WIDTH, 3, padding=1)
        self.head = ReadingHead(self.tables, _WIDTH)
        self.dropout = nn.Dropout(0.2)
        layers = next(module for module in self.encoder.modules() if isinstance(module, nn.ModuleList))
        self._tuned = [*layers][recipe.teacher_frozen :]
        self.encoder.requires_grad_(False)
        for layer in self._tuned:
            layer.requires_grad_(True)
        self._batch = recipe.teacher_batch

    def forward(self, lines: np.ndarray) -> tuple[np.ndarray, Tensor, Tensor]:
        """Return the lines' places in the stream, their tokens' candidates, and those candidates' log probabilities."""
        dataset, device = self._dataset, self.join.weight.device
        lengths = dataset.lengths[lines]
        firsts, places = flatten(dataset.starts[lines], lengths)
        types, rows = dataset.types[places], np.arange(len(lines)).repeat(lengths)
        counts = self._piece_counts[types]
        piece_firsts, pieces = flatten(self._piece_starts[types], counts)
        totals = np.add.reduceat(counts, firsts)
        columns = np.minimum(np.arange(len(pieces)) - piece_firsts[firsts].repeat(totals) + 1, self._longest)
        ids = np.full((len(lines), columns.max() + 2), self._pad)
        ids[:, 0], ids[rows.repeat(counts), columns] = self._open, self._pieces[pieces]
        ids[np.arange(len(lines)), np.minimum(totals, self._longest) + 1] = self._close
        inputs, own_types = torch.from_numpy(ids).to(device), torch.from_numpy(types).to(device)
        edges = np.stack([columns[piece_firsts], columns[piece_firsts + counts - 1]], 1) + rows[:, None] * ids.shape[1]
        conventions = self.conventions(torch.from_numpy(self._line_conventions[lines, None] * self.training).to(device))
        conventions = conventions.to(self.encoder.dtype)
        adding = self._tuned[0].register_forward_pre_hook(lambda _, given: (given[0] + conventions, *given[1:]))
        with adding, mixed_precision(device):
            encoded = self.encoder(inputs, attention_mask=inputs != self._pad)[0].flatten(0, 1)
        states = self.join(self.dropout(encoded[torch.from_numpy(edges).to(device)].flatten(1).float()))
        states = states + self.dropout(self.features(self.tables.features_of(own_types)).sum(1))
        spread = torch.from_numpy(np.arange(len(places)) + rows).to(device)  # an empty place between lines
        spaced = states.new_zeros(len(places) + len(lines), _WIDTH).index_copy(0, spread, states)
        states = states + self.context(self.dropout(spaced).T).T[spread].relu()
        return places, self.tables.candidates[own_types], self.head(self.tables, self.dropout(states), own_types)[0]

    def fine_tune(self, recipe: NetworkRecipe) -> None:
        dataset, random = self._dataset, np.random.default_rng(0)
        lines = np.flatnonzero(dataset.by_line("tunes_teacher")[: dataset.gold_lines])
        batches = []
        for _ in range(epochs := math.ceil(recipe.teacher_epochs)):
            by_length = lines[np.argsort(self.line_pieces[lines] * random.uniform(0.92, 1.08, len(lines)))]
            own = blocks(by_length, dataset.lengths[by_length], self._batch)
            batches += [own[index] for index in random.permutation(len(own))]
        batches = batches[-math.ceil(len(batches) * recipe.teacher_epochs / epochs) :]
        added = [parameter for name, parameter in self.named_parameters() if not name.startswith("encoder.")]
        groups = [{"params": list(self.encoder.parameters()), "lr": recipe.teacher_rate}, {"params": added, "lr": 1e-3}]
        optimiser = torch.optim.AdamW(groups, fused=True)
        rates = schedule(optimiser, len(batches))
        self.train()
        self.encoder.eval()  # its dropout is slow on a CPU, and so few epochs need none
        for batch in track(batches, "Training the teacher"):
            places, candidates, log_shares = self(batch)
            answers = torch.from_numpy(dataset.answers[places]).to(candidates.device)
            (reading_loss(log_shares, candidates, answers, None) / self._batch).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1)
            optimiser.step()
            rates.step()
            optimiser.zero_grad()

    @torch.inference_mode()
    def probabilities(self, lines: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield places in the stream, with the probability of each of their tokens' candidates."""
        self.eval()
        if half := half_precision(best_device()):
            self.encoder.to(half)
        by_length = lines[np.argsort(self.line_pieces[lines], kind="stable")]
        for batch in blocks(by_length, self._dataset.lengths[by_length], self._batch):
            places, _, log_shares = self(batch)
            yield places, (log_shares / _TEMPERATURE).softmax(1).cpu().numpy()

    def _row_names(self) -> dict[str, list[str]]:
        """The parameters whose rows depend on the dataset."""
        features = [f"{kind} {value}" for kind, values in self._dataset.feature_names.items() for value in values]
        return {
            "features.weight": ["", *features],
            "tables.priors": self._dataset.priors,
            "head.parts": self.tables.part_names,
            "conventions.weight": ["", *(corpus.name for corpus in self._dataset.corpora if corpus.retagged)],
        }

    def save(self, path: Path) -> None:
        tensors = {name: parameter.data for name, parameter in self.named_parameters() if parameter.requires_grad}
        write_whole(path, safetensors.torch.save(tensors, {"rows": json.dumps(self._row_names())}))

    def load(self, path: Path) -> None:
        """Rows are matched by name, so the weights outlive a change of the lexicon or of the unlabelled text."""
        with safetensors.safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name) for name in list(file.keys())}
            saved = json.loads(file.metadata()["rows"])
        for parameter, names in self._row_names().items():
            rows = {name: row for row, name in enumerate(saved[parameter])}
            padded = torch.cat([tensors[parameter], torch.zeros_like(tensors[parameter][:1])])
            tensors[parameter] = padded[[rows.get(name, -1) for name in names]]
        self.load_state_dict(tensors, strict=False)
