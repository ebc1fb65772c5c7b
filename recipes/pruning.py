"""Cuts a trained BERT-style network down to a student with fewer layers and narrower feed-forward blocks."""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from threadsift.training.data.instances import Instance
from threadsift.training.network.losses import label_loss
from threadsift.training.network.multitask import Network

Batches = Sequence[Sequence[Instance]]


def prune(teacher: Network, batches: Batches, layers: int, feed_forward: int) -> Network:
    """Keeps the layers and neurons whose loss would cost most on `batches`."""
    student = copy.deepcopy(teacher).eval()
    bert: Any = student.encoder.transformer
    while len(bert.encoder.layer) > layers:
        current = list(bert.encoder.layer)
        choices = [nn.ModuleList(layer for layer in current if layer is not dropped) for dropped in current]
        losses = []
        for bert.encoder.layer in choices:
            with torch.no_grad():
                losses.append(sum(label_loss(student, batch).item() for batch in batches))
        bert.encoder.layer = choices[losses.index(min(losses))]

    for layer, importance in zip(bert.encoder.layer, _neuron_importance(student, batches), strict=True):
        kept = importance.topk(feed_forward).indices.sort().values
        widen, narrow = layer.intermediate.dense, layer.output.dense
        widen.weight, widen.bias = nn.Parameter(widen.weight[kept]), nn.Parameter(widen.bias[kept])
        narrow.weight = nn.Parameter(narrow.weight[:, kept].contiguous())
        widen.out_features = narrow.in_features = feed_forward
    bert.config.num_hidden_layers, bert.config.intermediate_size = layers, feed_forward
    return student


def _neuron_importance(network: Network, batches: Batches) -> torch.Tensor:
    """For each layer and neuron, the first-order change in the loss if it were silenced."""
    bert: Any = network.encoder.transformer
    weights = [layer.output.dense.weight for layer in bert.encoder.layer]
    changes = []
    for batch in batches:
        gradients = torch.autograd.grad(label_loss(network, batch), weights)
        changes.append(torch.stack([(w.detach() * g).sum(dim=0) for w, g in zip(weights, gradients, strict=True)]))
    return torch.stack(changes).abs().sum(dim=0)
