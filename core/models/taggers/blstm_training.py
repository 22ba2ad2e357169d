"""Training of the BLSTM. This is the only module that imports torch."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from core.i18n import _
from core.models.hashing import HashTable
from core.models.taggers.blstm import EMBEDDING_SIZES, HIDDEN, Blstm, input_keys
from core.models.tagging.base_model import Origin
from core.models.tagging.training_data import Labelled, Task
from core.progress import Progress
from core.tags import TAGS

EPOCHS = 20
BATCH_SIZE = 32
LEARNING_RATE = 0.006
DROPOUT = 0.3
# Some characters are hidden in training, so that the network learns what to do with unknown ones.
CHARACTER_DROPOUT = 0.08
MOST_STEPS = 15_000
# Fewer dev labels than this would choose an epoch by chance.
_ENOUGH_DEV = 100


class _Network(torch.nn.Module):
    def __init__(self, vocabularies: dict[str, np.ndarray]) -> None:
        super().__init__()
        self.embeddings = torch.nn.ModuleDict()
        for name, keys in vocabularies.items():
            weights = 0.3 * torch.randn(len(keys), EMBEDDING_SIZES[name])
            self.embeddings[name] = torch.nn.Embedding.from_pretrained(weights, freeze=False)
        self.lstm = torch.nn.LSTM(sum(EMBEDDING_SIZES.values()), HIDDEN, batch_first=True, bidirectional=True)
        self.dropout = torch.nn.Dropout(DROPOUT)
        self.output = torch.nn.Linear(2 * HIDDEN, len(TAGS))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        embedded = [layer(inputs[..., index]) for index, layer in enumerate(self.embeddings.values())]
        embedded[0] = embedded[0] * (torch.rand(*inputs.shape[:2], 1) > CHARACTER_DROPOUT)
        states, _last = self.lstm(self.dropout(torch.cat(embedded, dim=2)))
        return self.output(self.dropout(states))

    def export(self, origin: Origin, vocabularies: dict[str, np.ndarray]) -> Blstm:
        state = {name: tensor.numpy() for name, tensor in self.state_dict().items()}

        def both_ways(name: str) -> np.ndarray:
            return np.stack([state[f"lstm.{name}_l0"].T, state[f"lstm.{name}_l0_reverse"].T])

        layers = {
            "input": both_ways("weight_ih"),
            "recurrent": both_ways("weight_hh"),
            "bias": (both_ways("bias_ih") + both_ways("bias_hh"))[:, None],
            "output": state["output.weight"].T,
            "output_bias": state["output.bias"],
        }
        embeddings = {
            name: HashTable(keys, state[f"embeddings.{name}.weight"].astype(np.float16))
            for name, keys in vocabularies.items()
        }
        return Blstm(origin, embeddings, {name: layer.astype(np.float16) for name, layer in layers.items()})


def train_blstm(task: Task) -> Blstm:
    origin, data, dev, report = task.origin, task.batches(), task.dev, task.report
    # One thread is as fast at this size, and leaves the other cores to the window.
    torch.set_num_threads(1)
    torch.manual_seed(0)
    keys = [input_keys(each.batch) for each in data]
    vocabularies = {
        name: np.unique(np.concatenate([each[name].ravel() for each in keys])) for name in EMBEDDING_SIZES
    }
    inputs = [np.dstack([np.searchsorted(vocabularies[name], each[name]) for name in each]) for each in keys]
    groups = [
        (torch.from_numpy(rows), torch.from_numpy(each.tag_numbers).long())
        for rows, each in zip(inputs, data, strict=True)
    ]
    network = _Network(vocabularies)
    steps = sum(math.ceil(each.batch.size / BATCH_SIZE) for each in data)
    epochs = max(min(EPOCHS, MOST_STEPS // steps), 2)
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.02, epochs * steps)
    choosing = sum(each.batch.size for each in dev) >= _ENOUGH_DEV
    best, most_right, smoothed_loss = network.export(origin, vocabularies), -1, math.log(len(TAGS))
    for epoch in range(epochs):
        batches = [
            (rows[chosen], tags[chosen])
            for rows, tags in groups
            for chosen in torch.randperm(len(rows)).split(BATCH_SIZE)
        ]
        for step, index in enumerate(torch.randperm(steps).tolist()):
            rows, tags = batches[index]
            loss = torch.nn.functional.cross_entropy(network(rows).flatten(0, 1), tags.flatten())
            optimiser.zero_grad()
            (loss * len(rows) / BATCH_SIZE).backward()
            optimiser.step()
            schedule.step()
            smoothed_loss += 0.05 * (loss.item() - smoothed_loss)
            if step % 50 == 0:
                report(Progress(_("Training"), (epoch + step / steps) / epochs, smoothed_loss))
        model = network.export(origin, vocabularies)
        right = _count_right(model, dev) if choosing else 0
        if right >= most_right:
            best, most_right = model, right
    return best


def _count_right(model: Blstm, dev: Sequence[Labelled]) -> int:
    right = 0
    for each in dev:
        found = model.shortlist(each.batch, 1)
        right += int(each.matches(found)[np.arange(each.batch.size), found.scores.argmax(axis=1)].sum())
    return right
