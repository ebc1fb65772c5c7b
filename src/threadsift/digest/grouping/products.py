"""The asks of each product, ready to be compared."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from threadsift.digest.asks.members import Member
from threadsift.digest.similarity.documents import Document, documents_of
from threadsift.digest.similarity.pairs import Pairs, Wordings
from threadsift.digest.similarity.vectors import Encode, chunks
from threadsift.digest.similarity.weights import bundled_weights

_LEAST_COSINE_TO_BELONG = 0.6
_OWN_NAME = re.compile(r"(?:.*/)?(?:[a-z]{2,3}\.)?([A-Za-z]{4,})")  # of "acme/quill", "com.quill.app" or "Quill Notes"


class Product(NamedTuple):
    rows: dict[Member, int]  # in `wordings`, where copies share a row
    wordings: Wordings
    pairs: Pairs


def products_of(members: Sequence[Member], encode: Encode, one_product: bool) -> dict[str, Product]:
    """By project. Each keeps the order of `members`."""
    documents = documents_of(members)
    names = [""] * len(members) if one_product else _product_names(members, documents, encode)
    own: dict[str, dict[Member, Document]] = {}
    for name, member, document in zip(names, members, documents, strict=True):
        own.setdefault(name, {})[member] = document
    return {name: _product(asks, _deaf_to_its_name(name, asks.values(), encode)) for name, asks in own.items()}


def _deaf_to_its_name(project: str, documents: Collection[Document], encode: Encode) -> Encode:
    """In a review's one sentence the app's name outweighs the wish, so all that say it would seem alike."""
    if not (found := _OWN_NAME.match(project)) or 2 * sum(d.has_title for d in documents) >= len(documents):
        return encode
    name = re.compile(rf"\b{found[1]}\b", re.IGNORECASE)
    return lambda texts, languages: encode([name.sub("app", text) for text in texts], languages)


def _product(asks: dict[Member, Document], encode: Encode) -> Product:
    distinct: dict[tuple[str, ...], tuple[int, Document]] = {}
    rows = {
        member: distinct.setdefault(tuple(map(str.casefold, document[:3])), (len(distinct), document))[0]
        for member, document in asks.items()
    }
    wordings = Wordings([document for _, document in distinct.values()], encode, bundled_weights())
    return Product(rows, wordings, wordings.judged(*wordings.candidates()))


def _product_names(members: Sequence[Member], documents: Sequence[Document], encode: Encode) -> list[str]:
    """An ask that names no project belongs to the only one, or else to the one that has an ask very near it."""
    names = [member.entry.project for member in members]
    if len(projects := set(names) - {""}) < 2:
        return [max(projects, default="")] * len(names)
    named, unnamed = np.flatnonzero(names), np.flatnonzero([not name for name in names])
    if len(unnamed):
        vectors = encode([document.subject for document in documents], [document.language for document in documents])
        candidates = vectors[named].T
        for places in chunks(unnamed):
            for place, cosines in zip(places, vectors[places] @ candidates, strict=True):
                names[place] = names[named[cosines.argmax()]] if cosines.max() >= _LEAST_COSINE_TO_BELONG else ""
    return names
