"""Gives each request the name of its topic and of its theme, and each bug a theme."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from threadsift.digest.asks.members import Member
from threadsift.digest.decisions import Decisions, members_by_address
from threadsift.digest.entries import Entry
from threadsift.digest.grouping.names import UniqueNames, topic_name
from threadsift.digest.grouping.products import Product
from threadsift.digest.grouping.space import space_of
from threadsift.digest.grouping.themes import Areas, area_labels, areas_of, fits_to
from threadsift.digest.grouping.topics import topics_of
from threadsift.digest.similarity.documents import short_texts_of
from threadsift.digest.similarity.vectors import Encode, centre_of, chunks, make_unit, unit
from threadsift.digest.similarity.words import stem, words_of
from threadsift.model.inputs import Floats

_BONUS_FOR_A_NAME = 0.1

Groups = Mapping[Member, Sequence[Member]]
"""The members of each request, by its lead."""


class Place(NamedTuple):
    topic: str | None
    theme: str | None


def placed(
    groups: Groups, products: Mapping[str, Product], bugs: Sequence[Entry], decisions: Decisions, encode: Encode
) -> tuple[dict[Member, Place], dict[str, list[Entry]]]:
    """By lead; and the bugs by theme. A topic lies in one theme, so a request that a person moves leaves its topic."""
    names, topics = UniqueNames(), []
    themes: dict[Member, str] = {}
    bug_themes: dict[Entry, str] = {}
    own_bugs = defaultdict(list)
    for bug in bugs:
        own_bugs[next(iter(products)) if len(products) == 1 else bug.project].append(bug)
    for project, product in products.items():
        rows = {
            lead: [product.rows[member] for member in groups[lead] if member in product.rows]
            for lead in product.rows
            if lead in groups
        }
        if not rows:
            continue
        space = space_of(product.wordings)
        areas = areas_of(product.wordings, space, _labels_by_row(product), project)
        fits = _sums(areas.fits, rows) if areas else np.zeros((len(rows), 1), np.float32)
        leads, asks = list(rows), np.array(list(map(len, rows.values())))
        vectors = space.closer_to_meaning(product.wordings)
        del space
        near = topics_of(vectors := make_unit(_sums(vectors, rows)), asks, fits.argmax(axis=1))
        topics += [(product, [leads[n] for n in topic]) for topic in near]
        if not areas:
            continue
        chosen = [int(fits[topic].sum(axis=0).argmax()) for topic in near]
        shown = leads[0].entry.thread.project if len(products) > 1 else None
        taken = {area: names.take(areas.names[area], shown) for area in sorted(set(chosen))}
        themes |= {leads[n]: taken[area] for topic, area in zip(near, chosen, strict=True) for n in topic}
        areas_of_bugs = _bug_areas(own_bugs[project], product, areas, list(taken), encode)
        bug_themes |= {bug: taken[area] for bug, area in areas_of_bugs}

    renamed, moved = _decided(groups, themes, decisions)
    themes = {lead: renamed.get(theme, theme) for lead, theme in themes.items()} | moved
    places: dict[Member, Place] = {}
    topic_names = UniqueNames()
    for theme in dict.fromkeys(themes.values()):
        topic_names.take(theme)
    for product, topic in topics:
        by_theme = defaultdict(list)
        for lead in topic:
            by_theme[themes.get(lead)].append(lead)
        for own_theme, leads in by_theme.items():
            name = topic_names.take(_name([m for lead in leads for m in groups[lead]], product)) if leads[1:] else None
            places |= dict.fromkeys(leads, Place(name, own_theme))
    bugs_of = defaultdict(list)
    for bug, theme in bug_themes.items():
        bugs_of[renamed.get(theme, theme)].append(bug)
    return places, bugs_of


def _sums(table: Floats, rows: Mapping[Member, list[int]]) -> Floats:
    sums = (table[own].sum(axis=0) for own in rows.values())
    return np.fromiter(sums, (np.float32, table.shape[1]), len(rows))


def _labels_by_row(product: Product) -> list[set[str]]:
    labels: list[set[str]] = [set() for _ in product.wordings.documents]
    for member, row in product.rows.items():
        if member.is_the_thread:
            labels[row] |= area_labels(member.entry)
    return labels


def _name(members: Sequence[Member], product: Product) -> str:
    rows = [product.rows[member] for member in members if member in product.rows]
    return topic_name([product.wordings.documents[row].subject for row in rows], rows, product.wordings)


def bug_vectors(bugs: Sequence[Entry], encode: Encode) -> Floats:
    """By their titles, which are quick to read."""
    return encode(short_texts_of(bugs), [bug.thread.language for bug in bugs])


def _bug_areas(
    bugs: Sequence[Entry], product: Product, areas: Areas, used: list[int], encode: Encode
) -> Iterator[tuple[Entry, int]]:
    """By meaning, less their own mean, which only says that something is broken. A theme's name counts as its label."""
    if not bugs:
        return
    homes = np.eye(len(areas.names), dtype=np.float32)[areas.fits.argmax(axis=1)]
    centres, vectors = unit(homes.T @ product.wordings.vectors), bug_vectors(bugs, encode)
    named = {stem(word): (area, _BONUS_FOR_A_NAME) for area in used for word in words_of(areas.names[area])}
    vectors -= centre_of(vectors)
    for rows in chunks(np.arange(len(bugs))):
        own = [bugs[row] for row in rows]
        labels = [area_labels(bug) | set(map(stem, words_of(bug.title))) for bug in own]
        fits = fits_to(centres, named | areas.bonuses, unit(vectors[rows]), labels)
        yield from zip(own, (used[n] for n in fits[:, used].argmax(axis=1)), strict=True)


def _decided(
    groups: Groups, themes: Mapping[Member, str], decisions: Decisions
) -> tuple[dict[str, str], dict[Member, str]]:
    """The themes' new names, and the themes that requests were put in. Names are compared without their case."""
    if not decisions.renamed and not decisions.themes:
        return {}, {}
    lead_of = {member: lead for lead, own in groups.items() for member in own}
    leads = {address: lead_of[member] for address, member in members_by_address(list(lead_of)).items()}
    now = {name: name for name in themes.values()}
    for old, new in decisions.renamed.items():
        held = Counter(themes.get(leads[address]) for address in decisions.anchors.get(old, ()) if address in leads)
        found = [name for name in now if old.casefold() in (name.casefold(), now[name].casefold())]
        now |= dict.fromkeys(found or [name for name in now if held[name] > held.total() / 2], new)
    spellings = {name.casefold(): name for name in now.values()}
    known = {old.casefold(): new for old, new in [*now.items(), *decisions.renamed.items()]} | spellings
    moved = {leads[at]: known.setdefault(name.casefold(), name) for at, name in decisions.themes.items() if at in leads}
    return {old: spellings[new.casefold()] for old, new in now.items()}, moved
