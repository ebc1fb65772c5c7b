"""Masks what spans lines and is never the writer's prose: code blocks, quotes and HTML comments.

This is looser than CommonMark on purpose. People open and close fences in the middle of a line, forget to
close them, and answer directly under a quote; a strict parser hides their next sentences.
"""

import re

from threadsift.labels import Markup
from threadsift.text.masks import BLOCK, HIDDEN

_QUOTED_LINE = r"(?P<quote>^[ \t]*+(?:>|&gt;).*)"
_FENCE = r"(?<!`)(?P<fence>`{3,}+)(?:(?<![^\n]```)[^`\n]*+|[\w+-]*+[ \t]*+)$"
_INDENTED_FENCE = r"^[ \t]*+(?:(?:[-*+]|\d+\.) +)?(?P<indented_fence>`{3,}+(?=[^`\n]*+$)|~{3,}+(?=\w*+ *$))"
_INLINE_CODE = r"(?<!`)(?P<ticks>`{1,3})(?!`)(?P<inline>.+?)(?<!`)(?P=ticks)(?!`)"
# Everything under these lines is the mail that is being answered, or a signature.
_MAIL_TAIL = r"(?P<tail>^-{2,} ?Original Message ?-{2,}|^From: .*\n(?:Sent|Date): .*\n(?:To|Subject): )"
_COMMON = [_QUOTED_LINE, _MAIL_TAIL, _INDENTED_FENCE, _FENCE, _INLINE_CODE, r"(?P<comment><!--)"]

_OPENERS = {
    markup: re.compile("|".join(_COMMON + own), re.MULTILINE)
    for markup, own in {
        Markup.MARKDOWN: [r"<(?P<element>pre|script|style|table|blockquote|code(?=>\s*$))(?:\s[^<>]*+)?>"],
        Markup.JIRA: [
            r"(?P<short_macro>\{(?P<name>code|noformat)(?::[^{}\n]*+)?\}.{1,80}?\{(?P=name)\})",
            r"\{(?P<macro>code|noformat|quote)(?::[^{}\n]*+)?\}",
            r"(?P<jira_quote>^[ \t]*+bq\..*)",
        ],
        Markup.PLAIN: [r"(?P<signature>^--  ?$)"],
    }.items()
}
_LONGEST_FENCE = 8


def mask_blocks(text: str, markup: Markup) -> str:
    """Mask blocks in prepared text. One that is never closed is left for its lines to be judged one by one."""
    pieces: list[str] = []
    copied = position = 0
    never_closed: set[str] = set()  # searching again for each opener would take quadratic time
    while opener := _OPENERS[markup].search(text, position):
        position = opener.end()
        group = opener.lastgroup
        if group in ("inline", "short_macro"):
            continue
        if group in ("tail", "signature"):
            position = len(text)
        elif closing := _closing_pattern(opener):
            closer = None if closing in never_closed else re.compile(closing).search(text, position)
            if closer is None:
                never_closed.add(closing)
                continue
            position = closer.end()
        is_code = group in ("fence", "indented_fence", "element", "macro") and not _is_quotation(opener)
        length = position - opener.start()
        pieces += [text[copied : opener.start()], _filling(length, is_code, inline=group == "comment")]
        copied = position
    return "".join([*pieces, text[copied:]])


def _closing_pattern(opener: re.Match[str]) -> str | None:
    match group := opener.lastgroup:
        case "fence" | "indented_fence":
            mark = opener[group][0]
            run = f"{mark}{{{min(len(opener[group]), _LONGEST_FENCE)},}}+"
            on_its_own_line = rf"^[ \t]*+{run}(?=[ \t]*+$|[ ,.]+\w+ \w)"
            after_code = r"""(?<![`"'\\])""" + rf"{run}(?=[ \t]*+$)"
            return f"(?m){on_its_own_line}" + (f"|{after_code}" if mark == "`" else "")
        case "comment":
            return "-->"
        case "element":
            return f"</{opener[group]}>"
        case "macro":
            return rf"\{{{opener[group]}\}}"
        case _:
            return None


def _is_quotation(opener: re.Match[str]) -> bool:
    return opener[opener.lastgroup or 0] in ("quote", "blockquote")


def _filling(length: int, is_code: bool, inline: bool) -> str:
    if inline or length < 3:
        return HIDDEN * length
    return "\n" + (BLOCK if is_code else HIDDEN) * (length - 2) + "\n"
