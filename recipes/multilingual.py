"""The encoder for other languages. It learns to give both English encoders' vectors, so that the same readers serve."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from recipes import batches, english, examples, meaning, products
from recipes.batches import Batch, Encoded
from recipes.examples import Example
from recipes.loop import fit, loaded, without_dropout
from recipes.losses import label_loss
from recipes.network import Network
from recipes.packing import Ids, PackedEncoder, tokenize
from recipes.pretrained import load
from threadsift.model.encoders import WIDTH

_ENGLISH_UNITS = {"issues": 45_000, "reviews": 22_000, "plain": 22_000, "boards": 4000, "chat": 2000}
_MOST_UNITS = 25
_TOKENS_PER_STEP, _POSTS_PER_STEP = 1600, 12
_FROZEN_LAYERS = 4  # they align the languages, and cost a third as much frozen
_PULL_TO_ENGLISH_WORDING = 0.4
_VECTOR_WEIGHT, _MEANING_WEIGHT, _POST_WEIGHT = 3.0, 8.0, 4.0
_RIDGE = 0.02


def train(run: Path, result: Path) -> None:
    torch.manual_seed(0)
    everything = [e for e in examples.load(run / "examples.xz") if e.has_labels and not e.is_held_back]
    (labelling, english_tokenizer), (meanings, _) = english.restore(run), meaning.restore(run)
    encoder, tokenizer = _untrained(run)

    models = batches.encode(list(_english_sample(everything)), english_tokenizer)
    theirs = [text for one in models for text in one.tokens]
    wanted = torch.cat([labelling.encoder.encode_all(theirs), functional.normalize(meanings.encode_all(theirs))], dim=1)
    copies = batches.encode([one.example for one in models], tokenizer)
    by_thread = wanted.split([len(one.tokens) for one in models])
    shown: list[Encoded] = [replace(one, vectors=its.numpy()) for one, its in zip(copies, by_thread, strict=True)]
    native = [replace(e, repeats=1 if e.register == "issues" else 3) for e in everything if e.language != "en"]
    steps = batches.shuffled(shown + batches.encode(native, tokenizer), _TOKENS_PER_STEP, 1, 0)
    encoder.projection = _mapping(encoder, [text for one in copies for text in one.tokens][::4], wanted[::4])

    # A post keeps the meaning that it has now, drawn toward that of the same wish in English.
    posts, wordings = zip(*_with_english_wordings(products.load(run / "products.xz")), strict=True)
    tokens = tokenize(tokenizer, posts)
    own = functional.normalize(encoder.encode_all(tokens)[:, WIDTH:])
    in_english = functional.normalize(meanings.encode_all(tokenize(english_tokenizer, wordings)))
    meant = own.lerp(in_english, _PULL_TO_ENGLISH_WORDING)

    network, rng = Network(encoder), np.random.default_rng(0)
    network.reader, network.cards = labelling.reader.requires_grad_(False), labelling.cards.requires_grad_(False)
    without_dropout(network)

    def loss(batch: Batch) -> Tensor:
        ours, chosen = encoder.read(batch.rows), rng.integers(len(tokens), size=_POSTS_PER_STEP)
        like, models = ours[batch.modelled], batch.vectors
        return (
            label_loss(network.read(ours[:, :WIDTH], batch), batch)
            + _VECTOR_WEIGHT * meaning.distance(like[:, :WIDTH], models[:, :WIDTH])
            + _MEANING_WEIGHT * meaning.distance(like[:, WIDTH:], models[:, WIDTH:])
            + _POST_WEIGHT * meaning.distance(encoder.encode([tokens[n] for n in chosen])[:, WIDTH:], meant[chosen])
        )

    fit("multilingual", {encoder.transformer: 1e-4, encoder.projection: 3e-4}, loaded(steps), len(steps), loss)
    torch.save(encoder.state_dict(), result)


def restore(run: Path) -> tuple[PackedEncoder, Tokenizer]:
    encoder, tokenizer = _untrained(run)
    encoder.projection = nn.Linear(WIDTH, 2 * WIDTH)
    encoder.load_state_dict(torch.load(run / "multilingual.pt"))
    return encoder.eval(), tokenizer


def _untrained(run: Path) -> tuple[PackedEncoder, Tokenizer]:
    transformer, tokenizer = load(run / "shrunk")
    for part in (transformer.embeddings, transformer.encoder.layer[:_FROZEN_LAYERS]):
        part.requires_grad_(False)
    return PackedEncoder(transformer), tokenizer


def _english_sample(everything: Sequence[Example]) -> Iterator[Example]:
    """What it learns on English carries over, and most card labels are English."""
    room = dict(_ENGLISH_UNITS)
    for example in random.Random(0).sample(everything, len(everything)):
        is_wanted = example.language == "en" and (example.register != "issues" or any(example.judged))
        if is_wanted and len(example.texts) <= min(_MOST_UNITS, room.get(example.register, 0)):
            room[example.register] -= len(example.texts)
            yield example


def _with_english_wordings(known: Sequence[products.Product]) -> Iterator[tuple[str, str]]:
    for product in (product for product in known if product.is_written and not product.is_held_back):
        for ends in product.same:
            other, in_english = sorted((product.posts[end] for end in ends), key=lambda post: post.language == "en")
            if in_english.language == "en" != other.language:
                yield other.opening, in_english.opening


def _mapping(encoder: PackedEncoder, tokens: Sequence[Ids], targets: Tensor) -> nn.Linear:
    """The projection that best takes the encoder's vectors to the targets, by ridge regression."""
    vectors, mapping = encoder.encode_all(tokens), nn.Linear(WIDTH, targets.shape[1])
    centred = vectors - vectors.mean(dim=0)
    spread = centred.T @ centred
    weight = torch.linalg.solve(spread + _RIDGE * spread.diag().mean() * torch.eye(WIDTH), centred.T @ targets).T
    mapping.weight.data, mapping.bias.data = weight.contiguous(), targets.mean(dim=0) - weight @ vectors.mean(dim=0)
    return mapping
