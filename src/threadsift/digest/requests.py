"""The digest: each request with its ask and its reasons, in the order to read them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from threadsift.digest import highlights
from threadsift.digest.template_sentences import TemplateSentences
from threadsift.labels import Kind
from threadsift.threads import OPENING_PARTS, Analysis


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


def make_digest(analyses: Iterable[Analysis], unsure_below: float) -> Digest:
    """Open requests come first, then the surer ones, then those with more reactions; else the source's order."""
    kinds: Counter[Kind] = Counter()
    abstained: dict[str, list[str]] = {}
    requested = []
    template = TemplateSentences()
    for analysis in analyses:
        if analysis.kind is None:
            abstained.setdefault((analysis.abstained or "no kind given").partition(":")[0], []).append(analysis.id)
            continue
        kinds[analysis.kind] += 1
        template.learn(analysis)
        if analysis.is_requirement:
            requested.append(_opening_post(analysis))
    requests = []
    for analysis in requested:
        own = template.removed_from(analysis)
        if own != analysis and not any(character.isalpha() for s in own.sentences for character in s.text or ""):
            kinds[Kind.FEATURE] -= 1
            abstained.setdefault("only template text", []).append(analysis.id)
        else:
            requests.append(summarize(own, unsure_below))
    requests.sort(key=lambda request: (bool(request.is_closed), request.is_unsure, -request.reactions))
    return Digest(requests, kinds, abstained)


def summarize(analysis: Analysis, unsure_below: float = 0) -> Request:
    first_sentence = next(map(analysis.text_of_sentence, analysis.sentences), "(no title)")
    asks = highlights.asks(analysis)
    return Request(
        id=analysis.id,
        project=analysis.project,
        title=(analysis.title or "").strip() or first_sentence,
        url=analysis.url,
        is_closed=analysis.is_closed,
        state_reason=analysis.state_reason,
        reactions=analysis.reactions or 0,
        is_unsure=highlights.confidence(analysis.scores, analysis.kind) < unsure_below,
        asks=[analysis.text_of_sentence(sentence) for sentence in asks],
        reasons=[analysis.text_of_sentence(sentence) for sentence in highlights.reasons(analysis, asks)],
    )


def _opening_post(analysis: Analysis) -> Analysis:
    """No more than a request is made from, since all of them wait in memory."""
    sentences = [s for s in analysis.sentences if s.part in OPENING_PARTS]
    with_text = tuple(replace(s, text=analysis.text_of_sentence(s)) for s in sentences)
    return replace(analysis, body=None, comments=(), sentences=with_text)
