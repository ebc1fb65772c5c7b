"""What the meaning encoder learns from: posts, and which of a product's posts ask for the same."""

import json
import lzma
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from recipes.datasets import labelled
from recipes.examples import LANGUAGES
from threadsift.core.records import from_record
from threadsift.model.inputs import read_units
from threadsift.text.templates import without_prefix

# The encoder never learns these projects' pairs, so that the scorer of pairs can be fitted on them.
HELD_BACK_PROJECTS = {
    "trac/indico",
    "cython/cython",
    "xmrig/xmrig",
    "bugzilla/qooxdoo",
    "appcelerator/ALOY",
    "bugzilla/xamarin-ios",
}
ONE_PRODUCT_IN = 4  # of the apps, and of the made-up products
_LONGEST_BODY, _LONGEST_PROSE = 3000, 420
_MOST_UNPAIRED = 1500


@dataclass
class Post:
    title: str
    prose: str
    language: str = "en"
    theme: str | None = None
    is_variation: bool = False  # written by a model to go with a real post

    @property
    def opening(self) -> str:
        return ". ".join(filter(None, [self.title, self.prose]))


@dataclass
class Product:
    """Pairs are places in `posts`. Near ones are neither the same nor apart."""

    name: str
    is_held_back: bool = False
    is_written: bool = False
    posts: list[Post] = field(default_factory=list)
    same: list[tuple[int, int]] = field(default_factory=list)
    near: list[tuple[int, int]] = field(default_factory=list)
    apart: list[tuple[int, int]] = field(default_factory=list)


def is_held_back(project: str) -> bool:
    is_tracker = "/" in project and not project.startswith("written/")
    return project in HELD_BACK_PROJECTS or (not is_tracker and labelled.one_in(ONE_PRODUCT_IN, project))


def gather(data: Path) -> list[Product]:
    records: defaultdict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
    for record in labelled.comparable_records(data):
        if record.get("language", "en") not in LANGUAGES:
            continue
        known = records[record["project"]]
        known[record["id"]] = known.get(record["id"], {}) | record
    verdicts = defaultdict(list)
    for pair in labelled.read_labels("pairs"):
        verdicts[pair["project"]].append(pair)
    return [_product(name, known, verdicts[name]) for name, known in records.items()]


def save(products: Iterable[Product], path: Path) -> None:
    with lzma.open(path, "wt", encoding="utf-8", errors="ignore") as file:
        file.writelines(json.dumps(asdict(product), ensure_ascii=False) + "\n" for product in products)


def load(path: Path) -> list[Product]:
    with lzma.open(path) as lines:
        return [Product(**row | {"posts": [Post(**post) for post in row["posts"]]}) for row in map(json.loads, lines)]


def _product(name: str, records: Mapping[str, dict[str, Any]], verdicts: list[dict[str, str]]) -> Product:
    paired = {pair[end] for pair in verdicts for end in ("first", "second")}
    paired |= {key for key, record in records.items() if record.get("group") or record.get("duplicates")}
    others = sorted(records.keys() - paired)
    kept = sorted(paired) + random.Random(0).sample(others, min(_MOST_UNPAIRED, len(others)))
    places = {key: place for place, key in enumerate(kept)}
    product = Product(name, is_held_back(name), name.startswith("written/"), [_post(records[key]) for key in kept])

    groups = defaultdict(list)
    for key in kept:
        groups[records[key].get("group")].append(places[key])
    for key, place in places.items():
        record = records[key]
        twins = [places[other] for other in record.get("duplicates") or [] if other in places]
        twins += groups[record["group"]] if record.get("group") else []
        product.same += [(place, other) for other in twins if place < other]
        product.near += [(place, other) for group in record.get("near") or [] for other in groups[group]]
        for field_name, pairs in (("reworded", product.same), ("sibling", product.apart)):
            if written := record.get(field_name):
                pairs.append((place, len(product.posts)))
                post = _post(written | {"id": key, "theme": record.get("theme")})
                product.posts.append(replace(post, is_variation=True))
    for pair in verdicts:
        getattr(product, pair["verdict"]).append((places[pair["first"]], places[pair["second"]]))
    return product


def _post(record: Mapping[str, Any]) -> Post:
    body = (record.get("body") or "")[:_LONGEST_BODY]
    thread = from_record({"id": record["id"], "body": body, "markup": record.get("markup")})
    prose = " ".join(unit.segment.text for unit in read_units(thread) if not unit.segment.is_heading)
    title = without_prefix(record.get("title") or "")
    return Post(title, prose[:_LONGEST_PROSE], record.get("language") or "en", record.get("theme"))
