"""Finds everything that was asked for: requests, and the asks that are buried in other threads."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from threadsift.core.labels import InfoType, Kind, Markup, Role
from threadsift.core.threads import Analysis, Thread
from threadsift.core.tracker_labels import KindMap, labels_of
from threadsift.digest import cues, words
from threadsift.digest.asks.members import Member, Origin
from threadsift.digest.cards.picking import Need, Picker, names_little, points_back
from threadsift.digest.entries import Entry, Line
from threadsift.digest.quotes import Quote

Judge = Callable[[Iterable[Thread]], Iterable[Analysis]]
"""Gives an analysis for each thread, in order, as `Analyzer.analyze` does."""

_LEAST_EXPECTATION = 0.25
_LEAST_SCORE_OF_A_COMMENT, _LEAST_SCORE_OF_FEEDBACK = 0.85, 0.5
_LEAST_PLAIN_ASK = 0.7
_LEAST_INTENT_WITHOUT_A_CUE = 0.8
_FEWEST_NEW_WORDS = 2
_POINTER = re.compile(r"\b(?:this|these|those)\b", re.IGNORECASE)
_LONGEST_ASK = 300
_LEAST_SCORE_AGAINST_A_LABEL = 0.95


def members_of(entries: Sequence[Entry], judge: Judge) -> tuple[list[Member], list[Entry]]:
    members = sentence_asks(entries, judge)
    first_asks = {member.entry: member for member in reversed(members) if member.origin is Origin.FEEDBACK}
    doubted, taken = [], set()
    for entry in (entry for entry in entries if entry.kind == Kind.FEATURE):
        member = whole_thread(entry)
        if member.origin is Origin.MISLABELLED and member.score < _LEAST_SCORE_AGAINST_A_LABEL:
            doubted.append(entry)
        elif first_ask := first_asks.get(entry):
            taken.add(first_ask)
            members.append(replace(member, ask=first_ask.ask, score=max(member.score, first_ask.score)))
        elif request := member if entry.title else untitled_request(member):
            members.append(request)
        else:
            doubted.append(entry)
    return [member for member in members if member not in taken], doubted


def whole_thread(entry: Entry) -> Member:
    """A thread of kind `feature`."""
    kinds = KindMap().deciding(labels_of(entry.thread))
    label = next((label for label, kind in kinds.items() if kind in (Kind.BUG, Kind.QUESTION)), None)
    if label and Kind.FEATURE not in map(KindMap().kind_of, labels_of(entry.thread)):
        return replace(Member.of(entry), origin=Origin.MISLABELLED, label=label)
    return Member.of(entry)


def sentence_asks(entries: Sequence[Entry], judge: Judge) -> list[Member]:
    """Asks in comments and in untitled feedback. Each must also be judged a request when it is read alone."""
    found = [member for entry in entries for member in (*_in_feedback(entry), *_in_comments(entry))]
    alone = (Thread(id="", body=member.title, markup=Markup.PLAIN) for member in found)
    return [
        replace(member, score=analysis.scores.get(Kind.FEATURE, 0.0))
        for member, analysis in zip(found, judge(alone), strict=True)
        if _asks_for_a_change(member, analysis.scores)
    ]


def untitled_request(member: Member) -> Member | None:
    """With the sentence that is to stand for its title. None if there is none: the kind head takes praise for asks."""
    lines = member.lines()
    if member.score < 1:  # else a person has said so
        lines = [line for line in lines if line.ask_score >= _LEAST_PLAIN_ASK and _may_ask(line)]
    quotes = Picker(member.entry).pick(sorted(lines, key=lambda line: -line.ask_score), 1, Need.ESSENTIAL)
    if quotes:
        return replace(member, ask=quotes[0])
    return member if member.score == 1 else None


def _asks_for_a_change(member: Member, scores: Mapping[str, float]) -> bool:
    feature = scores.get(Kind.FEATURE, 0.0)
    if member.origin is Origin.COMMENT:
        return feature >= _LEAST_SCORE_OF_A_COMMENT
    quoted = (line for line in member.lines() if member.ask and member.ask.start <= line.start < member.ask.end)
    if member.entry.kind == Kind.FEATURE or any(line.ask_score >= _LEAST_PLAIN_ASK for line in quoted):
        return True
    # In a review, "Why is there no way to sort?" is no question.
    return feature + scores.get(Kind.QUESTION, 0.0) >= _LEAST_SCORE_OF_FEEDBACK


def _may_ask(line: Line) -> bool:
    """For a sentence with no wording of a wish."""
    has_a_subject = len(words.topic(line.text)) >= _FEWEST_NEW_WORDS
    praises = cues.ONLY_PRAISES.search(line.text) or cues.COMPLIMENT.search(line.text)
    return has_a_subject and not praises and not cues.NOT_A_WISH.search(line.text)


def _in_feedback(entry: Entry) -> Iterator[Member]:
    if entry.title:
        return
    picker = Picker(entry, fewest_words=2)
    earlier: Quote | None = None
    for line in entry.own_lines():
        is_sure = line.role == Role.INTENT and line.ask_score >= _LEAST_INTENT_WITHOUT_A_CUE and _may_ask(line)
        if not (is_sure or cues.WISH.search(line.text) or cues.BARE_WISH.search(line.text)):
            continue
        own = words.topic(line.text)
        if earlier and len(words.topic(earlier.text) & own) >= len(own) / 3 and not cues.FURTHER.search(line.text):
            continue  # it only says more about the same ask
        quote = None if cues.NOT_A_WISH.search(line.text) else picker.quote(line, Need.ESSENTIAL)
        if quote and words.named(line.text):
            earlier = quote
            yield Member(entry, Origin.FEEDBACK, 0.0, quote)


def _in_comments(entry: Entry) -> Iterator[Member]:
    wishes = [
        wish for lines in entry.comment_lines().values() if (wish := next(filter(_is_a_wish, lines), None)) is not None
    ]
    if not wishes:
        return
    opening = words.stems(" ".join([entry.title, *(line.text for line in entry.own_lines())]))
    for line in wishes:
        own = words.topic(line.text)
        if entry.kind == Kind.FEATURE:
            # Most wishes under a request only restate or refine it.
            is_further = cues.FURTHER.search(line.text) or line.info_type == InfoType.NEW_ISSUE_OR_REQUEST
            if len(own - opening) < max(_FEWEST_NEW_WORDS, len(own) / 2) or not is_further:
                continue
        if len(words.named(line.text)) < _FEWEST_NEW_WORDS or (_POINTER.search(line.text) and names_little(line.text)):
            continue
        quote = Picker(entry, entry.title).quote(line, Need.WITH_CODE)
        # The quote is its title. What its first sentence points to is in another comment.
        if quote and not points_back(entry.lines[entry.place(quote.part, quote.start)].text):
            yield Member(entry, Origin.COMMENT, 0.0, quote)


def _is_a_wish(line: Line) -> bool:
    return (
        (line.info_type in (InfoType.NEW_ISSUE_OR_REQUEST, None) or line.ask_score >= _LEAST_EXPECTATION)
        and len(line.text) <= _LONGEST_ASK
        and cues.WISH.search(line.text) is not None
        and not cues.NOT_A_WISH.search(line.text)
    )
