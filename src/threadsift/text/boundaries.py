"""Finds where the sentences of a masked paragraph begin and end."""

import re
import unicodedata
from collections.abc import Iterator

# A run-on is cut into pieces of this many characters, so that the encoder reads all of it.
LONGEST_SENTENCE = 500
_LONGEST_UNSPACED = 160  # says about as much in Chinese, Japanese or Thai

# These need no space after them: Chinese and Japanese, Devanagari, Arabic, Urdu, Armenian, Ethiopic, Burmese, Khmer.
_OWN_STOPS = "。！？｡।॥؟۔։።፧။។"
_GREEK_QUESTION = ";\u037e"
STOP = re.compile(rf"[.!?{_OWN_STOPS}{_GREEK_QUESTION}]")
"""Whatever may end a sentence."""

_CJK = r"\u3040-\u30ff\u3400-\u9fff"
_UNSPACED = re.compile(rf"[{_CJK}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")

_CANDIDATE = re.compile(
    rf"(?=[\x01.!?{_OWN_STOPS}{_GREEK_QUESTION}])(?:"  # one quick look at most characters
    r"\x01[^\x01\x02]*+\x02"  # inline code is stepped over
    r"""|(?<![.!?])(?P<stop>[.!?]++)["'”’»)\]\x00\x03]*+(?=\s)"""
    rf"|(?P<own_stop>(?<![{_OWN_STOPS}])[{_OWN_STOPS}]++"  # a long row of stops is tried once
    r"(?:[”’」』）》】]++(?![とっ，、])|(?![”’」』）》】]))"  # not in mid-sentence
    rf"|(?<=[{_CJK}])[.!?](?=[{_CJK}])"
    rf"|(?<=[ά-ώ])[{_GREEK_QUESTION}](?=\s)|[{_GREEK_QUESTION}](?= [Ά-Ω][ά-ώ ])))"
)
# Of other languages, where they cannot be English.
_OTHER_ABBREVIATION = re.compile(
    r"\b(?:z\. ?B|d\. ?h|u\. ?a|bzw|ggf|evtl|inkl|vgl|bspw|p\. ?ej|p\. ?ex|т\. ?[ек]|[Сс]м|напр|π\. ?χ|δηλ"
    r"|Sra?|Srta|Dra|Mme|Mlle|Dott|(?:ca|Nr)(?=\. \d)"
    r"|(?:гг?|руб|мин|тыс|др|т\. ?[дп]|ecc|usw)(?=\. [a-zа-яё])"
    r"|(?:dem|vom|zum|beim|der) \d\d?|am \d\d?(?=\. (?:Jan|Feb|Mär|Apr|Mai|Ju[nl]|Aug|Sep|Okt|Nov|Dez)))\."
)
_ABBREVIATION = re.compile(
    r"(?:^|[\s(\x00])(?:e\.? ?g|i\.? ?e|f\.e|p\.s|ps|vs|cf|viz|approx|resp|incl|esp|ex|fig|rev|mrs?|dr|prof|al"
    r"|w\.r\.t|wrt|a\.k\.a|aka|u\.s|(?-i:e))$",
    re.IGNORECASE,
)
_MAY_GO_ON = re.compile(r"\b(?:etc|no|ver|v|min|max|sec|ref|misc|inc|[ap]\.m)$", re.IGNORECASE)
_MONTH = re.compile(r"\b(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)$")
_NEXT_CHARACTER = re.compile(r"[\s\x00]*+(.)")
_NOT_BLANK = re.compile(r"\S")


def sentence_ranges(masked: str) -> Iterator[tuple[int, int]]:
    start = 0
    for candidate in _CANDIDATE.finditer(masked):
        if candidate["own_stop"] or (candidate["stop"] and _ends_sentence(masked, start, candidate)):
            yield from _pieces(masked, start, candidate.end())
            start = candidate.end()
    yield from _pieces(masked, start, len(masked))


def _ends_sentence(masked: str, start: int, candidate: re.Match[str]) -> bool:
    following = _NEXT_CHARACTER.match(masked, candidate.end())
    goes_on = following is not None and (following[1].islower() or following[1] in ",;)")
    before = masked[max(start, candidate.start() - 8) : candidate.start()]
    if candidate["stop"].startswith("..") or candidate[0].rstrip("\x00\x03") != candidate["stop"]:
        return not goes_on  # an ellipsis, or the end of a quotation or an aside
    if candidate["stop"] != ".":
        return not (goes_on and before.endswith(("the ", "The ", " a ")))  # as in "the ? operator"
    if _MONTH.search(before) and following is not None and following[1].isdigit():
        return False
    if _ABBREVIATION.search(before) or before.strip().isdigit() or _in_other_abbreviation(masked, candidate.start()):
        return False
    return not (goes_on and _MAY_GO_ON.search(before))


def _in_other_abbreviation(masked: str, stop: int) -> bool:
    near = _OTHER_ABBREVIATION.finditer(masked, max(0, stop - 8), stop + 6)
    return any(found.start() < stop < found.end() for found in near)


def _pieces(masked: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while first := _NOT_BLANK.search(masked, start, end):
        start = first.start()
        cut = _cut(masked, start, end)
        if masked.rfind("\x01", start, cut) > masked.rfind("\x02", start, cut):
            cut = masked.find("\x02", cut, end) + 1 or cut  # inline code stays whole, however long
        yield start, start + len(masked[start:cut].rstrip())
        start = cut


def _cut(masked: str, start: int, end: int) -> int:
    """The end of the longest piece that fits: after a clause if possible, else after a word."""
    longest = LONGEST_SENTENCE
    if end - start > _LONGEST_UNSPACED and not masked.isascii():
        unspaced = len(_UNSPACED.findall(masked, start, start + _LONGEST_UNSPACED))
        longest = _LONGEST_UNSPACED if unspaced > _LONGEST_UNSPACED / 2 else longest
    limit = start + longest
    # Hidden addresses of links take no room.
    limit += masked.count("\x00", start, limit)
    if end <= limit:
        return end
    for separator in ("; ", "；", "؛ ", ", ", "，", "، ", "、", " "):
        found = masked.rfind(separator, start + longest // 2, limit)
        if found >= 0:
            return found + len(separator)
    # A vowel sign stays with its letter.
    return next((cut for cut in range(limit, limit - 4, -1) if unicodedata.category(masked[cut])[0] != "M"), limit)
