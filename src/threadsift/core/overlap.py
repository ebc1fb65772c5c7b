"""Lines up two ways of cutting the same text into sentences."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from threadsift.core.threads import Part, Sentence


def best_overlaps(sentences: Iterable[Sentence], spans: Iterable[tuple[Part, int, int]]) -> Iterator[Sentence | None]:
    """For each span, the sentence that shares the most characters with it, if any shares one."""
    by_part: defaultdict[Part, list[Sentence]] = defaultdict(list)
    for sentence in sorted(sentences, key=lambda sentence: sentence.start):
        by_part[sentence.part].append(sentence)
    reach = {part: list(accumulate((sentence.end for sentence in group), max)) for part, group in by_part.items()}
    for part, start, end in spans:
        group = by_part[part]
        near = group[bisect_right(reach.get(part, []), start) : bisect_left(group, end, key=lambda s: s.start)]
        shared = [min(end, sentence.end) - max(start, sentence.start) for sentence in near]
        yield near[shared.index(max(shared))] if max(shared, default=0) > 0 else None
