"""Decides whether an opening post is in a language that the model knows.

A language identifier is confidently wrong on short titles and on identifiers. So it sees plain words only,
and only of sentences that do not look English already.
"""

import math
import re
from collections.abc import Callable, Collection, Iterable
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from tokenizers import Tokenizer

from threadsift.model.manifest import BUNDLED_FOLDER, TOKENIZER_FILE
from threadsift.text import Segment, masks
from threadsift.text.templates import without_prefix

_CODE_OR_QUOTATION = re.compile(
    rf"""(?=[\x01hf"“「])(?:\x01[^\x02]*+\x02|{masks.URL}|(?<!\w)["“「][^"“”「」]{{1,60}}["”」])"""
)
_IDENTIFIER = re.compile(r"(?<![!-~])[!-~]*?(?:[\d_@/\\=<>{}]|\w\.\w|[a-z][A-Z])[!-~]*+")
_LATIN_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]{2,}")
_OTHER_LETTER = re.compile(r"[^\W\d_A-Za-zÀ-ɏḀ-ỿ]")
_WIDE_LETTER = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")
# English words that are not also words of other common languages.
_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        "the and with this that when should would could not it you from are have can be but if how what please "
        "does doesn after using there which add fix",
    )
)
_SHARE_OF_KNOWN_WORDS = 0.75
_MOST_WORDS_IN_SHORT_TEXT = 6
_LEAST_FOREIGN_SHARE = 0.5
_MOST_SENTENCES = 200
_WORD_STARTS = ("", "Ġ", "▁")  # as WordPiece, byte-level BPE and SentencePiece mark them
_LARGEST_ENGLISH_VOCABULARY = 60_000
_LEAST_CHANCE_OF_KNOWN = 0.05


def foreign_language(
    sentences: Iterable[Segment], languages: Collection[str], is_known_word: Callable[[str], bool]
) -> str | None:
    """The ISO 639 code of the language, if most of the words are in one that is not among `languages`."""
    doubtful: list[str] = []
    doubtful_words = all_words = 0.0
    has_other_script = False
    for sentence in islice(sentences, _MOST_SENTENCES):
        text = without_prefix(masks.visible(_CODE_OR_QUOTATION.sub(" ", sentence.masked)))
        text = _IDENTIFIER.sub(" ", text)
        latin = _LATIN_WORD.findall(text.lower())
        other = _words_in_other_scripts(text)
        all_words += len(latin) + other
        is_other_script = other >= 1 and other > len(latin) * (1.5 if _ENGLISH.intersection(latin) else 0.3)
        if is_other_script or not ("en" in languages and _looks_english(latin, is_known_word)):
            doubtful.append(_LATIN_WORD.sub(" ", text) if is_other_script else text)
            doubtful_words += len(latin) + other
            has_other_script |= is_other_script
    if doubtful_words <= all_words * _LEAST_FOREIGN_SHARE:
        return None
    text = " ".join(doubtful)
    language, confidence = _identifier().classify(text)
    is_sure = has_other_script or confidence >= _least_confidence(text, is_known_word)
    return str(language) if is_sure and language not in languages and not _may_be_known(text, languages) else None


def language_codes() -> set[str]:
    """Those that can be recognised."""
    return set(_identifier().nb_classes) - {"zxx"}  # which stands for "no language"


@lru_cache(maxsize=20_000)
def knows_word(tokenizer: Tokenizer, word: str) -> bool:
    """Whether an English vocabulary has the word whole. To a multilingual one, German would look English too."""
    tokenizer = _in_english(tokenizer)
    word = (tokenizer.normalizer.normalize_str(word) if tokenizer.normalizer else word).strip()
    return any(tokenizer.token_to_id(start + word) is not None for start in _WORD_STARTS)


@lru_cache(maxsize=8)
def _in_english(tokenizer: Tokenizer) -> Tokenizer:
    if tokenizer.get_vocab_size(with_added_tokens=False) <= _LARGEST_ENGLISH_VOCABULARY:
        return tokenizer
    return Tokenizer.from_file(str(BUNDLED_FOLDER / TOKENIZER_FILE))


def _may_be_known(text: str, languages: Collection[str]) -> bool:
    """A few words are easily taken for a close relative's: Danish for Norwegian, Chinese for Japanese."""
    others = set(languages) - {"en"}
    if not others:
        return False
    return sum(chance for code, chance in _identifier().rank(text) if code in others) >= _LEAST_CHANCE_OF_KNOWN


def _least_confidence(text: str, is_known_word: Callable[[str], bool]) -> float:
    """Accents speak for another language. A few unaccented words are more often English jargon."""
    words = _LATIN_WORD.findall(text.lower())
    is_short = len(words) <= _MOST_WORDS_IN_SHORT_TEXT
    if is_short and (known := _known_share(words, is_known_word)) >= 1 / 3:
        return 0.95 if known < 1 / 2 else math.inf
    if not all(word.isascii() for word in words):
        return 0.15
    return 0.95 if len(words) < 3 else 0.55


def _looks_english(words: list[str], is_known_word: Callable[[str], bool]) -> bool:
    if sum(map(_ENGLISH.__contains__, words)) * 8 >= len(words):
        return True
    return _known_share(words, is_known_word) >= _SHARE_OF_KNOWN_WORDS


def _known_share(words: list[str], is_known_word: Callable[[str], bool]) -> float:
    """Of the longer words, since an English vocabulary holds most short words of other languages too."""
    long_words = [word for word in words if len(word) > 3]
    return sum(map(is_known_word, long_words)) / len(long_words) if long_words else 1.0


def _words_in_other_scripts(text: str) -> float:
    if text.isascii():
        return 0
    wide = len(_WIDE_LETTER.findall(text))
    return wide / 1.5 + (len(_OTHER_LETTER.findall(text)) - wide) / 5


@cache
def _identifier() -> Any:
    # Loading takes most of a second, and most threads never need it.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Terse English passes for Nigerian Pidgin or Scots, and terse Chinese for Cantonese or Wu.
    identifier.set_languages(set(identifier.nb_classes) - {"pcm", "sco", "yue", "wuu"})
    return identifier
