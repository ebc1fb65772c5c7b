"""Turns sentences into quotes, none of which repeats another."""

from collections.abc import Iterable
from functools import cache
from itertools import islice

from threadsift.digest.cards.attachments import leads_on, with_attachment
from threadsift.digest.quotes import Quote
from threadsift.model.inputs import Floats
from threadsift.model.language import ENGLISH, UNDETERMINED, is_english_comment
from threadsift.model.meaning import meanings_of

_COPIED_SHARE = 0.8
_SAME_MEANING = 0.7
_TRIES_FOR_EACH = 3


class Picker:
    """No sentence is quoted twice, and none that only copies the `heading`."""

    def __init__(self, heading: str = "") -> None:
        self._shown: list[Quote] = []
        self._said = [trigrams(heading)]

    def pick(self, best_first: Iterable[Quote], count: int, *, with_code: bool = False) -> tuple[Quote, ...]:
        """A sentence that ends in a colon brings its list or code, or goes. `with_code`, any sentence brings them."""
        picked: list[Quote] = []
        for bare in best_first:
            if len(picked) == count:
                break
            if any(shown.holds(bare) for shown in self._shown):
                continue
            quote, own = with_attachment(bare) if with_code or leads_on(bare.text) else bare, trigrams(bare.text)
            says_nothing = leads_on(quote.text) or any(len(own & s) >= _COPIED_SHARE * len(own) for s in self._said)
            if quote.items or quote.code or not says_nothing:
                picked.append(quote)
                self.skip(quote)
        return tuple(picked)

    def skip(self, quote: Quote) -> None:
        """Take the quote as shown already."""
        self._shown.append(quote)
        self._said.append(trigrams(quote.text))


def distinct(best_first: Iterable[Quote], count: int) -> list[Quote]:
    """Up to `count` of the first few, each of which says something that no better one does."""
    kept: list[Quote] = []
    meaning_of = cache(lambda quote: meanings_of_quotes(quote)[0])
    for quote in islice(best_first, count * _TRIES_FOR_EACH):
        if all(meaning_of(quote) @ meaning_of(better) < _SAME_MEANING for better in kept):
            kept.append(quote)
            if len(kept) == count:
                break
    return kept


def trigrams(text: str) -> set[str]:
    """They show copied wording in any language, with or without spaces."""
    letters = "".join(filter(str.isalnum, text.casefold()))
    return {letters[start : start + 3] for start in range(max(1, len(letters) - 2))}


def meanings_of_quotes(*quotes: Quote) -> Floats:
    texts = [f"{quote.text} {quote.code.text}" if quote.code else quote.text for quote in quotes]
    are_english = (q.entry.thread.language in (ENGLISH, None) and is_english_comment([q.text]) for q in quotes)
    return meanings_of(texts, 1, [ENGLISH if is_english else UNDETERMINED for is_english in are_english])
