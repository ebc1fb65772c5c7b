"""The English network: the released one, which knew only issues, taught cards and every other register."""

import random
from collections.abc import Mapping
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from recipes import batches, examples, released
from recipes.loop import fit, loaded, without_dropout
from recipes.losses import label_loss
from recipes.network import Network
from recipes.packing import PackedEncoder
from recipes.pretrained import ENGLISH, load

_EPOCHS, _TOKENS_PER_STEP = 2, 2600
_SHARE_REHEARSED = 0.12  # of the issues that the released network has learned already
_UNITS_FOR_KIND = 8


def train(run: Path, result: Path) -> None:
    torch.manual_seed(0)
    network, tokenizer = as_released()
    without_dropout(network.encoder)

    rng, english = random.Random(0), [e for e in examples.load(run / "examples.xz") if e.language == "en"]
    taught = [e for e in english if e.has_labels and not e.is_held_back]
    taught = [e for e in taught if e.register != "issues" or any(e.judged) or rng.random() < _SHARE_REHEARSED]
    threads = [batches.up_to_last_label(one, _UNITS_FOR_KIND) for one in batches.encode(taught, tokenizer)]
    steps = batches.shuffled(threads, _TOKENS_PER_STEP, _EPOCHS, 0)
    rates = {network.encoder: 2e-4, network.reader: 4e-4, network.cards: 1.5e-3}
    fit("english", rates, loaded(steps), len(steps), lambda batch: label_loss(network(batch), batch))
    torch.save(network.state_dict(), result)


def as_released() -> tuple[Network, Tokenizer]:
    network, tokenizer = _untrained()
    _fill(network.encoder.transformer, released.encoder_weights(network.encoder.transformer))
    network.reader.load_state_dict(released.reader().state_dict())
    return network, tokenizer


def restore(run: Path) -> tuple[Network, Tokenizer]:
    network, tokenizer = _untrained()
    _fill(network, torch.load(run / "english.pt"))
    return network.eval(), tokenizer


def _untrained() -> tuple[Network, Tokenizer]:
    transformer, tokenizer = load(ENGLISH)
    transformer.encoder.layer = transformer.encoder.layer[: released.LAYERS]
    return Network(PackedEncoder(transformer)), tokenizer


def _fill(module: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """The weights bring their own shapes, since the released network's feed-forward blocks are pruned."""
    for name, parameter in module.named_parameters():
        parameter.data = weights[name].float().contiguous()
