"""Three words do not tell their language, but the threads around them do."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from threadsift.core.memory import Memory
from threadsift.core.threads import Thread
from threadsift.model.language import ENGLISH, is_latin, is_plainly_english, language_of_text

_LONGEST_SHORT = 80  # characters
_LOOKED_AT = 200
_THREADS_AT_ONCE, _CHARACTERS_AT_ONCE = 256, 2_000_000
_FEWEST_THREADS, _LEAST_SHARE, _LEAST_FOREIGN_SHARE = 2, 0.05, 0.2


def nearby_languages(block: Sequence[Thread], memory: Memory) -> list[tuple[str, ...]]:
    """For each short thread, the languages that its block has in its project and its script."""
    texts = [f"{thread.title or ''} {(thread.body or '')[:_LOOKED_AT]}"[:_LOOKED_AT] for thread in block]
    groups = [(thread.project, is_latin(text)) for thread, text in zip(block, texts, strict=True)]
    asking = {group for group, text in zip(groups, texts, strict=True) if len(text) <= _LONGEST_SHORT}
    by_group = defaultdict(list)
    for group, text in zip(groups, texts, strict=True):
        by_group[group].append(text)
    common = {group: _common(_languages(by_group[group], memory)) for group in asking}
    return [common[group] if len(text) <= _LONGEST_SHORT else () for group, text in zip(groups, texts, strict=True)]


def _languages(texts: list[str], memory: Memory) -> Counter[str]:
    """Where too few are in doubt to matter, they are left so, and the language identifier is not loaded."""

    def told(job: str, own: list[str], tell: Callable[[str], str]) -> list[str]:
        found = memory.results(job, own, lambda new: (tell(text).encode() for text in new))
        return [code.decode() for code in found]

    looks = told("a look at the language", texts, lambda text: ENGLISH * is_plainly_english(text))
    doubtful = [text for text, look in zip(texts, looks, strict=True) if not look]
    if len(doubtful) < len(texts) * _LEAST_FOREIGN_SHARE:
        return Counter(looks)
    return Counter([*filter(None, looks), *told("language", doubtful, language_of_text)])


def _common(counts: Counter[str]) -> tuple[str, ...]:
    total = counts.total()
    common = {code: count for code, count in counts.items() if count >= max(_FEWEST_THREADS, total * _LEAST_SHARE)}
    is_foreign = sum(common.values()) - common.get(ENGLISH, 0) >= total * _LEAST_FOREIGN_SHARE
    return tuple(sorted(code for code in common if is_foreign or code == ENGLISH))


def blocks_of(threads: Iterable[Thread]) -> Iterator[list[Thread]]:
    block: list[Thread] = []
    characters = 0
    for thread in threads:
        block.append(thread)
        characters += sum(len(post.body or "") for post in (thread, *thread.comments))
        if len(block) == _THREADS_AT_ONCE or characters > _CHARACTERS_AT_ONCE:
            yield block
            block, characters = [], 0
    yield block
