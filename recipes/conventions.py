"""Draws the heads for roles and types halfway back to the released network's answers, which follow people's borders.

People's own labels cannot do that here, since the encoder knows them by heart.
"""

import random
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes import batches, english, examples
from recipes.loop import predict
from recipes.network import Network

_THREADS = 2500
_SHARE_RELEASED = 0.5  # all of it costs over half a point on the held-back projects


def train(run: Path, result: Path) -> None:
    network, tokenizer = english.restore(run)
    issues = [e for e in examples.load(run / "examples.xz") if e.register == "issues" and e.language == "en"]
    chosen = random.Random(0).sample([e for e in issues if any(e.types) and not e.is_held_back], _THREADS)
    threads = batches.encode(chosen, tokenizer)
    theirs = predict(english.as_released()[0], threads)

    # The reader runs twice for a batch: on the opening posts, for roles, and on whole threads, for types.
    passes: list[Tensor] = []
    network.reader.register_forward_pre_hook(lambda _, given: passes.append(given[2]))
    network.reader.role.register_forward_pre_hook(lambda _, given: passes.append(_unpadded(given[0], passes.pop())))
    predict(network, threads)
    _refit(network.reader.role, torch.cat(passes[::2]), theirs.role[batches.collate(threads).in_opening])
    _refit(network.reader.info_type, torch.cat(passes[1::2]), theirs.info_type)
    torch.save(network.reader.state_dict(), result)


def apply(run: Path, network: Network) -> None:
    network.reader.load_state_dict(torch.load(run / "conventions.pt"))


def _unpadded(states: Tensor, lengths: Tensor) -> Tensor:
    return states[torch.arange(states.shape[1]) < lengths[:, None]]


def _refit(head: nn.Linear, states: Tensor, theirs: Tensor) -> None:
    def logits() -> Tensor:
        return functional.linear(states, head.weight, head.bias)

    def loss() -> Tensor:
        optimizer.zero_grad()
        (value := functional.cross_entropy(logits(), wanted)).backward()
        return value

    wanted = logits().detach().softmax(dim=1).lerp(theirs.softmax(dim=1), _SHARE_RELEASED)
    (optimizer := torch.optim.LBFGS(head.parameters(), max_iter=60)).step(loss)
