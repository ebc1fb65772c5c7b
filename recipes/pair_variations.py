"""A set of asks with known pairs, and the ways of making more sets from one."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from threadsift.digest.similarity.documents import Document
from threadsift.digest.similarity.words import words_of

_WRAPPINGS = [
    *["{}, please", "Please add: {}", "Feature request - {}", "Any plans for this? {}", "{}?", "Idea: {}"],
    *["I would love this: {}.", "{} would be great", "Can we have {}?", "It would be nice to have {}."],
]
_REASONS = [
    *["We would use it every day.", "This is the only thing that keeps us from switching.", "Other apps have it."],
    *["It would save me a lot of time at work.", "Several of my colleagues have asked for it too. Thank you!"],
]
_BROAD_ASKS = ["Please add support for this.", "Could you put it on the roadmap?", "I would like to see it in the app."]
_FORM_ASKS = [
    *["Please add a connector for this service.", "I would like a theme for this editor, I use it at work."],
    *[
        "Could you package this program?",
        "Please support this device.",
        "It would be great to have this font built in.",
    ],
]
_EDITIONS = ["Pro", "Server", "Mobile", "Studio", "Online", "Lite"]
_BROAD_TITLES = ["One more option", "Missing functionality", "New integration", "Extend the settings", "More choices"]


@dataclass(frozen=True)
class Ask:
    document: Document
    group: str | None  # None for a post that asks for nothing
    near: tuple[str, ...] = ()
    theme: str | None = None


@dataclass(frozen=True)
class Sample:
    project: str
    kind: str
    asks: Sequence[Ask]
    verdicts: Mapping[frozenset[str | None], str] | None = None  # by pairs of groups, where only some are labelled

    def truth(self, first: int, second: int) -> bool | None:
        """None where joining the two is neither right nor wrong, or nobody has said."""
        one, other = self.asks[first], self.asks[second]
        if self.verdicts is not None:
            return {"same": True, "apart": False}.get(self.verdicts.get(frozenset([one.group, other.group]), ""))
        if one.group == other.group:
            return True if one.group else None
        return None if one.group in other.near or other.group in one.near else False

    @property
    def true_pairs(self) -> int:
        if self.verdicts is not None:
            return sum(verdict == "same" for verdict in self.verdicts.values())
        return sum(n * (n - 1) // 2 for group, n in Counter(ask.group for ask in self.asks).items() if group)


def titles_alone(whole: Sample) -> Sample:
    """Otherwise all short texts would be written ones, which have twins far more often than a tracker's."""
    asks = [replace(ask, document=_post(ask.document.subject, "", "")) for ask in whole.asks]
    return replace(whole, kind="real titles", asks=asks)


def small_samples(whole: Sample, rng: random.Random) -> Iterator[Sample]:
    """A few real asks, with a copy of one in which a name is another. And forms that differ only in a name."""
    real = [ask for ask in whole.asks if ask.group]
    spread = Counter(word for ask in real for word in sorted(set(words_of(ask.document.opening))))
    names = [word for word, count in spread.items() if count == 1 and word.istitle()]
    for ask in rng.sample(real, 150):
        stated = words_of(rng.choice(ask.document[:2]))
        if own := [word for word in stated[1:] if spread[word] <= 3 and not word.islower()]:
            old, new = rng.choice(own), rng.choice(names)
            subject, asked, opening, rest = (text.replace(old, new) for text in (*ask.document[:3], ask.document.rest))
            copy = Ask(Document(subject, asked, opening, ask.document.language, rest=rest), f"swapped {ask.group}")
            yield replace(whole, kind="swapped", asks=[ask, copy, *rng.sample(real, rng.choice([0, 2, 8, 30]))])
    for _ in range(30):
        chosen = rng.sample(names, rng.choice([2, 3, 3, 6]))
        chosen += rng.choice([[], [chosen[0]], [f"{chosen[0]} {rng.choice(_EDITIONS)}"]])
        wish, title = rng.choice(_FORM_ASKS), rng.choice(["{0}. {1}", "{0}", "Request: {0}"])
        reasons = rng.choice([_REASONS, [rng.choice(_REASONS)], [""]])
        asks = [Ask(_form(title.format(name, wish), name, wish, rng.choice(reasons)), name) for name in chosen]
        yield replace(whole, kind="forms", asks=asks + rng.sample(real, rng.choice([0, 0, 8])))


def _form(subject: str, answer: str, ask: str, reason: str) -> Document:
    return Document(subject, ask, f"{answer} {ask} {reason}".strip(), "en")


def dressed(bare: Sample, rng: random.Random) -> Sample:
    """The titles as posts: wrapped in a wish, or over a reason or another wording."""
    asks = []
    for ask in bare.asks:
        title, wish = ask.document.subject, _wish(rng.choice((ask.group or "").split(" | ")), rng)
        subject, asked = rng.choice([(title, ""), (title, ""), (wish, ""), (title, wish)])
        asks.append(replace(ask, document=_post(subject, asked, rng.choice(["", rng.choice(_REASONS)]))))
    return replace(bare, kind="posts", asks=asks)


def told_as_stories(board: Sample, rng: random.Random) -> Sample:
    """Many a title names the situation, and leaves the wish to a sentence further down."""
    asks = []
    for ask in board.asks:
        title, story = ask.document.subject, ask.document.opening.removeprefix(ask.document.subject).lstrip(". ")
        wish = _wish(rng.choice([title, (ask.group or "").partition(" :: ")[0]]), rng)
        title = rng.choice([title, " ".join(story.split()[: rng.randint(4, 6)]).rstrip(".,")])
        opening = f"{title}. {story} {wish} {rng.choice(['', *_REASONS])}".strip()
        asks.append(replace(ask, document=Document(title, wish, opening, "en")))
    return replace(board, kind="stories", asks=asks)


def crowded(bare: Sample, rng: random.Random) -> Sample:
    """In reviews a few wishes are made again and again, so that an ask's nearest others are its twins."""
    twinned = sorted({ask.group or "" for ask in bare.asks if " | " in (ask.group or "")})
    popular = rng.sample(twinned, 4)
    asks = [ask for ask in bare.asks for _ in range(rng.choice([2, 3, 5]) if ask.group in popular else 1)]
    return replace(dressed(replace(bare, asks=asks), rng), kind="crowded")


def look_alikes(bare: Sample, rng: random.Random) -> Iterator[Sample]:
    """Two neighbours, or one request twice, under one title or over one body."""
    for first, second in pairwise(bare.asks):
        second = rng.choice([first, second, second, second])
        title, reason, shape = rng.choice(_BROAD_TITLES), rng.choice(_REASONS), rng.randrange(4)
        asks, broad_ask = [], rng.choice(_BROAD_ASKS)
        for ask in first, second:
            wish = _wish(ask.document.subject, rng)
            own = rng.choice([ask.document.subject, wish])
            shapes = [_post(title, wish, rng.choice(["", *_REASONS])), _post(own, "", reason), _post(own, "", "")]
            shapes.append(_post(own, broad_ask, reason))
            asks.append(replace(ask, document=shapes[shape]))
        others = rng.sample([ask for ask in bare.asks if ask not in (first, second)], rng.choice([0, 0, 3]))
        yield replace(bare, kind="look-alikes", asks=asks + others)
        if found := re.fullmatch(r"(.*?)(\S+) (to|with|by|from|in) (\S+)", first.document.subject):
            turned = Ask(_post(found.expand(r"\1\4 \3 \2"), "", reason), "turned")
            straight = replace(first, document=_post(found[0], "", reason))
            yield replace(bare, kind="look-alikes", asks=[straight, turned])


def _wish(title: str, rng: random.Random) -> str:
    return rng.choice(_WRAPPINGS).format(title)


def _post(subject: str, ask: str, reason: str) -> Document:
    return Document(subject, ask or subject, ". ".join(filter(None, [subject, f"{ask} {reason}".strip()])), "en")


def thinned(whole: Sample, rng: random.Random) -> Iterator[Sample]:
    """In real feedback most asks have no twin, and some files are tiny."""
    yield whole
    groups = defaultdict(list)
    for ask in whole.asks:
        groups[ask.group].append(ask)
    for _ in range(2):
        kept = [ask for own in groups.values() for ask in rng.sample(own, min(len(own), rng.choice([1, 1, 1, 2, 3])))]
        yield replace(whole, kind=f"{whole.kind}, thinned", asks=kept)
    for _ in range(3 if whole.kind in ("plain", "languages") else 12):
        start = rng.randrange(len(whole.asks) - 8)
        yield replace(
            whole,
            kind=f"{whole.kind}, few",
            asks=rng.sample(whole.asks[start : start + 8], rng.choice([2, 2, 3, 5, 8])),
        )
