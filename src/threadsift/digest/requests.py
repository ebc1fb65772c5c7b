"""The digest: each request with its ask and its reasons, in the order to read them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from threadsift.digest import highlights
from threadsift.labels import Kind
from threadsift.threads import Analysis

_UNSURE_BELOW = 0.7


@dataclass(frozen=True)
class Request:
    """What the digest keeps of a thread. Every text in it is one that somebody wrote."""

    id: str
    project: str | None
    title: str
    url: str | None
    is_closed: bool | None  # None where the source does not say
    state_reason: str | None
    reactions: int
    is_unsure: bool
    asks: list[str]
    reasons: list[str]


@dataclass(frozen=True)
class Digest:
    requests: list[Request]
    kinds: Counter[Kind]
    abstained: dict[str, list[str]]  # thread ids by reason

    @property
    def thread_count(self) -> int:
        return self.kinds.total() + sum(map(len, self.abstained.values()))


def make_digest(analyses: Iterable[Analysis]) -> Digest:
    """Open requests come first, then the surer ones, then those with more reactions; else the source's order."""
    digest = Digest([], Counter(), {})
    for analysis in analyses:
        if analysis.kind is None:
            cause = (analysis.abstained or "no kind given").partition(":")[0]
            digest.abstained.setdefault(cause, []).append(analysis.id)
            continue
        digest.kinds[analysis.kind] += 1
        if analysis.is_requirement:
            digest.requests.append(summarize(analysis))
    digest.requests.sort(key=lambda request: (bool(request.is_closed), request.is_unsure, -request.reactions))
    return digest


def summarize(analysis: Analysis) -> Request:
    asks = [analysis.text_of_sentence(sentence) for sentence in highlights.asks(analysis)]
    first_sentence = next(map(analysis.text_of_sentence, analysis.sentences), "(no title)")
    score = highlights.confidence(analysis.scores, analysis.kind)
    return Request(
        id=analysis.id,
        project=analysis.project,
        title=(analysis.title or "").strip() or first_sentence,
        url=analysis.url,
        is_closed=analysis.is_closed,
        state_reason=analysis.state_reason,
        reactions=analysis.reactions or 0,
        is_unsure=score < _UNSURE_BELOW,
        asks=asks,
        reasons=[analysis.text_of_sentence(sentence) for sentence in highlights.reasons(analysis)],
    )
