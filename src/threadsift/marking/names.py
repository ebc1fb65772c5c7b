"""From what a person types to a mark. A bare id means a thread of the last digest, so each digest's ids are kept."""

import hashlib
import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from threadsift.core.errors import ThreadsiftError
from threadsift.core.files import replacing
from threadsift.core.marks import OPERANDS, Mark, Target, Verb
from threadsift.digest import Digest, target_of
from threadsift.store import store_path

_ASK = re.compile(r"(.+):([0-9a-f]{6})")
_WITH_PROJECT = re.compile(r"(?!\w+://)(.+)#([^#]+)")
_ANCHORS = 9
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Names:
    threads: Sequence[tuple[Target, str | None]] = ()  # each with its link
    themes: Mapping[str, Sequence[Target]] = field(default_factory=dict)

    @classmethod
    def of(cls, digest: Digest) -> Self:
        threads = [(Target.of(entry.thread), entry.thread.url) for entry in digest.entries]
        return cls(threads, {t.name: [target_of(r.lead) for r in t.requests[:_ANCHORS]] for t in digest.themes})

    @classmethod
    def recalled(cls, decisions: Path) -> Self:
        """Empty if there has been no digest with that file."""
        try:
            threads, themes = json.loads(_memory(decisions).read_bytes())
        except (OSError, ValueError):
            return cls()
        anchors = {name: [Target(*target) for target in targets] for name, targets in themes.items()}
        return cls([(Target(*target), url) for target, url in threads], anchors)

    def remember(self, decisions: Path) -> None:
        """Where the cache is read-only, a digest is still good. Only ids without their project are then refused."""
        memory = _memory(decisions)
        with suppress(OSError):
            memory.parent.mkdir(0o700, parents=True, exist_ok=True)
            with replacing(memory) as file:
                file.write(json.dumps([self.threads, self.themes]).encode())
            memory.chmod(0o600)

    def mark(self, verb: str, *operands: str) -> Mark:
        if verb not in set(Verb) or len(operands) != len(OPERANDS[Verb(verb)]):
            forms = (" ".join([own, *names]) for own, names in OPERANDS.items())
            raise ThreadsiftError(f"A mark is one of: {'; '.join(forms)}.")
        given = list(zip(OPERANDS[Verb(verb)], operands, strict=True))
        names = tuple(_name(text) for operand, text in given if operand not in "AB")
        targets = tuple(self.target(text) for operand, text in given if operand in "AB")
        if verb == Verb.RENAME:
            old = self.theme(names[0])
            return Mark(Verb.RENAME, tuple(self.themes[old]), (old, names[1]))
        if len(set(targets)) < len(targets):
            raise ThreadsiftError(f"{operands[0]} and {operands[1]} are one and the same. Name two.")
        known = {name.casefold(): name for name in self.themes}
        return Mark(Verb(verb), targets, tuple(known.get(name.casefold(), name) for name in names))

    def target(self, text: str) -> Target:
        text = text.strip()
        found = self._by_name.get(text.casefold(), set())
        if not found and (ask := _ASK.fullmatch(text)):
            return self.target(ask[1])._replace(ask=ask[2])
        if len(found) == 1:
            return next(iter(found))
        if found:
            choices = sorted(target.address() for target in found)
            raise ThreadsiftError(f"{text} is in several projects. Write {' or '.join(choices[:3])}.")
        # It may be among the threads that the last digest left out. The next one says if it is not.
        if named := _WITH_PROJECT.fullmatch(text):
            return Target(named[2], named[1])
        homes = {target.project for target, _ in self.threads}
        if len(homes) == 1 and (project := homes.pop()) and re.fullmatch(r"#?[\w.-]+", text):
            return Target(text.removeprefix("#"), project)
        if self.threads:
            raise ThreadsiftError(f"The last digest has no thread {text}. Give an id as the digest prints it.")
        raise ThreadsiftError(f"Which project's {text}? Run a digest here first, or write it as owner/repo#12.")

    def knows(self, target: Target) -> bool:
        return target._replace(ask=None).address().casefold() in self._by_name

    def theme(self, name: str) -> str:
        """By its whole name, or by a part, as "export" for "Export, Phone"."""
        whole = [own for own in self.themes if own.casefold() == name.casefold()]
        found = whole or [own for own in self.themes if name.casefold() in own.casefold().split(", ")]
        if whole or len(found) == 1:
            return found[0]
        if not self.threads:
            raise ThreadsiftError(f'Which project\'s theme "{name}"? Run a digest here first.')
        raise ThreadsiftError(f'There is no theme "{name}". The themes are: {"; ".join(self.themes) or "none"}.')

    @cached_property
    def _by_name(self) -> dict[str, set[Target]]:
        found: dict[str, set[Target]] = {}
        for target, url in self.threads:
            for name in filter(None, [target.id, f"#{target.id}", target.address(), url]):
                found.setdefault(name.casefold(), set()).add(target)
        return found


def forget_digests() -> None:
    for memory in store_path().parent.glob("last-digest-*.json"):
        memory.unlink(missing_ok=True)


def _name(text: str) -> str:
    name = " ".join(text.split())
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise ThreadsiftError(f"A theme's name is 1 to {_LONGEST_NAME} printable characters.")
    return name


def _memory(decisions: Path) -> Path:
    key = hashlib.sha256(os.fsencode(os.path.realpath(decisions))).hexdigest()[:16]
    return store_path().with_name(f"last-digest-{key}.json")
