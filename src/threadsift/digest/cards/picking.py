"""Turns sentences into quotes that can be read away from their thread."""

from collections.abc import Iterable
from enum import Enum, auto

from threadsift.core.labels import InfoType, Role
from threadsift.digest import cues, words
from threadsift.digest.cards.attachments import Sequel, code_after, is_in_list, list_after
from threadsift.digest.entries import Entry, Line
from threadsift.digest.quotes import Quote

_FEWEST_WORDS = 4
_FEWEST_WORDS_BEFORE_NOTHING = 9  # "Two issues with this:" says nothing alone
_FEWEST_WORDS_BESIDE_A_POINTER = 5  # telling ones. "It would be nice for this to work" names nothing
_MOST_WORDS_BEFORE_A_POINTER = 2
_SAME_WORDS_SHARE = 0.8
_FARTHEST_HEAD = 12
_LONGEST_BROUGHT = 320
_WIDEST_GAP = 12  # of markup between two sentences; more than this is code, a heading or a picture


class Need(Enum):
    """How much a section wants its sentence."""

    OPTIONAL = auto()  # left out if what it points to cannot be brought
    WITH_CODE = auto()  # the same, and code that follows comes along even with no colon before it
    ESSENTIAL = auto()  # with its code, and kept whatever it points to, unless a heading says more


def points_back(text: str) -> bool:
    """With a pronoun for something that an earlier sentence names."""
    pronoun = cues.PRONOUN.search(text)
    is_early = pronoun is not None and len(words.named(text[: pronoun.start()])) <= _MOST_WORDS_BEFORE_A_POINTER
    return is_early or cues.POINTS_BACK.search(text) is not None


def names_little(text: str) -> bool:
    return len(words.named(text)) < _FEWEST_WORDS_BESIDE_A_POINTER


class Picker:
    """Quotes from one thread, none of which repeats another or the `heading`."""

    def __init__(self, entry: Entry, heading: str = "", fewest_words: int = _FEWEST_WORDS) -> None:
        self._fewest_words = fewest_words
        self._entry = entry
        self._shown: set[int] = set()
        self._heading = words.stems(heading)
        self._said = [self._heading]

    def pick(self, best_first: Iterable[Line], count: int, need: Need = Need.OPTIONAL) -> tuple[Quote, ...]:
        """Up to `count` quotes, in the order that they were written."""
        picked: dict[int, Quote] = {}
        for line in best_first:
            if len(picked) == count:
                break
            if quote := self.quote(line, need):
                picked[self._entry.place(line.part, line.start)] = quote
        return tuple(picked[place] for place in sorted(picked))

    def skip(self, quote: Quote) -> None:
        """Take the quote's sentences as shown already."""
        end = max([quote.end, *(item.end for item in quote.items)])
        self._shown.update(range(self._entry.place(quote.part, quote.start), self._entry.place(quote.part, end)))

    def quote(self, line: Line, need: Need) -> Quote | None:
        first = last = self._entry.place(line.part, line.start)
        if first in self._shown or line.is_template or cues.EMPTY_PRAISE.search(line.text):
            return None
        if need is not Need.OPTIONAL and (head := self._head_of_its_list(first)) is not None:
            first = last = head
            line = self._entry.lines[head]
        sequel = self._sequel(last, need)
        leads_on = bool(cues.LEADS_ON.search(line.text)) and not sequel.end
        if leads_on and self._adjoins(last + 1) and last + 1 not in self._shown:
            last += 1
            sequel, leads_on = self._sequel(last, need), False
        own = self._text(first, last)
        if not sequel.end and not self._stands_alone(own, leads_on, need):
            return None
        if self._heading and self._continues_a_sentence(first):
            return None
        start = self._with_antecedents(first, 2 if need is Need.ESSENTIAL else 1)
        if start is None and (need is not Need.ESSENTIAL or (self._heading and not sequel.end and names_little(own))):
            return None
        first = first if start is None else start
        lines = self._entry.lines
        quote = Quote(self._entry, line.part, lines[first].start, lines[last].end, self._text(first, last), *sequel)
        if need is not Need.ESSENTIAL and cues.ASIDE.search(quote.text):
            return None
        self.skip(quote)
        self._said.append(words.stems(own))
        return quote

    def _stands_alone(self, text: str, leads_on: bool, need: Need) -> bool:
        fewest = _FEWEST_WORDS_BEFORE_NOTHING if leads_on or text.startswith("(") else self._fewest_words
        if words.word_count(text) < fewest:
            return False
        is_incomplete = leads_on or cues.NEEDS_THE_PAGE.search(text) or cues.BREAKS_OFF.search(text)
        if is_incomplete and (need is not Need.ESSENTIAL or (self._heading and names_little(text))):
            return False
        is_a_pointer = cues.POINTS_TO_A_LINK.search(text) and names_little(text)
        if self._heading and (is_a_pointer or not words.named(text) - self._heading):
            return False
        stems = words.stems(text)
        return not any(len(stems & earlier) >= len(stems) * _SAME_WORDS_SHARE for earlier in self._said)

    def _continues_a_sentence(self, place: int) -> bool:
        """A hard wrap has cut it from its beginning."""
        if place == 0 or not self._adjoins(place):
            return False
        before, line = self._entry.lines[place - 1 : place + 1]
        gap = self._entry.thread.text_of(line.part)[before.end : line.start]
        runs_on = gap.isspace() and gap.count("\n") < 2 and before.text[-1:] not in ".!?:)"
        return runs_on and line.text[:1].islower()

    def _head_of_its_list(self, place: int) -> int | None:
        """An item is one of several, so it is quoted with the rest, under the sentence that introduces them."""
        lines, thread = self._entry.lines, self._entry.thread
        text = thread.text_of(lines[place].part)
        for head in range(place, max(-1, place - _FARTHEST_HEAD), -1):
            line = lines[head]
            if line.part != lines[place].part or line.is_template or head in self._shown:
                break
            if not is_in_list(text, line.start, thread.markup):
                listed = list_after(text, line.end, thread.markup)
                introduces = head < place and cues.LEADS_ON.search(line.text) and len(listed.items) > 1
                return head if introduces and listed.end >= lines[place].end else None
        return None

    def _with_antecedents(self, own: int, most: int) -> int | None:
        """Where the quote must start. None if the sentence points to something that cannot be shown."""
        lines = self._entry.lines
        for place in range(own, own - most - 1, -1):
            opens_its_post = place == 0 or lines[place - 1].part != lines[place].part
            needs_another = points_back(lines[place].text) or cues.RUNS_ON.search(lines[place].text)
            if opens_its_post or place - 1 in self._shown or not needs_another:
                return place
            before = lines[place - 1]
            says_little = before.role == Role.TRIVIA or before.info_type == InfoType.SOCIAL or before.text[-1:] == "?"
            if says_little or len(before.text) > _LONGEST_BROUGHT or not self._adjoins(place):
                break
        text = lines[own].text
        return own if cues.FOLLOWS_FROM_THE_ASK.search(text) and not cues.PRONOUN.search(text) else None

    def _adjoins(self, place: int) -> bool:
        """Whether the sentence runs on from the one before it."""
        if place >= len(self._entry.lines):
            return False
        before, line = self._entry.lines[place - 1 : place + 1]
        if before.part != line.part or before.is_template or line.is_template:
            return False
        return line.start - before.end <= _WIDEST_GAP

    def _sequel(self, place: int, need: Need) -> Sequel:
        line, *following = self._entry.lines[place : place + 2]
        text = self._entry.thread.text_of(line.part)
        leads_on = bool(cues.LEADS_ON.search(line.text))
        markup = self._entry.thread.markup
        may_head_a_list = leads_on or (need is not Need.OPTIONAL and not is_in_list(text, line.start, markup))
        if may_head_a_list and (items := list_after(text, line.end, markup)).end:
            return items
        if not leads_on and need is Need.OPTIONAL:
            return Sequel()
        next_sentence = following[0].start if following and following[0].part == line.part else len(text)
        return code_after(text, line.end, next_sentence, unmarked_too=leads_on)

    def _text(self, first: int, last: int) -> str:
        return " ".join(line.text for line in self._entry.lines[first : last + 1])
