"""Masks the markup inside one line.

No pattern here can run past its own opening character more than a bounded distance, so time is linear.
"""

import re

from threadsift.text import masks

_HTML_TAGS = (
    "a|b|i|u|s|p|em|strong|del|ins|sub|sup|small|span|div|font|center|img|video|source|picture|ul|ol|li|dl|dt|dd"
    "|hr|details|summary|blockquote|h[1-6]|table|thead|tbody|tr|td|th|code|pre|html|body|meta"
)
BACKTICKS = r"(?<!`)(?P<ticks>`{1,3})(?!`)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"
NOT_A_NAMED_TAG = r"(?!(?<=\w )<\w+>[ .,])"  # as in "support the <video> tag"
_ADDRESS = r"""\(\s*+(?:[^()\s]++|\([^()\s]*+\))*+(?:\s++["'][^"'()]*+["'])?\s*+\)"""
_IMAGE = rf"!\[[^\[\]]*+\]{_ADDRESS}"
_ITALIC = r"(?<![\w/.])_(?P<italic>[^\s_][^_]*+)(?<!\s)_(?![\w/])"
_ENTITY = r"(?P<entity>&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});)"

_MARKDOWN = re.compile(
    r"(?=[`\\!\[<~*_&hf])(?:"
    + "|".join(
        [
            BACKTICKS,
            r"<(?P<tag>code|tt|kbd)>(?P<html_code>[^<]++)</(?P=tag)>",
            r"\\(?P<literal>[`*_\[\]()#<>|~!.+-])",
            rf"(?P<hidden>{_IMAGE}|\[{_IMAGE}\]{_ADDRESS}|~~[^~]++~~"
            rf"|\\$|{NOT_A_NAMED_TAG}</?(?:{_HTML_TAGS})(?:\s[^<>]*+)?/?>)",
            rf"\[(?P<link>[^\[\]]++)\]{_ADDRESS}",
            r"(?<![\w\]])\[(?P<reference>[^\[\]]++)\]\[[\w -]*+\](?!\[)",
            r"<(?P<autolink>https?://[^\s<>]++)>",
            r"(?P<url>https?://[^\s<>`*]++)",
            r"(?P<space><br\s*/?>)",
            r"(?<![*/])\*{2,3}(?P<bold>[^\s*,/](?:[^*]|\*(?!\*)){0,2000}+)\*{2,3}",
            r"(?<![\w*/])\*(?P<emphasis>[^\s*,./][^*]*+)(?<!\s)\*(?![\w*])",
            # With a space inside, so that `__init__` stays as it is.
            r"(?<!\w)__(?P<underlined>[^\s_]++ [^_]++)__(?!\w)",
            _ITALIC,
            r"(?P<tildes>~~~++)",
            _ENTITY,
        ]
    )
    + ")"
)

_JIRA = re.compile(
    r"(?=[`\\{!\[*+_&h])(?:"
    + "|".join(
        [
            BACKTICKS,
            r"\{\{(?:\{\})?(?P<monospace>(?:[^{}]|\{[^{}]++\}){1,500}+)(?:\{\})?\}\}",
            r"\{(?P<tag>code|noformat)(?::[^{}]*+)?\}(?P<html_code>.{1,80}?)\{(?P=tag)\}",
            r"(?P<hidden>\{(?:color|panel|anchor|info|note|tip|warning|code|noformat|quote)(?::[^{}]*+)?\}|\{[*_+-]\}"
            r"|!(?=\S)[^!|]{1,200}\.(?i:png|jpe?g|gif|svg|bmp)(?:\|[^!]*+)?!)",
            r"\[(?P<link>[^\[\]|]++)\|(?:\w++:|[#^/A-Z])[^\[\]]*+\]",
            r"\[(?:\^|(?=https?://))(?P<autolink>[^\[\]]++)\]",
            r"\[~(?P<mention>[^\[\]]++)\]",
            r"(?P<url>https?://[^\s<>|{]++)",
            r"(?P<space>(?<!\S)\\\\(?!\S))",
            r"\\(?P<literal>[*_\[\]{}|!+-])",
            r"(?<![\w*/.])\*(?P<bold>[^\s*,./][^*]*+)(?<!\s)\*(?![\w*])",
            r"(?<![\w+])\+(?P<underlined>[^\W\d][^+]*+)(?<!\s)\+(?![\w+])",
            _ITALIC,
            _ENTITY,
        ]
    )
    + ")"
)

_PLAIN = re.compile(BACKTICKS)
# A search for a set of characters is ten times as fast as one for alternatives, and most lines have none of these.
_MAY_BE_MARKUP = re.compile(r"[`\\{!\[<~*+_&]")
_DEEPEST_EMPHASIS = 4


def markdown(line: str) -> str:
    return _mask(_MARKDOWN, line)


def jira(line: str) -> str:
    return _mask(_JIRA, line)


def plain(line: str) -> str:
    return _mask(_PLAIN, line)


def _mask(syntax: re.Pattern[str], line: str, depth: int = 0) -> str:
    if not _MAY_BE_MARKUP.search(line):
        return line

    def inner(text: str) -> str:
        return _mask(syntax, text, depth + 1) if depth < _DEEPEST_EMPHASIS else text

    def masked(match: re.Match[str]) -> str:
        match group := match.lastgroup or "":
            case "code" | "html_code" | "monospace":
                return masks.code(match, group)
            case "hidden":
                return masks.hide(match)
            case "link" | "reference":
                return masks.keep(match, group, inner, close=masks.LINK)
            case "bold" | "emphasis" | "italic" | "underlined":
                return masks.keep(match, group, inner)
            case "literal" | "autolink":
                return masks.keep(match, group)
            case "mention":
                return f"{masks.HIDDEN}@{match[group]}{masks.HIDDEN}"  # the name keeps its place
            case "space":
                return " " * len(match[0])
            case "entity":
                return masks.entity(match)
            case _:
                return match[0]

    return masks.substituted(syntax, masked, line)
