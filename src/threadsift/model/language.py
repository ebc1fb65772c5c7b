"""Tells the language of a post.

A language identifier is confidently wrong on short titles and on identifiers. So it sees plain words only,
and only of sentences that do not look English already.
"""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from threadsift.model.encoders import english_tokenizer
from threadsift.model.manifest import bundled_manifest
from threadsift.text import Segment, masks
from threadsift.text.templates import without_prefix

ENGLISH = "en"
UNDETERMINED = "und"  # as in ISO 639. With no language at all, the identifier would be loaded to find one

_CODE_OR_QUOTATION = re.compile(
    rf"""(?=[\x01hf"“「])(?:\x01[^\x02]*+\x02|{masks.URL}|(?<!\w)["“「][^"“”「」]{{1,60}}["”」])"""
)
_IDENTIFIER = re.compile(r"(?<![!-~])[!-~]*?(?:[\d_@/\\=<>{}]|\w\.\w|[a-z][A-Z])[!-~]*+")
_LATIN_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]{2,}")
_OTHER_LETTER = re.compile(r"[^\W\d_A-Za-zÀ-ɏḀ-ỿ]")
_FOREIGN_LETTER = re.compile(r"[^\W\d_A-Za-z]")
_LEAST_SHARE_OF_FOREIGN_LETTERS = 0.012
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
# A few words are easily taken for a close relative's: Galician for Spanish, Bulgarian for Russian.
_ODDS_OF_KNOWN, _ODDS_OF_NEARBY = 20, 1000
_ODDS_AGAINST_ENGLISH = 5
_ODDS_OF_NEARBY_AGAINST_A_LOOK = 10
_CONFIDENCE_AGAINST_NEARBY_ENGLISH = 0.3  # of a text with accents


def language_of(sentences: Iterable[Segment], known: Collection[str], nearby: Collection[str] = ()) -> str:
    """The ISO 639 code for most of the words. In doubt it is one that is `nearby` in the source, or else `known`."""
    plain, doubtful, has_other_script = _sorted_out(sentences)
    if not doubtful:
        return _of_english_looking(" ".join(plain), nearby)
    chances = _chances(text := " ".join(doubtful))
    if _FOREIGN_LETTER.search(text) and max(chances.values()) >= _CONFIDENCE_AGAINST_NEARBY_ENGLISH:
        nearby = [code for code in nearby if code != ENGLISH]
    if not (has_other_script or nearby or max(chances.values()) >= _least_confidence(text)):
        likeliest = max(known, key=chances.__getitem__)
        return likeliest if chances[likeliest] > _ODDS_AGAINST_ENGLISH * chances[ENGLISH] else ENGLISH
    odds = dict.fromkeys(known, _ODDS_OF_KNOWN) | {ENGLISH: 1} | dict.fromkeys(nearby, _ODDS_OF_NEARBY)
    return max(chances, key=lambda code: chances[code] * odds.get(code, 1))


def language_of_text(text: str) -> str:
    return language_of([Segment(0, masks.prepare(text))], bundled_manifest().languages)


def is_plainly_english(text: str) -> bool:
    """Whether `language_of_text` says so at a look."""
    return not _sorted_out([Segment(0, masks.prepare(text))])[1]


def is_english_comment(sentences: Sequence[str]) -> bool:
    """A quick look, under an English post. Either encoder reads English, so a mistake costs little."""
    text = " ".join(sentences)
    return text.isascii() or len(_FOREIGN_LETTER.findall(text)) < max(2, len(text) * _LEAST_SHARE_OF_FOREIGN_LETTERS)


def is_latin(text: str) -> bool:
    return _words_in_other_scripts(text) < 1


def language_codes() -> set[str]:
    """Those that can be recognised."""
    return set(_identifier().nb_classes)


def _sorted_out(sentences: Iterable[Segment]) -> tuple[list[str], list[str], bool]:
    """Their plain words; those that do not look English, if they are the most; and whether any has another script."""
    plain: list[str] = []
    doubtful: list[str] = []
    doubtful_words = all_words = 0.0
    has_other_script = False
    for sentence in islice(sentences, _MOST_SENTENCES):
        text = without_prefix(masks.visible(_CODE_OR_QUOTATION.sub(" ", sentence.masked)))
        plain.append(text := _IDENTIFIER.sub(" ", text))
        latin = _LATIN_WORD.findall(text.lower())
        other = _words_in_other_scripts(text)
        all_words += len(latin) + other
        is_other_script = other >= min(1, len(latin) or 0.1) and other > len(latin) * (
            1.5 if _ENGLISH.intersection(latin) else 0.3
        )
        if is_other_script or not _looks_english(latin):
            doubtful.append(_LATIN_WORD.sub(" ", text) if is_other_script else text)
            doubtful_words += len(latin) + other
            has_other_script |= is_other_script
    return plain, doubtful if doubtful_words > all_words * _LEAST_FOREIGN_SHARE else [], has_other_script


def _of_english_looking(text: str, nearby: Collection[str]) -> str:
    """Among Spanish threads, "Error login" is Spanish, but "Export a whole notebook" is English."""
    if all(code == ENGLISH for code in nearby):
        return ENGLISH
    chances = _chances(text)
    odds = {ENGLISH: 1} | dict.fromkeys(nearby, _ODDS_OF_NEARBY_AGAINST_A_LOOK)
    return max(odds, key=lambda code: chances[code] * odds[code])


def _chances(text: str) -> dict[str, float]:
    return dict(_identifier().rank(text))


@lru_cache(maxsize=20_000)
def _is_english_word(word: str) -> bool:
    return english_tokenizer().token_to_id(word) is not None


def _least_confidence(text: str) -> float:
    """Accents speak for another language. A few unaccented words are more often English jargon."""
    words = _LATIN_WORD.findall(text.lower())
    is_short = len(words) <= _MOST_WORDS_IN_SHORT_TEXT
    if is_short and (known := _known_share(words)) >= 1 / 3:
        return 0.95 if known < 1 / 2 else math.inf
    if not all(word.isascii() for word in words):
        return 0.15
    return 0.95 if len(words) < 3 else 0.55


def _looks_english(words: list[str]) -> bool:
    if sum(map(_ENGLISH.__contains__, words)) * 8 >= len(words):
        return True
    return _known_share(words) >= _SHARE_OF_KNOWN_WORDS


def _known_share(words: list[str]) -> float:
    """Of the longer or accented words, since an English vocabulary holds most short words of other languages too."""
    long_words = [word for word in words if len(word) > 3 or not word.isascii()]
    return sum(map(_is_english_word, long_words)) / len(long_words) if long_words else 1.0


def _words_in_other_scripts(text: str) -> float:
    if text.isascii():
        return 0
    wide = len(_WIDE_LETTER.findall(text))
    return wide / 1.5 + (len(_OTHER_LETTER.findall(text)) - wide) / 5


def unload_identifier() -> None:
    """It takes 100 MB, and loads again when it is needed."""
    _identifier.cache_clear()


@cache
def _identifier() -> Any:
    # Loading takes most of a second, and most threads never need it.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Terse English passes for Nigerian Pidgin or Scots, and terse Chinese for Cantonese or Wu.
    identifier.set_languages(set(identifier.nb_classes) - {"pcm", "sco", "yue", "wuu", "zxx"})  # zxx is "no language"
    return identifier
