"""The English encoder of what a post is about. It learns which requests are the same, and which share a theme."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.cluster.hierarchy import fcluster, ward
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import adjusted_rand_score, average_precision_score
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from recipes import products
from recipes.loop import fit, without_dropout
from recipes.packing import PackedEncoder, tokenize
from recipes.pretrained import ENGLISH, load
from recipes.products import Product

_STEPS, _PRODUCTS_PER_STEP, _PAIRS_PER_PRODUCT = 600, 2, 24
_TITLES_ALONE = 0.3
_SAME_SHARPNESS, _THEME_SHARPNESS, _THEME_WEIGHT = 20.0, 8.0, 0.4
_PULL_TO_PRETRAINED = 3.0  # it knew far more subjects than ours


class Contrast(NamedTuple):
    """Texts, and for each pair of them: the same request, not to be judged, and of one theme."""

    texts: list[str]
    same: Tensor
    unjudged: Tensor
    theme: Tensor


class Sampler:
    """Draws pairs from a few products at a time, since a product's own requests are the hard ones to tell apart."""

    def __init__(self, known: Sequence[Product]) -> None:
        self._rng, self._products = random.Random(0), []
        for product in known:
            same, apart = (
                [p for p in pairs if all(product.posts[end].language == "en" for end in p)]
                for pairs in (product.same, product.apart)
            )
            if same and not product.is_held_back:
                near = {pair for first, second in product.near for pair in ((first, second), (second, first))}
                self._products.append((product, same, apart, near, groups_of(product)))

    def draw(self) -> Contrast:
        texts: list[str] = []
        rng, groups, themes, near = self._rng, [], [], []
        weights = [len(same) ** 0.75 for _, same, *_ in self._products]
        for number in dict.fromkeys(rng.choices(range(len(weights)), weights, k=_PRODUCTS_PER_STEP)):
            product, same, apart, close, group = self._products[number]
            chosen = {end for pair in rng.sample(same, min(_PAIRS_PER_PRODUCT, len(same))) for end in pair}
            places = sorted(chosen.union(*(pair for pair in apart if chosen.intersection(pair))))
            rows = {place: len(texts) + row for row, place in enumerate(places)}
            near += [(rows[first], rows[second]) for first, second in close if first in rows and second in rows]
            for place in places:
                post = product.posts[place]
                is_title_enough = len(post.title.split()) > 2 and rng.random() < _TITLES_ALONE
                texts.append(post.title if is_title_enough else post.opening)
                groups.append(f"{number} {group[place]}")
                themes.append(f"{number} {post.theme or group[place]}")
        unjudged = torch.eye(len(texts), dtype=torch.bool)
        unjudged[[first for first, _ in near], [second for _, second in near]] = True
        same_group, same_theme = (torch.from_numpy(np.array(names)[:, None] == names) for names in (groups, themes))
        return Contrast(texts, same_group, unjudged, same_theme & ~same_group)


def groups_of(product: Product) -> np.ndarray:
    first, second = np.array(product.same, dtype=int).reshape(-1, 2).T
    links = coo_array((np.ones(len(first)), (first, second)), shape=(len(product.posts),) * 2)
    return np.asarray(connected_components(links, directed=False)[1])


def contrast_loss(vectors: Tensor, drawn: Contrast) -> Tensor:
    cosines = functional.normalize(vectors) @ functional.normalize(vectors).T

    def pulled(wanted: Tensor, against: Tensor, sharpness: float) -> Tensor:
        scores = cosines * sharpness
        rivals = scores.masked_fill(~against, -1e4).logsumexp(dim=1, keepdim=True)
        each = (functional.softplus(rivals - scores) * wanted).sum(dim=1) / wanted.sum(dim=1).clamp(min=1)
        return each.sum() / wanted.any(dim=1).sum().clamp(min=1)

    apart = ~drawn.same & ~drawn.unjudged
    themes = pulled(drawn.theme, apart & ~drawn.theme, _THEME_SHARPNESS)
    return pulled(drawn.same & ~drawn.unjudged, apart, _SAME_SHARPNESS) + _THEME_WEIGHT * themes


def distance(vectors: Tensor, targets: Tensor) -> Tensor:
    return (1 - functional.cosine_similarity(vectors, targets)).sum() / max(1, len(vectors))


def train(run: Path, result: Path) -> None:
    torch.manual_seed(0)
    known = products.load(run / "products.xz")
    (transformer, tokenizer), (frozen, _) = load(ENGLISH), load(ENGLISH)
    # Words that training never meets would be left behind by those that it moves.
    transformer.get_input_embeddings().requires_grad_(False)
    without_dropout(transformer)
    encoder, pretrained, sampler = PackedEncoder(transformer), PackedEncoder(frozen), Sampler(known)
    report("pretrained", encoder, tokenizer, known)

    def loss(drawn: Contrast) -> Tensor:
        tokens = tokenize(tokenizer, drawn.texts)
        vectors = encoder.encode(tokens)
        return contrast_loss(vectors, drawn) + _PULL_TO_PRETRAINED * distance(vectors, pretrained.encode_all(tokens))

    fit("meaning", {encoder: 6e-5}, (sampler.draw() for _ in range(_STEPS)), _STEPS, loss)
    torch.save(encoder.state_dict(), result)
    report("tuned", encoder, tokenizer, known)


def restore(run: Path) -> tuple[PackedEncoder, Tokenizer]:
    transformer, tokenizer = load(ENGLISH)
    encoder = PackedEncoder(transformer)
    encoder.load_state_dict(torch.load(run / "meaning.pt"))
    return encoder.eval(), tokenizer


def report(title: str, encoder: PackedEncoder, tokenizer: Tokenizer, known: Sequence[Product]) -> None:
    """On held-back products: how well the cosine ranks same pairs first, and how well Ward's clusters are themes."""
    for is_written in (False, True):
        cosines, truths, agreements = [], [], []
        for product in (
            p for p in known if p.is_held_back and p.is_written == is_written and any(post.theme for post in p.posts)
        ):
            places = [n for n, post in enumerate(product.posts) if post.language == "en" and not post.is_variation]
            tokens = tokenize(tokenizer, [product.posts[place].opening for place in places])
            found = functional.normalize(encoder.encode_all(tokens))
            vectors = functional.normalize(found - found.mean(dim=0) / 2).numpy()
            group, above = groups_of(product)[places], np.triu_indices(len(places), 1)
            cosine, truth = (vectors @ vectors.T)[above], (group[:, None] == group)[above]
            cosines.append(cosine[truth | (cosine > 0.2)])
            truths.append(truth[truth | (cosine > 0.2)])
            themes = {row: theme for row, place in enumerate(places) if (theme := product.posts[place].theme)}
            if len(themes) > 2:
                clusters = fcluster(ward(vectors[list(themes)]), len(set(themes.values())), "maxclust")
                agreements.append(adjusted_rand_score(list(themes.values()), clusters))
        if truths:
            precision = average_precision_score(np.concatenate(truths), np.concatenate(cosines))
            kind = "written" if is_written else "real"
            print(f"{title}, {kind} products: same AP {precision:.3f}, themes {np.mean(agreements):.3f}", flush=True)
