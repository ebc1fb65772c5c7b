"""Text to words, in any script. Which of them matter is learned, and no list says so."""

import re

from threadsift.text.masks import URL

HAN, HIRAGANA, KATAKANA = "\u3400-\u9fff\uf900-\ufaff々", "\u3040-\u309f", "\u30a1-\u30fa\u30fc-\u30ff"
_OTHERS_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer
UNSPACED = HAN + HIRAGANA + KATAKANA + _OTHERS_UNSPACED

_STEM_LENGTH = 6
_PAIRED = f"[{HAN}{HIRAGANA}{_OTHERS_UNSPACED}]"
# "2.4.1", "C++", "C#" and "don't" stay whole.
SPACED_WORD = rf"[^\W{UNSPACED}]+(?:(?<=\d)\.\d+|['’][st]\b)*(?:(?<=\b[A-Za-z])(?:\+\+|#))?"
_WORD = re.compile(rf"(?=({_PAIRED}{{2}})).|((?<!{_PAIRED}){_PAIRED}|[{KATAKANA}]+|{SPACED_WORD})")
_LETTER = rf"[^\W{UNSPACED}]"
_HASH = r"\b(?:0x)?(?=[a-f]*+\d)[0-9a-f]{7,}\b"
_NO_WORDS = re.compile(rf"(?=\S{{7}})(?:{URL}|{_HASH}|(?<!{_LETTER}){_LETTER}{{60,}})")  # the first look is for speed


def words_of(text: str) -> list[str]:
    """As written, less links and hashes. A script without spaces gives each pair of neighbouring characters."""
    return [pair or word for pair, word in _WORD.findall(without_links(text))]


def without_links(text: str) -> str:
    return _NO_WORDS.sub("", text)


def stem(word: str) -> str:
    """The start of a word, which its forms share in any language that adds endings."""
    lower = word.lower()
    return singular(lower)[:_STEM_LENGTH] if lower.isalpha() else lower


def singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 else word
