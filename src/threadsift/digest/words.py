"""Text to the words that two threads can share: stemmed, with identifiers split and empty words left out."""

import re
from functools import lru_cache

from threadsift.text.masks import URL


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


_EMPTY = _listed(
    """a about again all also am an and any anything are as at be because been being between
    both but by can could d did do does doing done during e each eg else etc even ever every few for from further g get
    gets got had has have having he hello her here hi him his how however i ie if in into is it its itself just let
    lets like ll m many may maybe me might most much must my myself of often on once one only onto or other others
    our ours over own per perhaps please pls plz rather re really s same shall she should since so some something
    still such t than thank thanks that the their them then there these they this those though through thus to too
    under until upon us ve very via was we well were what whatever when where whether which while who whose why will
    with within would yet you your"""
)
_TOKEN = re.compile(r"\w+(?:(?<=\d)\.\d+)*(?:(?<=\b[A-Za-z])(?:\+\+|#))?")  # "2.4.1", "C++" and "C#" stay whole
# Other names for one thing, whatever the product.
_PHRASES = re.compile(
    r"\b(?:(?P<not>\w+n['’]t|cannot|cant|dont|doesnt)|(?P<dark>(?:dark|night)[ -]?(?:mode|theme)s?)"
    r"|(?P<login>(?:log|sign)[ -]?in)|(?P<shortcut>keyboard shortcuts?|hot ?keys?|key ?bindings?)"
    r"|(?P<folder>director(?:y|ies)|dirs?)|(?P<doc>documentation)|(?P<config>configurations?)|(?P<database>dbs?)"
    r"|(?P<repo>repositor(?:y|ies))|(?P<sync>synchroni[sz]\w+)|(?P<color>colours?)|(?P<image>pictures?|photos?))\b",
    re.IGNORECASE,
)
_HASH = re.compile(r"\b(?:0x)?(?=[a-f]*+\d)[0-9a-f]{7,}\b")
_URL = re.compile(URL)
_PIECE = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ENDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<=..)ie[sd]$", "y"),
        (r"(?<=..[^su])s$", ""),
        (r"(?<=...)(?:ing|ed)$|(?<=....)(?:ion|ly|ment|able|er)$", ""),
        (r"(?<=...)e$", ""),
        (r"(?<=..)([a-z])\1$", r"\1"),
        (r"(?<=...)is$", "iz"),
        (r"(?<=...)i[sz]at$", "iz"),
        (r"(?<=.....)at$", ""),
    ]
]
_LONGEST_WORD = 60
_REMEMBERED = 1 << 16


def tokens(text: str) -> list[str]:
    """The words and identifiers that carry meaning, as written."""
    found = _TOKEN.findall(_PHRASES.sub(lambda phrase: phrase.lastgroup or "", _HASH.sub("", text)))
    return [
        token
        for token in found
        if len(token) <= _LONGEST_WORD and (token.lower() not in _EMPTY or (len(token) == 2 and token.isupper()))
    ]


@lru_cache(_REMEMBERED)
def stem(token: str) -> str:
    word = token.lower()
    for ending, replacement in _ENDINGS:
        word = ending.sub(replacement, word)
    return "note" if word == "not" and len(token) > len(word) else word


@lru_cache(_REMEMBERED)
def pieces(token: str) -> tuple[str, ...]:
    """The stems in a token: "readLines" and "read_lines" give "read" and "line"."""
    found = _PIECE.findall(token) if token.isascii() and token.replace("_", "").isalnum() else []
    return tuple(map(stem, found)) if len(found) > 1 else (stem(token),)


def stems(text: str) -> set[str]:
    return {piece for token in tokens(without_links(text)) for piece in pieces(token)}


def without_links(text: str) -> str:
    return _URL.sub("", text)


def word_count(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in without_links(text).split())


# The words that any request is wrapped in, whatever it asks for.
ASKING = frozenset(
    map(
        stem,
        _listed(
            """ability able add allow amazing app awesome better capability consider cool create enable epic enhance
            enhancement expose feat feature functionality give good great helpful hope idea implement implementation
            improve improvement include integrate integration introduce love make mode need new nice offer option plan
            possibility possible proposal propose provide request rfc see suggest suggestion support use used useful
            umbrella user using want way wish"""
        ),
    )
)


def topic(text: str) -> set[str]:
    """What a title or an ask is about."""
    return stems(text) - ASKING


_NAMES_NOTHING = stems("more different behavior behaviour thing jira ticket issue fix problem aim goal")


def named(text: str) -> set[str]:
    """Empty for "This ticket aims to fix the problem"."""
    return topic(text) - _NAMES_NOTHING
