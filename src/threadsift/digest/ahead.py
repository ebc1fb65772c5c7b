"""Encodes, for a part of a source, what a digest of the whole will compare."""

from collections.abc import Iterable

from threadsift.core.labels import Kind
from threadsift.core.threads import Analysis
from threadsift.digest.building import make_digest
from threadsift.digest.cards.card import compared_quotes
from threadsift.digest.cards.picking import meanings_of_quotes
from threadsift.digest.grouping.placing import bug_vectors
from threadsift.digest.similarity.vectors import encoder


def encode_ahead(analyses: Iterable[Analysis]) -> None:
    """On one core, into the memory in use. It misses posts with template text that only the whole source shows."""
    digest = make_digest(analyses, jobs=1)
    bug_vectors([entry for entry in digest.entries if entry.kind == Kind.BUG], encoder(1))
    meanings_of_quotes(*(quote for r in digest.listed for member in r.members for quote in compared_quotes(member)))
