"""Mutations that know a little syntax, since coverage cannot see inside a regular expression."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

_ODD_VALUES = [None, True, -1, 0.5, 1e308, 10**30, "", "7", "\ud83d", "9" * 5000, [], {}, [None], [[]], [{}], ["x"]]
_ODD_BYTES = [b"\x00", b"\r", b"\n\n", b"\xed\xa0\xbd", b"\xef\xbb\xbf", "\u0130\u00df\u00b2\u0663".encode(), b"9" * 20]


class Mutator:
    def __init__(self, seeds: Sequence[str]) -> None:
        self._pieces = sorted({piece for seed in seeds for piece in re.findall(rb"\W{0,2}\w*\W{0,2}", seed.encode())})
        self._pieces += _ODD_BYTES
        self._members = []
        for seed in seeds:
            with suppress(ValueError):
                self._members += [(key, holder[key]) for holder, key in _places(json.loads(seed))]

    def __call__(self, data: bytes, chance: random.Random) -> bytes:
        if self._members and chance.random() < 0.8:
            with suppress(ValueError, IndexError, RecursionError):
                return self._in_json(json.loads(data), chance)
        start = chance.randint(0, len(data))
        end = start + chance.choice([0, 0, 1, 3, 10])
        if chance.random() < 0.05:  # repetition is what makes a parser slow
            return data[:start] + data[start:end] * chance.choice([3, 100, 1000]) + data[end:]
        return data[:start] + b"".join(chance.choices(self._pieces, k=chance.randint(0, 3))) + data[end:]

    def _in_json(self, value: Any, chance: random.Random) -> bytes:
        holder, key = chance.choice(list(_places(value)))
        name, member = chance.choice(self._members)
        member = chance.choice(_ODD_VALUES) if chance.random() < 0.5 else member
        if (roll := chance.random()) < 0.15:
            del holder[key]
        else:
            holder[str(name) if roll < 0.55 and isinstance(holder, dict) else key] = member
        return json.dumps(value).encode()


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])
