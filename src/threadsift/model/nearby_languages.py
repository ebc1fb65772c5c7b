"""Three words do not tell their language, but the threads around them do."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from threadsift.core.threads import Thread
from threadsift.model.language import ENGLISH, is_latin, language_of_text

_LONGEST_SHORT = 80  # characters
_LOOKED_AT = 200
_THREADS_AT_ONCE, _CHARACTERS_AT_ONCE = 256, 2_000_000
_FEWEST_THREADS, _LEAST_SHARE, _LEAST_FOREIGN_SHARE = 2, 0.05, 0.2


def with_nearby_languages(threads: Iterable[Thread]) -> Iterator[tuple[Thread, tuple[str, ...]]]:
    """For a short thread, the languages that its source has around it in its script."""
    for block in _blocks(threads):
        texts = [f"{thread.title or ''} {(thread.body or '')[:_LOOKED_AT]}"[:_LOOKED_AT] for thread in block]
        groups = [(thread.project, is_latin(text)) for thread, text in zip(block, texts, strict=True)]
        asking = {group for group, text in zip(groups, texts, strict=True) if len(text) <= _LONGEST_SHORT}
        counts: defaultdict[object, Counter[str]] = defaultdict(Counter)
        for group, text in zip(groups, texts, strict=True):
            if group in asking:
                counts[group][language_of_text(text)] += 1
        common = {group: _common(found) for group, found in counts.items()}
        for thread, group, text in zip(block, groups, texts, strict=True):
            yield thread, common[group] if len(text) <= _LONGEST_SHORT else ()


def _common(counts: Counter[str]) -> tuple[str, ...]:
    total = counts.total()
    common = {code: count for code, count in counts.items() if count >= max(_FEWEST_THREADS, total * _LEAST_SHARE)}
    is_foreign = sum(common.values()) - common.get(ENGLISH, 0) >= total * _LEAST_FOREIGN_SHARE
    return tuple(sorted(code for code in common if is_foreign or code == ENGLISH))


def _blocks(threads: Iterable[Thread]) -> Iterator[list[Thread]]:
    block: list[Thread] = []
    characters = 0
    for thread in threads:
        block.append(thread)
        characters += sum(len(post.body or "") for post in (thread, *thread.comments))
        if len(block) == _THREADS_AT_ONCE or characters > _CHARACTERS_AT_ONCE:
            yield block
            block, characters = [], 0
    yield block
