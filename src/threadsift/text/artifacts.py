"""Tells prose from code, logs and version lists that were pasted with no markup around them.

A linear model scores each line by its common words and the shapes of the others. Adjacent lines then vote
together, because an English-looking line in the middle of a log is still the log.
"""

import json
import math
import re
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise, repeat, takewhile

from threadsift.text import masks
from threadsift.text.lines import Form, Line
from threadsift.text.templates import without_prefix

WEIGHTS_FILE = "line_weights.json"

_TOKEN = re.compile(rf"\x01[^\x02]*+\x02|{masks.URL}|\w++(?:['’][a-z]{{1,2}}\b)?|\s\s++|[^\s\x00]")
# A mark between two letters. No letter counts twice, and a pattern that starts with the mark is found faster.
_GLUED = re.compile(r"([.:/=(\[-])(?<=\w.)\w[.:/=(\[-]?")
# What follows these is often good English, and never the writer's.
_LOG_PREFIX = re.compile(r"npm (?:ERR!|WARN|error)|\[(?:ERROR|WARN|INFO|DEBUG)\]|\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d")
# Whoever marks the code in a line has written the words around it.
_WORDS_AROUND_CODE = re.compile(r"[A-Za-z'’]++[ ,]++[a-z](?:[A-Za-z'’ ,.:?!\x00]++|\x01[^\x02]*+\x02)++")
_SIGN_OF_CODE = re.compile(
    r"[\n\r=_{}<>\\|$]|\w\(|\w:\w|\s--?[a-z]|(?:^|\s)[./~]+\w|Error\b|Exception\b|\w[./]\w++[./]\w"
)
_ENDS_IN_WORDS = re.compile(r"(?: [a-z]+,?){2}$")
# Indic and Thai vowel signs are no letters to `\w`.
_NOT_LATIN_LETTER = re.compile(r"[^\W\d_a-zA-Z]|[\u0900-\u0eff\U0001f300-\U0001faff]")
_OTHER_SCRIPT = r"[\u0370-\u1dff\u3040-\u9fff\uac00-\ud7af]"
_QUOTED_OR_COMMENT = re.compile(r""""[^"]*+"|'[^']*+'|(?:(?<!\S)#|(?<!:)//|/\*).*""")
_TIME_OR_SENDER = re.compile(r"^\W{0,3}(?:\d\d-\d\d )?\d\d:\d\d:\d\d|\w>:$")
_FEWEST_LETTERS_AROUND_NAMES = 4
_WRITTEN_AROUND = re.compile(rf"^{_OTHER_SCRIPT}|{_OTHER_SCRIPT}[，？！]")
_OPENS_IN_SPANISH = re.compile(r"(?<!\S)[¿¡][^\W\d]{2}|(?<!\S)[¿¡][AYO] ")
_GRAMMAR_WORDS = frozenset(
    re.findall(r"\w+", "i we you it my the a an to of is are was be have that but so when would should can with")
)
_PLAIN_SHAPES = {"LOWER", "TITLE", "UPPER", "CAMEL", "CODE", ","}
_MOST_TOKENS = 80
# Log-odds: what it costs to judge adjacent lines differently, and the most that one line can count.
_SWITCH_COST = 1.0
_STRONGEST = 6.0
# Losing a sentence costs the reader more than meeting a stray line of code.
_PROSE_BIAS = 0.5


def judge(run: Sequence[Line]) -> list[bool]:
    """For adjacent lines of text, whether each is prose."""
    scores = [_score(line, previous) for previous, line in pairwise([None, *run]) if line]
    # Viterbi over two states, keeping only the lead of "prose" over "artifact".
    leads: list[float] = []
    lead = 0.0
    for score in scores:
        lead = score + max(-_SWITCH_COST, min(_SWITCH_COST, lead))
        leads.append(lead)
    verdicts: list[bool] = []
    pull = 0.0
    for lead in reversed(leads):
        verdicts.append(lead + pull > 0)
        pull = _SWITCH_COST if verdicts[-1] else -_SWITCH_COST
    return verdicts[::-1]


def is_one_written_line(post: str) -> bool:
    """A post of one line with no mark of code is all that its writer has to say, however little it looks like prose."""
    line = post.strip()
    return not (_SIGN_OF_CODE.search(line) or _LOG_PREFIX.match(line))


def features(line: Line, previous: Line | None, words: Collection[str]) -> tuple[list[str], list[str]]:
    """The features that count once for the line, and those that are averaged over its length."""
    tokens = _TOKEN.findall(without_prefix(line.masked))
    if len(tokens) > _MOST_TOKENS:
        tokens = tokens[: _MOST_TOKENS - 10] + tokens[-10:]
    shapes = list(map(_shape, tokens)) or ["none"]
    names = [word if word in words else shape for word, shape in zip(map(str.lower, tokens), shapes, strict=False)]
    names = names or shapes
    may_be_wrapped = previous is not None and _ENDS_IN_WORDS.search(previous.masked[-40:]) is not None
    whole = [
        f"form {line.form is Form.ITEM} {line.indented}",
        f"length {len(tokens).bit_length()}",
        f"first {names[0]}",
        f"begins {' '.join(names[:2])}",
        f"grammar {min(5, len(_GRAMMAR_WORDS.intersection(names)))}",
        f"plain {min(8, len(list(takewhile(_PLAIN_SHAPES.__contains__, shapes))))} {shapes[0]}",
        f"last {names[-1]}",
        f"opens {' '.join(shapes[:3])}",
        f"closes {' '.join(shapes[-2:])}",
        f"frame {shapes[0]} {shapes[-1]}",
        f"wrapped {may_be_wrapped and shapes[0]}",
    ]
    averaged = [
        *names,
        *map(" ".join, pairwise(names)),
        *map("|".join, zip(shapes, shapes[1:], shapes[2:], strict=False)),
        *([] if "URL" in shapes else ["glued" + mark for mark in _GLUED.findall(line.masked)]),
    ]
    return whole, averaged


def share(averaged: Sequence[str]) -> float:
    """How much each averaged feature counts."""
    return 2 / math.sqrt(len(averaged))


def _score(line: Line, previous: Line | None) -> float:
    if _LOG_PREFIX.match(line.masked):
        return -_STRONGEST
    if masks.CODE_OPEN in line.masked and _WORDS_AROUND_CODE.fullmatch(line.masked):
        return _STRONGEST / 2
    if not line.masked.isascii() and _is_in_other_language(line.masked):
        return _STRONGEST / 2
    words, weights = _model()
    whole, averaged = features(line, previous, words)
    score = sum(map(weights.get, whole, repeat(0.0)))
    score += sum(map(weights.get, averaged, repeat(0.0))) * share(averaged)
    return max(-_STRONGEST, min(_STRONGEST, score + _PROSE_BIAS))


def _is_in_other_language(masked: str) -> bool:
    """The weights know English only. They pass most prose in Latin letters by its shape. Emoji are kept too."""
    if _TIME_OR_SENDER.search(masked):
        return False
    if len(_NOT_LATIN_LETTER.findall(masked)) > len(masked) / 4 or _OPENS_IN_SPANISH.search(masked):
        return True
    # Commands and products keep their English names, and may take up most of a sentence.
    own_words = _QUOTED_OR_COMMENT.sub("", masked)
    is_enough = len(re.findall(_OTHER_SCRIPT, own_words)) >= _FEWEST_LETTERS_AROUND_NAMES
    return is_enough and _WRITTEN_AROUND.search(masks.visible(own_words)) is not None


@lru_cache(maxsize=20_000)
def _shape(token: str) -> str:
    if len(token) > 1 and token[0] == masks.CODE_OPEN:
        return "CODE"
    if "://" in token:
        return "URL"
    token = token[:24]
    if token.isspace():
        return "SPACES"
    if not (token[0].isalnum() or token[0] == "_"):
        return token if token.isascii() else "SYMBOL"
    if token.isdigit():
        return "NUMBER"
    if "_" in token:
        return "SNAKE"
    if not token.isalpha() and any(map(str.isdigit, token)):
        return "MIXED"
    if token.islower():
        return "LOWER"
    if token[1:].islower() or len(token) == 1:
        return "TITLE"
    return "UPPER" if token.isupper() else "CAMEL"


@cache
def _model() -> tuple[frozenset[str], dict[str, float]]:
    stored = json.loads(files("threadsift.text").joinpath(WEIGHTS_FILE).read_bytes())
    return frozenset(stored["words"]), stored["weights"]
