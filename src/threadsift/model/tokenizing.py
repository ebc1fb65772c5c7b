"""Gives a tokenizer's own tokens at a fraction of its cost, by remembering words."""

import re
from functools import lru_cache
from itertools import chain

from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from threadsift.model.inputs import MOST_TOKENS, Tokens

_MOST_WORDS = 30_000
_PIECE = re.compile(r"[^!-/:-@\[-`{-~]++|.")  # a run with no punctuation, or one mark


class SentenceTokenizer:
    """BERT's kind of tokenizer cuts at every space and mark, so a word has the same tokens wherever it stands."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self._word = lru_cache(_MOST_WORDS)(self._new_word)
        self._frame = self._whole("")
        self._goes_by_words = (
            isinstance(tokenizer.normalizer, BertNormalizer)
            and isinstance(tokenizer.pre_tokenizer, BertPreTokenizer)
            and all(re.fullmatch(r"\[\w+\]", added.content) for added in tokenizer.get_added_tokens_decoder().values())
            and self._by_words("a") == self._whole("a")
        )
        longest = tokenizer.truncation["max_length"] if tokenizer.truncation else MOST_TOKENS
        self._never_cut = longest - len(self._frame)  # in characters, since each makes a token at most

    def __call__(self, text: str) -> Tokens:
        # Scripts with no spaces would fill the memory with whole sentences.
        if self._goes_by_words and text.isascii() and len(text) <= self._never_cut:
            return self._by_words(text)
        return self._whole(text)

    def _by_words(self, text: str) -> Tokens:
        return *self._frame[:1], *chain.from_iterable(map(self._word, text.split(" "))), *self._frame[1:]

    def _new_word(self, word: str) -> Tokens:
        if word.isalnum():
            found = self.tokenizer.model.tokenize(self.tokenizer.normalizer.normalize_str(word))
            return tuple(token.id for token in found)
        if "[" not in word and len(pieces := _PIECE.findall(word)) > 1:  # "[SEP]" is one token
            return tuple(chain.from_iterable(map(self._word, pieces)))
        return tuple(self.tokenizer.encode(word, add_special_tokens=False).ids)

    def _whole(self, text: str) -> Tokens:
        return tuple(self.tokenizer.encode(text).ids)
